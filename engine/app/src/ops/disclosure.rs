//! Tells the user that turns are kept. Somebody who upgrades, or installs the plugin, may never run `setup`.

use anyhow::Result;

use crate::context::app::App;

/// It exists once the user has been told.
const TOLD: &str = "history.told";

const NOTICE: &str = "sayonce keeps each turn (your request and the agent's last reply, secrets redacted) as searchable \
                      history, which is never synced or shared. To stop: `sayonce config set capture.history false`.";

/// What to say, if turns are kept.
pub fn notice(app: &App) -> Option<&'static str> {
    app.config.capture().history.then_some(NOTICE)
}

pub fn mark_told(app: &App) -> Result<()> {
    Ok(app.host().append(&app.home.file(TOLD), b"")?)
}

/// The notice, unless it has been given before.
pub fn take_untold(app: &App) -> Result<Option<String>> {
    let Some(notice) = notice(app) else { return Ok(None) };
    if app.host().metadata(&app.home.file(TOLD)).is_some() {
        return Ok(None);
    }
    mark_told(app)?;
    Ok(Some(notice.to_owned()))
}
