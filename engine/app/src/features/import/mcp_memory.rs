//! The graph of the MCP reference memory server. Each observation and each relation becomes a fact.

use anyhow::{Result, bail};
use sayonce_memory::record::content::Content;

use super::Run;
use super::fields::Fields;
use super::json_rows::{JsonRows, MAX_FILE_BYTES};
use super::run::row;

pub fn read(run: &mut Run, file: &str) -> Result<()> {
    run.write_here(|batch| {
        let text = batch.run.text(file, MAX_FILE_BYTES)?;
        let time = batch.run.now;
        let mut rows = JsonRows::new(&text);
        while let Some((line, fields)) = rows.next_row()? {
            let facts = match fields.and_then(facts) {
                Ok(facts) => facts.into_iter().map(Ok).collect(),
                Err(error) => vec![Err(error)],
            };
            for fact in facts {
                batch.add(file, format_args!("line {line}"), fact.map(|fact| row(Content { time, ..fact })))?;
            }
        }
        Ok(())
    })
}

fn facts(mut fields: Fields) -> Result<Vec<Content>> {
    let fact = |title, text| Content { title, text, ..Content::default() };
    match fields.required(&["type"])?.trim().to_lowercase().as_str() {
        "entity" => {
            let name = fields.required(&["name"])?;
            let observations = fields.list(&["observations"])?;
            let sort = fields.text(&["entityType"])?;
            let title = sort.map_or(name.clone(), |sort| format!("{} ({})", name.trim(), sort.trim()));
            if observations.is_empty() {
                return Ok(vec![fact(None, title)]);
            }
            Ok(observations.into_iter().map(|text| fact(Some(title.clone()), text)).collect())
        }
        "relation" => {
            let verb = fields.required(&["relationType"])?.replace('_', " ");
            let from = fields.required(&["from"])?;
            let to = fields.required(&["to"])?;
            Ok(vec![fact(None, [from.trim(), verb.trim(), to.trim()].join(" "))])
        }
        _ => bail!("its type is neither entity nor relation"),
    }
}
