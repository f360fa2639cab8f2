//! Makes hints name a command that exists: under npx there is no `sayonce` on the PATH. Messages are written with the
//! plain name, and each front end spells them here on their way out.
//!
//! Invariant: users' text is never changed. Messages have it in double quotes, and a result has it in its JSON.

use serde_json::Value;

use crate::agents::machine::{on_path, portable};
use crate::agents::setup::is_from_npm;
use crate::system::host::Host;

const NAME: &str = "sayonce ";
const LAUNCHER: &str = "npx ";
/// What stands before a command that is offered, and not before the name in a sentence.
const LEADS: [&str; 3] = ["`", ": ", "  "];
/// The fields of results that hold sayonce's own advice.
const OWN_FIELDS: [&str; 5] = ["detail", "note", "notes", "advice", "warnings"];

pub struct Hints {
    /// The commands whose mentions are spelled.
    commands: Vec<String>,
}

fn is_run_through_npx(host: &dyn Host) -> bool {
    // npx puts its own folder on the PATH, for this process only.
    is_from_npm(host)
        && on_path(host, "sayonce").iter().all(|path| portable(host, path).contains("/node_modules/.bin/"))
}

fn mentions(value: &Value, words: &str) -> bool {
    match value {
        Value::String(text) => text.split_whitespace().collect::<Vec<_>>().join(" ").contains(words),
        Value::Array(items) => items.iter().any(|item| mentions(item, words)),
        Value::Object(fields) => fields.iter().any(|(name, it)| !OWN_FIELDS.contains(&&**name) && mentions(it, words)),
        _ => false,
    }
}

impl Hints {
    /// `None` where hints are right as they are written.
    pub fn under_npx(host: &dyn Host) -> Option<Self> {
        is_run_through_npx(host).then(|| Self { commands: super::cli::command_names() })
    }

    pub fn spelled(host: &dyn Host, message: &str) -> String {
        Self::under_npx(host).map_or_else(|| message.to_owned(), |hints| hints.spell(message))
    }

    /// Leaves alone the commands that the stored text in `result` speaks of.
    pub fn sparing(mut self, result: &Value) -> Self {
        if mentions(result, NAME) {
            self.commands.retain(|command| !mentions(result, &format!("{NAME}{command}")));
        }
        self
    }

    pub fn spell(&self, message: &str) -> String {
        message.split_inclusive('\n').map(|line| self.spell_line(line)).collect()
    }

    fn spell_line(&self, line: &str) -> String {
        let quoted = line.find('"').unwrap_or(0)..line.rfind('"').unwrap_or(0);
        let mut spelled = line.to_owned();
        for (at, _) in line.rmatch_indices(NAME) {
            let word = line[at + NAME.len()..].split(|it: char| !it.is_ascii_lowercase()).next().unwrap_or_default();
            let is_offered = LEADS.iter().any(|lead| line[..at].ends_with(lead));
            if is_offered && !quoted.contains(&at) && self.commands.iter().any(|command| command == word) {
                spelled.insert_str(at, LAUNCHER);
            }
        }
        spelled
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_our_own_hints_are_spelled() {
        let hints = Hints { commands: vec!["forget".into(), "sync".into()] };
        assert_eq!(
            hints.spell("sayonce: kept: \"run `sayonce sync`\" Undo: sayonce forget a\nhook: sayonce crashed"),
            "sayonce: kept: \"run `sayonce sync`\" Undo: npx sayonce forget a\nhook: sayonce crashed"
        );
        let hints = hints.sparing(&json!([{ "text": "Run `sayonce sync`" }]));
        assert_eq!(hints.spell("Run `sayonce sync`; `sayonce forget`"), "Run `sayonce sync`; `npx sayonce forget`");
    }
}
