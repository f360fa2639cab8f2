//! The filters that searches, listings and bulk removals share.

use std::ops::Range;

use anyhow::{Result, bail};
use sayonce_memory::record::content::{Kind, Scope};
use sayonce_memory::record::time::Time;
use sayonce_memory::store::recall::Filter;
use sayonce_search::Direction;
use sayonce_text::words::shorten;

use crate::context::app::App;

#[derive(Debug, Default, PartialEq)]
pub struct Selection {
    /// Every kind if empty.
    pub kinds: Vec<Kind>,
    pub file: Option<String>,
    pub scope: Option<Scope>,
    /// A date, as `period` reads it.
    pub since: Option<String>,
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
    pub fn of_kinds(kinds: impl IntoIterator<Item = Kind>) -> Self {
        Self { kinds: Vec::from_iter(kinds), ..Self::default() }
    }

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
