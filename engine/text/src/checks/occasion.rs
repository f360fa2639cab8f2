//! The calls before which a memory is worth hearing, going by the deeds, commands and paths that it names.

use super::command::Command;
use super::glob::Glob;
use super::paths::Paths;
use crate::calls::{Activity, Effects, has_subcommands, listed};

/// More than this, and a text is about all of them and none.
const MAX_NAMED: usize = 4;
const SUBJECT_WORDS: usize = 9;
const MOMENT_WORDS: &str = "before after when whenever while every each any";
/// A longer prompt that names a deed is seldom asking for it.
const MAX_REQUEST_WORDS: usize = 12;

/// Something that agents do in every project, whatever the command.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Deed {
    Commit,
    Push,
    PullRequest,
    Branch,
    Test,
}

struct Row {
    deed: Deed,
    /// By which a text names it.
    words: &'static str,
    /// Programs and their subcommands. A client shows what a hook says only after the call, so staging counts too.
    commands: &'static [(&'static str, &'static str)],
}

const DEEDS: &[Row] = &[
    Row {
        deed: Deed::Commit,
        words: "commit commits committing amend amending",
        commands: &[("git jj", "commit add")],
    },
    Row { deed: Deed::Push, words: "push pushes pushing", commands: &[("git", "push")] },
    Row { deed: Deed::PullRequest, words: "pr prs pull-request pull-requests mr", commands: &[("gh glab", "pr mr")] },
    Row { deed: Deed::Branch, words: "branching branches", commands: &[("git", "switch checkout worktree")] },
    Row { deed: Deed::Test, words: "test tests testing test-first tdd", commands: &[] },
];

fn is_test_file(path: &str) -> bool {
    path.split(['/', '.', '_', '-']).any(|part| listed("test tests spec specs", part))
}

impl Deed {
    pub fn key(self) -> String {
        format!("deed:{}", self as u8)
    }

    pub fn named_in(text: &str) -> Vec<Self> {
        let text = text.to_lowercase().replace("pull request", "pull-request").replace("merge request", "mr");
        let words: Vec<_> =
            text.split(|c: char| !c.is_alphanumeric() && c != '-').filter(|it| !it.is_empty()).collect();
        // What a text is about, it names early, or as the moment at which it applies.
        let is_moment = |at: usize| words[at.saturating_sub(3)..at].iter().any(|word| listed(MOMENT_WORDS, word));
        let words: Vec<_> =
            (0..words.len()).filter(|&at| at < SUBJECT_WORDS || is_moment(at)).map(|at| words[at]).collect();
        let rows = DEEDS.iter().filter(|row| row.words.split(' ').any(|name| words.contains(&name)));
        rows.map(|row| row.deed).collect()
    }

    pub fn asked_for_in(prompt: &str) -> Vec<Self> {
        if prompt.split_whitespace().nth(MAX_REQUEST_WORDS).is_some() {
            return Vec::new();
        }
        Self::named_in(prompt)
    }

    pub fn done_by(effects: &Effects) -> Vec<Self> {
        let runs = |&(programs, subcommands): &(&str, &str)| {
            let mut calls = effects.runs.iter().map(|run| &run.call);
            calls.any(|call| {
                listed(programs, &call.program) && call.subcommand().is_some_and(|it| listed(subcommands, it))
            })
        };
        let mut deeds: Vec<_> = DEEDS.iter().filter(|row| row.commands.iter().any(runs)).map(|row| row.deed).collect();
        if effects.activity() == Activity::Test || effects.written().iter().any(|path| is_test_file(path)) {
            deeds.push(Self::Test);
        }
        deeds
    }
}

/// A command or a path that a memory names.
#[derive(Debug)]
pub struct Occasion(Trigger);

#[derive(Debug)]
enum Trigger {
    Running(Command),
    Writing(Glob),
    ReadingOrWriting(Paths),
}

fn command_in(quoted: &str) -> Option<Command> {
    let words: Vec<_> = quoted.split_whitespace().collect();
    let program = words.first()?;
    let length = if has_subcommands(program) { 2 } else { 1 };
    if words.len() < 2 && program.contains(['.', '/', '(']) {
        return None;
    }
    Command::new(words.iter().take(length).map(|word| word.to_string()).collect())
}

