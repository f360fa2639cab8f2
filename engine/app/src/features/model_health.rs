//! What `doctor` says of the model.

use anyhow::{Context, Error, Result};
use sayonce_memory::shelf::vectors::Coverage;
use sayonce_text::words::count;

use super::vectors;
use crate::context::app::App;
use crate::context::model::{Model, QUERY_WAIT_MS};
use crate::system::endpoint::Patience;
use crate::system::finding::{Finding, Health};

pub fn finding(app: &App) -> Finding {
    let (health, detail) = examine(app)
        .unwrap_or_else(|error| (Health::Failed, format!("{error:#}. Until then recall uses keywords alone")));
    Finding { name: "model".into(), health, detail }
}

fn examine(app: &App) -> Result<(Health, String)> {
    let Some(model) = Model::load(&app.home, &app.config)? else {
        return Ok((Health::Ok, "none; `sayonce model use minilm` adds recall by meaning".into()));
    };
    let name = &model.choice.name;
    if model.endpoint.is_some() {
        model.embed_memories(&["sayonce doctor"], Patience::once(QUERY_WAIT_MS))?;
    } else {
        let verified = app.host().verify_model(&model.choice.prepared_path(&app.home)).map_err(Error::msg);
        verified.with_context(|| format!("{name} cannot be run; run `{}` again", model.choice.command()))?;
    }
    app.store.shelves().into_iter().try_for_each(|shelf| shelf.verify_vectors(&model.card.id))?;
    Ok(match vectors::coverage(app, &model)? {
        Coverage { without: 0, .. } => (Health::Ok, format!("{name} works, and every memory has its vector")),
        Coverage { without, .. } => {
            let lacking = count(without, "memory is", "memories are");
            (Health::Warning, format!("{name} works, but {lacking} found by keyword alone; run `sayonce index`"))
        }
    })
}
