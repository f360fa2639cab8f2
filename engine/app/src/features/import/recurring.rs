//! What kept coming back in the sessions that an import read.

use std::cmp::Reverse;

use sayonce_memory::session::learn::{RepeatedRequest, ReturningFailure};
use sayonce_text::words::{one_line, shorten};
use serde::Serialize;

use crate::system::paths;

/// Of each sort, over all projects. The JSON has every project's.
const SHOWN: usize = 6;
const LINE_BYTES: usize = 140;

#[derive(Serialize)]
struct InProject<T> {
    project: String,
    #[serde(flatten)]
    found: T,
}

/// The most frequent come first.
#[derive(Default, Serialize)]
pub struct Recurring {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    repeated: Vec<InProject<RepeatedRequest>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    failures: Vec<InProject<ReturningFailure>>,
}

impl Recurring {
    pub fn add_request(&mut self, project: &str, found: RepeatedRequest) {
        self.repeated.push(InProject { project: project.into(), found });
        self.repeated.sort_by_key(|it| Reverse(it.found.sessions));
    }

    pub fn add_failures(&mut self, project: &str, failures: Vec<ReturningFailure>) {
        self.failures.extend(failures.into_iter().map(|found| InProject { project: project.into(), found }));
        self.failures.sort_by_key(|it| Reverse(it.found.sessions));
    }

    pub fn lines(&self, names_projects: bool) -> Vec<String> {
        let line = |sessions: usize, text: &str, project: &str| {
            let place = if names_projects { format!(" in {}", one_line(paths::name(project))) } else { String::new() };
            format!("{sessions:>7} sessions{place}: \"{}\"", shorten(&one_line(text), LINE_BYTES))
        };
        let mut lines = Vec::new();
        if !self.repeated.is_empty() {
            lines.push("You keep saying:".into());
        }
        lines.extend(self.repeated.iter().take(SHOWN).map(|it| line(it.found.sessions, &it.found.text, &it.project)));
        if !self.failures.is_empty() {
            lines.push("These failures keep returning:".into());
        }
        for InProject { project, found } in self.failures.iter().take(SHOWN) {
            let fix = found.fix.as_ref().map_or(String::new(), |id| format!(" (fix {id})"));
            lines.push(line(found.sessions, &found.error.replace(&format!("{project}/"), ""), project) + &fix);
        }
        lines
    }
}
