//! The complete export, which goes back to the projects that it came from.

use anyhow::{Context, Result, bail};
use sayonce_memory::record::line::{FORMAT, Type};
use sayonce_text::words::count;

use super::fields::Fields;
use super::json_rows::{JsonRows, MAX_FILE_BYTES};
use super::{Run, Sample};
use crate::features::backup::complete::{self, Backup, MARK};

/// A comment or a fence may stand above the first line.
pub fn recognises(sample: &Sample) -> bool {
    sample.has_key(MARK) || sample.text.lines().take(3).any(|line| line.starts_with(&format!("{{\"{MARK}\"")))
}

/// Returns the type of the record that it added.
fn add_entry(backup: &mut Backup, mut fields: Fields) -> Result<Type> {
    let log = fields.required(&["log"])?;
    let record = complete::record(fields.take(&["record"]).context("it has no record")?.1)?;
    let kind = record.kind;
    backup.add(log.trim(), record)?;
    Ok(kind)
}

pub fn read(run: &mut Run, file: &str) -> Result<()> {
    let text = run.text(file, MAX_FILE_BYTES)?;
    let mut backup = Backup::default();
    let mut rows = JsonRows::new(&text);
    let mut promised = 0;
    let mut found = 0;
    let mut unknown = Vec::new();
    while let Some((line, mut fields)) = rows.next_row()? {
        run.reporter.progress(&|| format!("Read {line} lines…"));
        if let Ok(heading) = &mut fields
            && let Some(format) = heading.text(&[MARK])?
        {
            if format.parse::<f64>().is_ok_and(|format| format > FORMAT.into()) {
                bail!("{file} is of format {format}, from a newer sayonce; upgrade sayonce");
            }
            promised += heading.text(&["records"])?.and_then(|it| it.parse().ok()).unwrap_or(0_u64);
            continue;
        }
        found += 1;
        match fields.and_then(|fields| add_entry(&mut backup, fields)) {
            Ok(kind) => unknown.extend((kind == Type::Unknown).then_some(line)),
            Err(error) => run.skip(run.at(file, format_args!("line {line}")), format!("{error:#}")),
        }
    }
    drop(text);
    if let Some(first) = unknown.first() {
        let records = count(unknown.len(), "record is", "records are");
        run.warn(format!(
            "{records} of an unknown type, first at line {first}; such records are kept and have no effect"
        ));
    }
    if found < promised {
        run.warn(format!("the backup was written with {promised} records and has {found}; is it cut short?"));
    }
    for restored in complete::restore(run.app, backup, run.tally.dry_run)? {
        restored.added.iter().for_each(|memory| run.tally.add(memory.kind, &restored.place, 1));
        run.tally.known += restored.known;
        run.tally.turns += restored.turns;
    }
    Ok(())
}
