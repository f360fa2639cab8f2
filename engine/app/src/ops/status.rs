//! What is connected, known and waiting. It runs nothing and checks nothing; `doctor` does.

use anyhow::Result;
use sayonce_memory::record::tier::Tier;
use sayonce_memory::shelf::Shelf;
use sayonce_memory::shelf::keys::Key;
use serde::Serialize;

use crate::agents::setup;
use crate::context::app::App;
use crate::features::team;
use crate::system::home;

#[derive(Serialize)]
pub struct Status {
    pub root: String,
    pub clients: Vec<&'static str>,
    pub memories: Memories,
    pub turns: usize,
    pub waiting: Waiting,
}

/// The live ones that this project sees.
#[derive(Serialize)]
pub struct Memories {
    pub advice: usize,
    pub candidate: usize,
    pub history: usize,
    /// Those of them that are for every project.
    pub user: usize,
}

#[derive(Serialize)]
pub struct Waiting {
    pub review: usize,
    pub team: usize,
}

pub fn status(app: &App) -> Result<Status> {
    let store = &app.store;
    let live_on = |shelf: &Shelf| shelf.read(|snapshot| snapshot.count(&Key::Live));
    let candidate = store.count(&Key::Tier(Tier::Candidate))?;
    let history = store.count(&Key::Tier(Tier::History))?;
    let advice = store.count(&Key::Live)?.saturating_sub(candidate + history);
    let clients = home::user_folder(app.host()).map(|folder| setup::connected(&app.site(&folder, &|_| None)));
    Ok(Status {
        root: app.project.checkout.root.clone(),
        clients: clients.unwrap_or_default(),
        memories: Memories { advice, candidate, history, user: live_on(&store.user)? },
        turns: live_on(&store.turns)?,
        waiting: Waiting { review: store.undecided()?.len(), team: team::waiting(app)? },
    })
}
