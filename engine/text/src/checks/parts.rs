//! Reads a clause from its parts, and writes it back.

use std::fmt;

use super::command::{ANY_PROGRAM, Command};
use super::conditions::Conditions;
use super::obligation::{Duty, Moment, Obligation};
use super::pattern::Pattern;
use super::syntax::{CheckError, Part, quote};
use super::{Clause, Form, Glob, Guarded, braces};

const FILE_KEYWORDS: [(&str, Guarded); 4] = [
    ("protect", Guarded::Changes),
    ("ban-edit", Guarded::Edits),
    ("ban-delete", Guarded::Deletions),
    ("ban-read", Guarded::Reads),
];
const FORM_KEYWORDS: [(&str, Form); 5] = [
    ("file-name", Form::FileName),
    ("branch-name", Form::BranchName),
    ("commit-subject", Form::CommitSubject),
    ("commit-message", Form::CommitMessage),
    ("ban-commit-pattern", Form::NotInCommit),
];
/// The first name of each is the one that is printed.
const MOMENTS: [(&str, Moment); 8] = [
    ("commit", Moment::Commit),
    ("push", Moment::Push),
    ("pr", Moment::PullRequest),
    ("done", Moment::Done),
    ("edit", Moment::Edit),
    ("git commit", Moment::Commit),
    ("git push", Moment::Push),
    ("gh pr create", Moment::PullRequest),
];

/// The parts after a clause's first that nothing has taken yet.
struct Rest<'a> {
    parts: Vec<&'a Part>,
    /// Why a pattern was refused, which says more than that the clause is unknown.
    fault: Option<CheckError>,
}

pub(super) fn clause(parts: &[Part]) -> Result<Clause, CheckError> {
    let mut rest = Rest { parts: parts.iter().skip(1).collect(), fault: None };
    let clause = parts.first().and_then(|first| rest.clause(first));
    let unknown = || CheckError::Unknown(parts.iter().map(|part| part.join(" ")).collect::<Vec<_>>().join(", "));
    match clause {
        Some(clause) if rest.parts.is_empty() => Ok(clause),
        _ => Err(rest.fault.unwrap_or_else(unknown)),
    }
}

fn text(words: &[String]) -> Option<String> {
    Some(words.join(" ")).filter(|text| !text.trim().is_empty())
}

fn word(words: &[String]) -> Option<String> {
    if words.len() == 1 { text(words) } else { None }
}

fn glob(words: &[String]) -> Option<Glob> {
    if let [pattern] = words { Glob::new(pattern) } else { None }
}

fn command(words: &[String]) -> Option<Command> {
    Command::new(words.to_vec())
}

/// One command, since the shell's operators would be taken for its words and never match.
fn single_command(words: &[String]) -> Option<Command> {
    let is_single = !words.iter().any(|word| matches!(word.as_str(), "&&" | "||" | "|"));
    command(words).filter(|command| is_single && command.call.program != ANY_PROGRAM)
}

fn moment(words: &[String]) -> Option<Moment> {
    let named = MOMENTS.iter().find(|row| row.0 == words.join(" ")).map(|row| row.1.clone());
    named.or_else(|| single_command(words).map(Moment::Running))
}

/// A name with wildcards and braces that is not a path.
fn name(words: &[String]) -> Option<String> {
    word(words).filter(|name| braces::expand(name).is_ok())
}

