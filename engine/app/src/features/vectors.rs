//! Computes the vectors that memories lack: a few at once after a write, and the rest in batches.
//!
//! Invariant: a project's memories go only to the model that its own settings name.

use anyhow::Result;
use sayonce_memory::shelf::vectors::Coverage;
use sayonce_memory::shelf::{Pace, Shelf};
use sayonce_memory::storage::lease::Lease;

use crate::context::app::App;
use crate::context::background::TIME_LIMIT_MS;
use crate::context::config::Config;
use crate::context::model::Model;
use crate::system::endpoint::Patience;
use crate::system::reporter::Reporter;

/// Vectors are filed this many at a time, so an interrupted run loses seconds.
const BATCH: usize = 256;
/// Progress is shown after this many.
const STEP: usize = 32;
/// A writer computes this many on its own time.
const FEW: usize = 8;
const WRITERS_WAIT_MS: u32 = 3000;

/// Held while vectors are computed in the background, and left to expire after a failure, which spaces out the tries.
pub fn lease(app: &App) -> Lease<'_> {
    Lease::new(app.host(), app.home.file("models/lease"))
}

/// Of this project's memories and turns, and the user's memories.
pub fn coverage(app: &App, model: &Model) -> Result<Coverage> {
    app.store.shelves_and_history().into_iter().try_fold(Coverage::default(), |sum, shelf| {
        let Coverage { with_vector, without } = shelf.coverage(&model.card.id)?;
        Ok(Coverage { with_vector: sum.with_vector + with_vector, without: sum.without + without })
    })
}

/// Whether a background run should be started for vectors. If so, the lease is taken for it.
pub fn claim(app: &App) -> bool {
    let lacks_some = |model| coverage(app, model).is_ok_and(|it| it.without > 0);
    app.model
        .as_deref()
        .is_some_and(|model| !lease(app).is_held() && lacks_some(model) && lease(app).take(TIME_LIMIT_MS))
}

/// Gives what was just written its vector, unless much more is waiting.
pub fn top_up(app: &App) {
    let Some(model) = app.model.as_deref() else { return };
    if lease(app).is_held() {
        return;
    }
    let top_up = |shelf: &Shelf| match shelf.coverage(&model.card.id)?.without {
        1..=FEW => fill_batch(shelf, model, Patience::once(WRITERS_WAIT_MS), &mut |_| ()).map(drop),
        _ => Ok(()),
    };
    if let Err(error) = app.store.shelves_and_history().into_iter().try_for_each(top_up) {
        model.note(&error);
        lease(app).take(TIME_LIMIT_MS);
    }
}

/// Computes every missing vector in the home, this project's first.
pub fn fill_all(app: &App, reporter: &dyn Reporter) -> Result<()> {
    let is_other = |key: &_| *key != app.project.key;
    if let Some(model) = Model::load(&app.home, &Config::load(&app.home, &app.project.key))? {
        for shelf in app.store.shelves_and_history() {
            fill(shelf, &model, reporter)?;
        }
    }
    for key in app.home.project_keys()?.into_iter().filter(is_other) {
        // Another project's missing model is for its own `doctor` to report.
        if let Ok(Some(model)) = Model::load(&app.home, &Config::load(&app.home, &key)) {
            fill(&app.home.project_shelf(&key, Pace::Patient), &model, reporter)?;
            fill(&app.home.history_shelf(&key), &model, reporter)?;
        }
    }
    lease(app).release();
    Ok(())
}

fn fill(shelf: &Shelf, model: &Model, reporter: &dyn Reporter) -> Result<()> {
    shelf.refresh();
    shelf.verify_vectors(&model.card.id)?;
    let total = shelf.coverage(&model.card.id)?.without;
    let mut done = 0;
    let mut advance = |count| {
        done += count;
        reporter.progress(&|| format!("Computing vectors: {done} of {}…", total.max(done)));
    };
    // One batch more than was counted takes in what has been written meanwhile.
    for _ in 0..=total.div_ceil(BATCH) {
        if !fill_batch(shelf, model, Patience::BATCH, &mut advance)? {
            break;
        }
    }
    Ok(())
}

/// Says whether there was anything to do. What was computed before a failure is kept.
fn fill_batch(shelf: &Shelf, model: &Model, patience: Patience, advance: &mut dyn FnMut(usize)) -> Result<bool> {
    let wanted = shelf.wanting_vectors(&model.card.id, BATCH)?;
    let mut vectors = Vec::new();
    let outcome = wanted.chunks(STEP).try_for_each(|step| {
        vectors.extend(model.embed_memories(&step.iter().map(|it| it.text.as_str()).collect::<Vec<_>>(), patience)?);
        advance(step.len());
        anyhow::Ok(())
    });
    if !vectors.is_empty() {
        shelf.add_vectors(&model.card.id, wanted.iter().map(|it| it.label).zip(vectors))?;
    }
    outcome.map(|()| !wanted.is_empty())
}
