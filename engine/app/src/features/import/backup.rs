//! The complete export, which goes back to the projects that it came from.

use anyhow::{Context, Result, bail};
use sayonce_memory::record::line::{FORMAT, Record, Type};
use sayonce_text::words::count;

use super::fields::Fields;
use super::json_rows::{JsonRows, MAX_FILE_BYTES};
use super::{Run, Sample};
use crate::features::backup::complete::{self, MARK};
use crate::features::sync::union::{Logs, Owner};

/// A comment or a fence may stand above the first line.
pub fn recognises(sample: &Sample) -> bool {
    sample.has_key(MARK) || sample.text.lines().take(3).any(|line| line.starts_with(&format!("{{\"{MARK}\"")))
}

fn entry(mut fields: Fields) -> Result<(Owner, Record)> {
    let owner = fields.required(&["log"])?.trim().parse()?;
    Ok((owner, complete::record(fields.take(&["record"]).context("it has no record")?.1)?))
}

pub fn read(run: &mut Run, file: &str) -> Result<()> {
    let text = run.text(file, MAX_FILE_BYTES)?;
    let mut logs = Logs::new();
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
        match fields.and_then(entry) {
            Ok((owner, record)) => {
                unknown.extend((record.kind == Type::Unknown).then_some(line));
                logs.entry(owner).or_default().push(record);
            }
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
    for restored in complete::restore(run.app, logs, run.tally.dry_run)? {
        restored.added.iter().for_each(|memory| run.tally.add(memory.kind, &restored.place, 1));
        run.tally.known += restored.known;
    }
    Ok(())
}