impl Rest<'_> {
    /// Takes every part that starts with `keyword`. `None` if one of them cannot be read.
    fn take<T>(&mut self, keyword: &str, read: impl Fn(&[String]) -> Option<T>) -> Option<Vec<T>> {
        let taken = self.parts.extract_if(.., |part| part.first().is_some_and(|first| first == keyword));
        taken.map(|part| read(&part[1..])).collect()
    }

    fn take_one<T>(&mut self, keyword: &str, read: impl Fn(&[String]) -> Option<T>) -> Option<T> {
        let mut taken = self.take(keyword, read)?;
        if taken.len() == 1 { taken.pop() } else { None }
    }

    fn has(&self, keyword: &str) -> bool {
        self.parts.iter().any(|part| part.first().is_some_and(|first| first == keyword))
    }

    fn alternatives<T>(&mut self, first: &[String], read: impl Fn(&[String]) -> Option<T>) -> Option<Vec<T>> {
        Some([read(first)?].into_iter().chain(self.take("or", read)?).collect())
    }

    fn pattern(&mut self, words: &[String]) -> Option<Pattern> {
        Pattern::new(&text(words)?).map_err(|fault| self.fault = Some(fault)).ok()
    }

    fn clause(&mut self, first: &Part) -> Option<Clause> {
        let (keyword, words) = first.split_first()?;
        let mut clause = self.unlimited(keyword, words)?;
        let mut conditions = self.conditions(&clause)?;
        if let Clause::BanInEdit { within, .. } = &mut clause
            && conditions.within.len() == 1
        {
            *within = conditions.within.pop();
        }
        if conditions != Conditions::default() {
            clause = Clause::Limited(Box::new(clause), Box::new(conditions));
        }
        Some(clause)
    }

    fn unlimited(&mut self, keyword: &str, words: &[String]) -> Option<Clause> {
        if let Some(row) = FILE_KEYWORDS.iter().find(|row| row.0 == keyword) {
            return Some(Clause::Files(row.1, glob(words)?));
        }
        if let Some(row) = FORM_KEYWORDS.iter().find(|row| row.0 == keyword) {
            return Some(Clause::Form(row.1, self.pattern(words)?));
        }
        Some(match keyword {
            "ban" => Clause::Ban { command: command(words)?, instead: self.take("use", command)? },
            "require" => self.requirement(words)?,
            "ban-pipe" => Clause::BanPipe { from: command(words)?, into: self.take_one("into", command)? },
            "ban-import" => Clause::BanImport(word(words)?),
            "ban-in-commit" => Clause::BanInCommit(text(words)?),
            "ban-in-edit" => Clause::BanInEdit { text: text(words)?, within: None },
            "ban-create" => Clause::BanCreate(glob(words)?),
            "ban-tool" => Clause::BanTool(name(words)?),
            "ban-pattern" => {
                let mut unless = None;
                if self.has("unless-pattern") {
                    let words = self.take_one("unless-pattern", |words| Some(words.to_vec()))?;
                    unless = Some(self.pattern(&words)?);
                }
                Clause::BanPattern { pattern: self.pattern(words)?, unless }
            }
            _ => Clause::Obligation(self.obligation(keyword, words)?),
        })
    }

    fn requirement(&mut self, words: &[String]) -> Option<Clause> {
        let command = command(words).filter(|command| command.call.program != ANY_PROGRAM)?;
        if self.has("env") {
            return Some(Clause::RequireVariable { command, variable: self.take_one("env", word)? });
        }
        if self.has("with") {
            let some_words = |words: &[String]| (!words.is_empty()).then(|| words.to_vec());
            let first = self.take_one("with", some_words)?;
            return Some(Clause::RequireWords { command, any_of: self.alternatives(&first, some_words)? });
        }
        (!command.call.flags.is_empty()).then_some(Clause::Require(command))
    }

    fn obligation(&mut self, keyword: &str, words: &[String]) -> Option<Obligation> {
        let duty = match keyword {
            "run" => Duty::Run(self.alternatives(words, single_command)?),
            "change" => Duty::Change(self.alternatives(words, glob)?),
            "read" => Duty::Read(self.alternatives(words, glob)?),
            _ => return None,
        };
        let before = self.take("before", moment).filter(|moments| !moments.is_empty())?;
        Some(Obligation { duty, after: self.take("after", glob)?, before })
    }

    fn conditions(&mut self, clause: &Clause) -> Option<Conditions> {
        let mut conditions = Conditions {
            on_branches: self.take("on-branch", name)?,
            off_branches: self.take("off-branch", name)?,
            ..Conditions::default()
        };
        if clause.is_about_files() {
            conditions.within = self.take("in", glob)?;
            conditions.except_files = self.take("except", glob)?;
        } else if !matches!(clause, Clause::BanTool(_)) {
            conditions.except_commands = self.take("except", command)?;
        }
        if matches!(clause, Clause::Obligation(_)) || !clause.is_about_files() {
            conditions.folders = self.take("in-folder", glob)?;
        }
        if self.has("unless-asked") {
            conditions.unless_asked = Some(self.take("unless-asked", |words| Some(words.to_vec()))?.concat());
        }
        Some(conditions)
    }
}

