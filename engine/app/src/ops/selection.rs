//! The filters that searches, listings and bulk removals share.

use std::ops::Range;

use anyhow::{Result, bail};
use sayonce_memory::record::content::{Kind, Scope};
use sayonce_memory::record::time::Time;
use sayonce_memory::store::recall::Filter;
use sayonce_search::Direction;
use sayonce_text::words::shorten;

use crate::context::app::App;
use crate::front::cli::choice;

#[derive(Debug, Default, PartialEq, clap::Args)]
pub struct Selection {
    /// Only this kind; may be repeated
    #[arg(long = "kind", value_name = "KIND", value_parser = choice::<Kind>(Kind::NAMES), ignore_case = true)]
    pub kinds: Vec<Kind>,
    /// Only memories about this file
    #[arg(long, value_name = "PATH")]
    pub file: Option<String>,
    /// Only this project's memories, or only those for every project
    #[arg(long, value_parser = choice::<Scope>(Scope::NAMES), ignore_case = true)]
    pub scope: Option<Scope>,
    /// Only from this date on: 2026-03-04, yesterday, monday, 3d, "last week"
    #[arg(long, value_name = "DATE")]
    pub since: Option<String>,
    /// Only up to the end of this date
    #[arg(long, value_name = "DATE")]
    pub until: Option<String>,
}

/// The instant, day or calendar period that `text` names, in the user's zone.
pub fn period(app: &App, text: &str, direction: Direction) -> Result<Range<Time>> {
    let store = &app.store;
    if let Ok(span) = Time::span(text, &store.zone) {
        return Ok(span);
    }
    let Some(span) = sayonce_search::named_period(text, direction, store.now().0, &store.zone) else {
        let text = shorten(text, 60);
        bail!(
            "{text:?} is not a clear date; write it as 2026-03-04 or 2026-03-04T10:30:00Z, \
             or as yesterday, monday, 3d, \"2 weeks ago\" or \"last month\""
        );
    };
    Ok(Time(span.start)..Time(span.end))
}

impl Selection {
    pub fn filter(&self, app: &App) -> Result<Filter> {
        let period = |text: &Option<String>| text.as_deref().map(|text| period(app, text, Direction::Past)).transpose();
        Ok(Filter {
            file: self.file.as_deref().map(|file| app.file_name(file)),
            scope: self.scope,
            since: period(&self.since)?.map(|span| span.start),
            until: period(&self.until)?.map(|span| span.end),
        })
    }
}
