//! Judges one call against one clause.
//!
//! Invariant: asking about a command (`--help`, `--dry-run`, `git stash list`) neither breaks a rule nor follows it.

use super::Judgement::{self, Followed, NotApplicable, Violated};
use super::command::{ANY_PROGRAM, Command};
use super::{Clause, Glob, Guarded};
use crate::calls::{Change, Effects, Invocation, Run, is_shell, listed};

/// Files that talk about code, where banned code is only mentioned.
const PROSE_EXTENSIONS: &str = "md mdx mdc markdown txt rst adoc";

pub(super) fn gravest(judgements: impl Iterator<Item = Judgement>) -> Judgement {
    let mut gravest = NotApplicable;
    for judgement in judgements {
        match judgement {
            Violated(_) => return judgement,
            Followed(_) if gravest == NotApplicable => gravest = judgement,
            _ => {}
        }
    }
    gravest
}

pub(super) fn clause(clause: &Clause, effects: &Effects) -> Judgement {
    match clause {
        Clause::Ban { command, instead } => gravest(effects.runs.iter().map(|run| ban(command, instead, run, effects))),
        Clause::Require(command) => {
            let subject = command.without_flags();
            gravest(effects.runs.iter().filter(|run| subject.covers(&run.call)).map(|run| match &run.call {
                call if command.covers(call) => Followed(format!("ran `{}`", run.shown)),
                call if is_harmless(call, &subject) => NotApplicable,
                _ => Violated(format!("`{}` lacks `{}`", run.shown, command.flag_text())),
            }))
        }
        Clause::BanPipe { from, into } => gravest(effects.pipes.iter().map(|(sources, sinks)| {
            let is_sink = |run: &&Run| {
                // A shell that is given a script treats its input as data.
                let runs_input = is_shell(&run.call.program) && (run.call.operands.is_empty() || run.call.has("-s"));
                if is_shell(&into.call.program) { runs_input } else { into.covers(&run.call) }
            };
            let source = effects.runs[sources.clone()].iter().find(|run| from.covers(&run.call));
            let piped = source.zip(effects.runs[sinks.clone()].iter().find(is_sink));
            piped
                .map_or(NotApplicable, |(from, into)| Violated(format!("pipes `{}` into `{}`", from.shown, into.shown)))
        })),
        Clause::BanImport(package) => gravest(effects.changes.iter().map(|change| match change {
            Change::Write { path, added, removed }
                if !is_prose(path) && imports(added, package) > imports(removed, package) =>
            {
                Violated(format!("imports `{package}` in `{path}`"))
            }
            _ => NotApplicable,
        })),
        Clause::Files(Guarded::Reads, glob) => {
            let read = effects.read().iter().find(|path| glob.covers(path));
            read.map_or(NotApplicable, |path| Violated(format!("reads `{path}`")))
        }
        Clause::Files(guarded, glob) => gravest(effects.changes.iter().map(|change| match change {
            Change::Write { path, .. } if *guarded != Guarded::Deletions && glob.covers(path) => {
                Violated(format!("writes `{path}`"))
            }
            Change::Remove { path } if *guarded != Guarded::Edits && (glob.covers(path) || glob.lies_in(path)) => {
                Violated(format!("removes `{path}`"))
            }
            Change::Revert { path } if !matches!(guarded, Guarded::Edits | Guarded::Deletions) && glob.covers(path) => {
                Violated(format!("reverts `{path}`"))
            }
            _ => NotApplicable,
        })),
        Clause::BanInCommit(text) => gravest(effects.commit_messages.iter().map(|message| {
            match occurrences(&message.to_lowercase(), &text.to_lowercase()) {
                0 => Followed(format!("committed without `{text}`")),
                _ => Violated(format!("the commit message has `{text}`")),
            }
        })),
        Clause::BanInEdit { text, within } => {
            gravest(effects.changes.iter().map(|change| ban_in_edit(text, within.as_ref(), change)))
        }
    }
}