fn quoted(item: &impl fmt::Display) -> String {
    quote(&item.to_string()).into_owned()
}

fn joined(words: &[String]) -> String {
    words.iter().map(quoted).collect::<Vec<_>>().join(" ")
}

fn write_each(f: &mut fmt::Formatter, keyword: &str, items: impl IntoIterator<Item: fmt::Display>) -> fmt::Result {
    items.into_iter().try_for_each(|item| write!(f, ", {keyword} {item}"))
}

fn any_of(alternatives: impl Iterator<Item = String>) -> String {
    alternatives.collect::<Vec<_>>().join(", or ")
}

impl fmt::Display for Clause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Ban { command, instead } => {
                write!(f, "ban {command}")?;
                write_each(f, "use", instead)
            }
            Self::Require(command) => write!(f, "require {command}"),
            Self::RequireWords { command, any_of: words } => {
                write!(f, "require {command}, with {}", any_of(words.iter().map(|words| joined(words))))
            }
            Self::RequireVariable { command, variable } => write!(f, "require {command}, env {}", quote(variable)),
            Self::BanPipe { from, into } => write!(f, "ban-pipe {from}, into {into}"),
            Self::BanImport(package) => write!(f, "ban-import {}", quote(package)),
            Self::Files(guarded, glob) => {
                let keyword = FILE_KEYWORDS.iter().find(|row| row.1 == *guarded).ok_or(fmt::Error)?.0;
                write!(f, "{keyword} {}", quoted(glob))
            }
            Self::Form(form, pattern) => {
                let keyword = FORM_KEYWORDS.iter().find(|row| row.1 == *form).ok_or(fmt::Error)?.0;
                write!(f, "{keyword} {}", quoted_pattern(pattern))
            }
            Self::BanCreate(glob) => write!(f, "ban-create {}", quoted(glob)),
            Self::BanTool(name) => write!(f, "ban-tool {}", quote(name)),
            Self::BanInCommit(text) => write!(f, "ban-in-commit {}", quote(text)),
            Self::BanInEdit { text, within } => {
                write!(f, "ban-in-edit {}", quote(text))?;
                write_each(f, "in", within.iter().map(quoted))
            }
            Self::BanPattern { pattern, unless } => {
                write!(f, "ban-pattern {}", quoted_pattern(pattern))?;
                write_each(f, "unless-pattern", unless.iter().map(quoted_pattern))
            }
            Self::Obligation(obligation) => obligation.fmt(f),
            Self::Limited(clause, conditions) => write!(f, "{clause}{conditions}"),
        }
    }
}

fn quoted_pattern(pattern: &Pattern) -> String {
    format!("\"{}\"", pattern.to_string().replace('"', "\\\""))
}

impl fmt::Display for Obligation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.duty {
            Duty::Run(commands) => write!(f, "run {}", any_of(commands.iter().map(Command::to_string))),
            Duty::Change(globs) => write!(f, "change {}", any_of(globs.iter().map(quoted))),
            Duty::Read(globs) => write!(f, "read {}", any_of(globs.iter().map(quoted))),
        }?;
        write_each(f, "after", self.after.iter().map(quoted))?;
        write_each(f, "before", &self.before)
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Running(command) => command.fmt(f),
            named => f.write_str(MOMENTS.iter().find(|row| row.1 == *named).ok_or(fmt::Error)?.0),
        }
    }
}

impl fmt::Display for Conditions {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write_each(f, "in", self.within.iter().map(quoted))?;
        write_each(f, "in-folder", self.folders.iter().map(quoted))?;
        write_each(f, "except", self.except_files.iter().map(quoted))?;
        write_each(f, "except", &self.except_commands)?;
        write_each(f, "on-branch", self.on_branches.iter().map(quoted))?;
        write_each(f, "off-branch", self.off_branches.iter().map(quoted))?;
        match self.unless_asked.as_deref() {
            None => Ok(()),
            Some([]) => f.write_str(", unless-asked"),
            Some(words) => write!(f, ", unless-asked {}", joined(words)),
        }
    }
}