fn path_in(word: &str) -> Option<Glob> {
    let word = word.trim_matches(|c: char| "`'\"(),;:".contains(c)).trim_end_matches('.');
    let has_extension =
        word.rsplit_once('.').is_some_and(|(_, end)| end.trim_start_matches('{').starts_with(char::is_lowercase));
    let is_path = (word.contains('/') || has_extension) && !word.contains("://") && word.len() > 3;
    let has_placeholder = word.contains('{') && !word.contains(',');
    if is_path && !has_placeholder { Glob::new(word) } else { None }
}

impl Occasion {
    /// `paths` are the globs that limit the memory. They leave its words no say.
    pub fn all_in(text: &str, paths: &[String]) -> Vec<Self> {
        if !paths.is_empty() {
            return vec![Self(Trigger::ReadingOrWriting(Paths::new(paths)))];
        }
        let commands = text.split('`').skip(1).step_by(2).filter_map(command_in).map(Trigger::Running);
        let paths = text.split_whitespace().filter_map(path_in).map(Trigger::Writing);
        commands.chain(paths).take(MAX_NAMED).map(Self).collect()
    }

    /// Every call that it is met by has one of these keys.
    pub fn keys(&self) -> Vec<String> {
        match &self.0 {
            Trigger::Running(command) => vec![command.key()],
            Trigger::Writing(glob) => glob.keys().collect(),
            Trigger::ReadingOrWriting(paths) => paths.included.iter().flat_map(Glob::keys).collect(),
        }
    }

    pub fn is_met_by(&self, effects: &Effects) -> bool {
        match &self.0 {
            Trigger::Running(command) => effects.runs.iter().any(|run| command.covers(&run.call)),
            Trigger::Writing(glob) => effects.written().iter().any(|path| glob.covers(path)),
            Trigger::ReadingOrWriting(paths) => {
                effects.written().iter().chain(effects.read()).any(|it| paths.cover(it))
            }
        }
    }
}

/// Whether a rule names anything that a call could show: a deed, a program, a path, a flag or some code.
pub fn names_something_visible(text: &str, paths: &[String]) -> bool {
    const DOINGS: &str = "run running install installing delete deleting deploy deploying merge merging rebase import \
        imports branch commit committing push pushing lint linter migration migrations sudo";
    const ALSO_PLAIN_WORDS: &str = "go make just next task fly bundle";
    let is_visible = |word: &str| {
        let is_program = has_subcommands(word) && !listed(ALSO_PLAIN_WORDS, word);
        is_program || listed(DOINGS, word) || (word.starts_with("--") && word.len() > 2)
    };
    text.contains('`')
        || text
            .to_lowercase()
            .split(|c: char| !c.is_ascii_alphanumeric() && c != '-')
            .filter(|it| !it.is_empty())
            .any(is_visible)
        || !Deed::named_in(text).is_empty()
        || !Occasion::all_in(text, paths).is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::calls::{Action, Place};

    fn arrives(text: &str, command: &str) -> bool {
        let effects = Effects::of(&Action::Shell { command: command.into() }, &Place { root: "/p", cwd: "/p" });
        let is_met = |it: &Occasion| it.is_met_by(&effects) && it.keys().iter().any(|key| effects.keys().contains(key));
        Deed::named_in(text).iter().any(|deed| Deed::done_by(&effects).contains(deed))
            || Occasion::all_in(text, &[]).iter().any(is_met)
    }

    #[test]
    fn a_memory_arrives_at_what_it_names() {
        for (text, its_call, other) in [
            ("Commit subjects start with the ticket", "git add -A", "git status"),
            ("Open pull requests as drafts", "gh pr create", "gh run list"),
            ("Tests need the fake clock", "cargo test", "cargo build"),
            ("`terraform apply -auto-approve` is for CI", "terraform apply", "terraform plan"),
            ("Keep `*.{ts,tsx}` strict", "echo a > src/a.tsx", "echo a > src/a.js"),
            ("Files in src/api/ return typed errors.", "echo a > src/api/a.ts", "cat src/api/a.ts"),
        ] {
            assert!(arrives(text, its_call) && !arrives(text, other), "{text}");
        }
    }
}
