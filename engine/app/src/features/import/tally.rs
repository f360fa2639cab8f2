//! What an import found.
//!
//! Invariant: the readable form and the JSON are made from one value, so they cannot disagree.

use std::collections::BTreeMap;

use sayonce_memory::Kind;
use sayonce_text::words::{count, one_line};
use serde::Serialize;

use super::recurring::Recurring;

#[derive(Default, Serialize)]
pub struct Tally {
    pub format: &'static str,
    pub dry_run: bool,
    pub added: usize,
    /// The store has these, or had them and forgot them.
    pub known: usize,
    pub skipped: usize,
    /// How many turns history has gained.
    pub turns: usize,
    /// What was added, by kind.
    pub kinds: BTreeMap<Kind, usize>,
    /// What was added, by the project's folder, or under `user`.
    pub projects: BTreeMap<String, usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sessions: Option<Sessions>,
    #[serde(flatten)]
    pub recurring: Recurring,
    pub skips: Vec<Skip>,
    pub warnings: Vec<String>,
}

#[derive(Default, Serialize)]
pub struct Sessions {
    pub read: usize,
    /// These have not grown since an earlier import.
    pub unchanged: usize,
}

#[derive(Serialize)]
pub struct Skip {
    pub at: String,
    pub reason: String,
}

impl Tally {
    pub fn new(format: &'static str, dry_run: bool) -> Self {
        Self { format, dry_run, ..Self::default() }
    }

    pub fn add(&mut self, kind: Kind, project: &str, number: usize) {
        self.added += number;
        *self.kinds.entry(kind).or_default() += number;
        *self.projects.entry(project.to_owned()).or_default() += number;
    }

    /// Whether nothing at all could be read.
    pub fn is_empty(&self) -> bool {
        self.added + self.turns + self.known + self.sessions.as_ref().map_or(0, |it| it.read + it.unchanged) == 0
    }

    pub fn lines(&self) -> Vec<String> {
        let plural = |kind: Kind| format!("{kind}{}", if kind == Kind::Fix { "es" } else { "s" });
        let kinds: Vec<_> = self.kinds.iter().map(|(&kind, &n)| count(n, kind.name(), &plural(kind))).collect();
        let mut lines = Vec::new();
        if let Some(Sessions { read, unchanged }) = self.sessions {
            let rest = if unchanged > 0 { format!("; {unchanged} unchanged since the last import") } else { "".into() };
            lines.push(format!("Read {}{rest}.", count(read, "session", "sessions")));
        }
        if self.turns > 0 {
            let verb = if self.dry_run { "Would keep" } else { "Kept" };
            let turns = count(self.turns, "turn", "turns");
            lines.push(format!("{verb} {turns} as history, which `sayonce recall` searches."));
        }
        let verb = if self.dry_run { "Would add" } else { "Added" };
        let mut result = format!("{verb} {} from {}", count(self.added, "memory", "memories"), self.format);
        result.extend((!kinds.is_empty()).then(|| format!(": {}", kinds.join(", "))));
        result.extend((self.known > 0).then(|| format!("; {} known already", self.known)));
        result.extend((self.skipped > 0).then(|| format!("; {} skipped", self.skipped)));
        lines.push(result + ".");
        let place = |name: &str| if name == "user" { "for every project".into() } else { one_line(name) };
        lines.extend(self.projects.iter().map(|(name, added)| format!("{added:>7}  {}", place(name))));
        lines.extend(self.recurring.lines(self.projects.len() > 1));
        if self.sessions.is_some() && self.added > 0 && !self.dry_run {
            lines.push("In each project, `sayonce review` shows the rules and corrections that were caught.".into());
            lines
                .push("Or let your agent word them: /sayonce:distill in the plugin, or the MCP prompt distill.".into());
        }
        lines
    }
}
