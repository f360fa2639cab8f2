//! Memories that the user gives to the team, and takes from it.

use anyhow::{Result, ensure};
use sayonce_memory::record::id::Id;

use super::wrapper::{has_checkout, write};
use crate::context::app::App;
use crate::features::team::{self, Folder, Shared, Written};

fn need_checkout(app: &App) -> Result<()> {
    ensure!(has_checkout(app), "this project's folder is not on this machine; run `sayonce ui` in a clone of it");
    Ok(())
}

/// The repository's shared files, of which some may be waiting.
pub fn offered(app: &App) -> Result<Folder> {
    if has_checkout(app) { Folder::read(app) } else { Ok(Folder::default()) }
}

pub fn share(app: &App, ids: &[String]) -> Result<Vec<Written>> {
    need_checkout(app)?;
    write(app, || team::share(app, ids))
}

/// Accepts the waiting files with these versions, and returns them. With `always`, later ones need no accepting.
pub fn trust(app: &App, versions: &[Id], always: bool) -> Result<Vec<Shared>> {
    need_checkout(app)?;
    let accepted = write(app, || team::accept(app, versions))?;
    if always {
        team::trust_for_good(app)?;
    }
    Ok(accepted)
}
