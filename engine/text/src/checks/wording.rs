//! What a clause stops, in plain words.

use std::fmt::Display;

use super::conditions::Conditions;
use super::obligation::{Duty, Moment, Obligation};
use super::{Clause, Form, Guarded};

pub(super) fn either(items: &[impl Display]) -> String {
    items.iter().map(|item| format!("`{item}`")).collect::<Vec<_>>().join(" or ")
}

pub(super) fn either_words(alternatives: &[Vec<String>]) -> String {
    either(&alternatives.iter().map(|words| words.join(" ")).collect::<Vec<_>>())
}

pub(super) fn stopped_by(clause: &Clause) -> String {
    match clause {
        Clause::Ban { command, .. } => format!("`{}`", command.to_string().trim_start_matches("* ")),
        Clause::Require(command) => format!("`{}` without `{}`", command.without_flags(), command.flag_text()),
        Clause::RequireWords { command, any_of } => format!("`{command}` without {}", either_words(any_of)),
        Clause::RequireVariable { command, variable } => format!("`{command}` without `{variable}` set"),
        Clause::BanPipe { from, into } => format!("piping `{from}` into `{into}`"),
        Clause::BanImport(package) => format!("importing `{package}`"),
        Clause::Files(Guarded::Changes, glob) => format!("changes to `{glob}`"),
        Clause::Files(Guarded::Edits, glob) => format!("edits to `{glob}`"),
        Clause::Files(Guarded::Deletions, glob) => format!("deleting `{glob}`"),
        Clause::Files(Guarded::Reads, glob) => format!("reading `{glob}`"),
        Clause::BanCreate(glob) => format!("creating `{glob}`"),
        Clause::BanInCommit(text) => format!("`{text}` in commit messages"),
        Clause::BanInEdit { text, within: Some(glob) } => format!("adding `{text}` to `{glob}`"),
        Clause::BanInEdit { text, within: None } => format!("adding `{text}` to code"),
        Clause::BanPattern { pattern, unless: None } => format!("adding text that matches `{pattern}`"),
        Clause::BanPattern { pattern, unless: Some(unless) } => {
            format!("adding text that matches `{pattern}` but not `{unless}`")
        }
        Clause::Form(Form::FileName, pattern) => format!("a new file whose name does not match `{pattern}`"),
        Clause::Form(Form::BranchName, pattern) => format!("a new branch whose name does not match `{pattern}`"),
        Clause::Form(Form::CommitSubject, pattern) => format!("a commit whose subject does not match `{pattern}`"),
        Clause::Form(Form::CommitMessage, pattern) => format!("a commit whose message does not match `{pattern}`"),
        Clause::Form(Form::NotInCommit, pattern) => format!("a commit whose message matches `{pattern}`"),
        Clause::BanTool(name) => format!("the tool `{name}`"),
        Clause::Obligation(obligation) => obliged(obligation),
        Clause::Limited(clause, conditions) => stopped_by(clause) + &limits(conditions),
    }
}

fn obliged(Obligation { duty, after, before }: &Obligation) -> String {
    let moments = before.iter().map(|moment| match moment {
        Moment::Commit => "a commit".to_owned(),
        Moment::Push => "a push".to_owned(),
        Moment::PullRequest => "a pull request".to_owned(),
        Moment::Done => "the end of a turn (once)".to_owned(),
        Moment::Edit => "an edit".to_owned(),
        Moment::Running(command) => format!("`{command}`"),
    });
    let moments = moments.collect::<Vec<_>>().join(" or ");
    let cause = if after.is_empty() { String::new() } else { format!(" after a change to {}", either(after)) };
    match duty {
        Duty::Run(commands) => format!("{moments}{cause} until {} has passed", either(commands)),
        Duty::Change(globs) => format!("{moments}{cause} until {} has changed", either(globs)),
        Duty::Read(globs) => format!("{moments}{cause} until {} has been read", either(globs)),
    }
}

fn limits(conditions: &Conditions) -> String {
    let lists = [
        ("in", either(&conditions.within)),
        ("in the folder", either(&conditions.folders)),
        ("on the branch", either(&conditions.on_branches)),
        ("on any branch but", either(&conditions.off_branches)),
        ("except", either(&conditions.except_files)),
        ("except", either(&conditions.except_commands)),
    ];
    let lists = lists.iter().filter(|(_, list)| !list.is_empty());
    let limits: String = lists.map(|(lead, list)| format!(" {lead} {list}")).collect();
    if conditions.unless_asked.is_some() { limits + " unless you asked for it" } else { limits }
}