fn ban(command: &Command, instead: &[Command], run: &Run, effects: &Effects) -> Judgement {
    let call = &run.call;
    if is_harmless(call, command) || command.call.program == ANY_PROGRAM && run.only_looks() {
        return NotApplicable;
    }
    if command.covers(call) {
        // A replacement that is broader than the ban (`git add` for `git add -A`) would excuse everything.
        let excuses = instead.iter().filter(|other| !other.covers(&command.call)).any(|other| {
            other.covers(call) || run.launchers.iter().any(|&launcher| other.covers(&effects.runs[launcher].call))
        });
        if !excuses {
            return Violated(format!("runs `{}`", run.shown));
        }
    }
    if command.resembles(call) || instead.iter().any(|other| other.covers(call)) {
        return Followed(format!("ran `{}`", run.shown));
    }
    NotApplicable
}

/// Whether the call looks or backs out, in a way that the check does not itself name.
fn is_harmless(call: &Invocation, named: &Command) -> bool {
    fn looks_or_backs_out(call: &Invocation) -> bool {
        let lists = call.operands.get(1).is_some_and(|word| listed("list show", word));
        call.is_inquiry()
            || is_bare_listing(call)
            || call.program == "git" && (call.has("--abort") || call.has("--list") || call.is("git", "stash") && lists)
    }
    looks_or_backs_out(call) && (!looks_or_backs_out(&named.call) || is_bare_listing(&named.call))
}

/// `git tag` by itself lists, though a check of that name is about making tags.
fn is_bare_listing(call: &Invocation) -> bool {
    let names_nothing = call.operands.len() == 1 && call.flags.iter().all(|flag| listed("-l -a -r -v", &flag.name));
    let gets_setting = call.is("git", "config") && call.operands.len() <= 2 && !call.has("--unset");
    gets_setting || names_nothing && ["tag", "branch", "remote"].iter().any(|subcommand| call.is("git", subcommand))
}

fn ban_in_edit(text: &str, within: Option<&Glob>, change: &Change) -> Judgement {
    let Change::Write { path, added, removed } = change else { return NotApplicable };
    if !within.map_or(!is_prose(path), |glob| glob.covers(path)) {
        return NotApplicable;
    }
    match (uses(added, text), uses(removed, text)) {
        (after, before) if after > before => Violated(format!("adds `{text}` to `{path}`")),
        (after, before) if after < before => Followed(format!("removed `{text}` from `{path}`")),
        (0, _) if within.is_some() => Followed(format!("edited `{path}` without `{text}`")),
        _ => NotApplicable,
    }
}

/// Code is only mentioned in a comment, whereas a marker such as `TODO` or `@ts-ignore` lives there.
fn uses(source: &str, text: &str) -> usize {
    let is_code = !text.starts_with(['/', '#', '@'])
        && (text.contains(['.', '(', '{', '!']) || text.ends_with(" any") || text.ends_with(' '));
    let is_comment = |line: &&str| ["//", "# ", "/*", "* "].iter().any(|mark| line.trim_start().starts_with(mark));
    match is_code && !text.contains('\n') {
        true => source.lines().filter(|line| !is_comment(line)).map(|line| occurrences(line, text)).sum(),
        false => occurrences(source, text),
    }
}

fn is_prose(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| listed(PROSE_EXTENSIONS, extension))
}

/// Counts the lines that import `package` or a part of it, in JavaScript, Python, Rust, Go, Java or Ruby.
fn imports(text: &str, package: &str) -> usize {
    let imports_it = |line: &&str| {
        let line = line.trim_start();
        let quoted = ["from ", "require(", "require ", "import(", "import "]
            .iter()
            .find_map(|keyword| line.split_once(keyword).and_then(|(_, rest)| rest.strip_prefix(['\'', '"'])));
        let is_bare = !line.contains(['\'', '"']);
        let module = if is_bare {
            ["import ", "from ", "use "].iter().find_map(|keyword| line.strip_prefix(keyword))
        } else {
            quoted
        };
        let rest = module.and_then(|module| module.strip_prefix(package));
        !line.starts_with(['/', '#', '*'])
            && rest.is_some_and(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || "-_".contains(c)))
    };
    text.lines().filter(imports_it).count()
}

/// Counts `needle` where it is not part of a longer word: `print(` is not in `pprint(`.
fn occurrences(text: &str, needle: &str) -> usize {
    let in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let stands_alone = |&(at, _): &(usize, &str)| {
        !(needle.starts_with(in_word) && text[..at].ends_with(in_word)
            || needle.ends_with(in_word) && text[at + needle.len()..].starts_with(in_word))
    };
    text.match_indices(needle).filter(stands_alone).count()
}
