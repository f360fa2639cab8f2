//! Judges a finished change, of which only the files and the commits' messages are known.
//!
//! Invariant: only what the change adds counts, and a clause that a diff cannot show is named rather than passed.

use std::collections::BTreeMap;

use serde::Serialize;

use super::conditions::{Conditions, any_covers};
use super::judge::Trial;
use super::obligation::{Duty, Obligation};
use super::texts::occurrences;
use super::trail::{Trail, Witness};
use super::wording::either;
use super::{Check, Clause, Form, Glob, Guarded, Judgement};
use crate::calls::{Change, Effects};

const LOCK_FILE_ENDINGS: [&str; 5] = [".lock", ".lockb", "-lock.json", "-lock.yaml", "go.sum"];

pub struct Diff {
    pub files: Vec<FileDiff>,
    /// `None` if the change is not made of commits.
    pub commits: Option<Vec<Commit>>,
}

pub struct Commit {
    pub hash: String,
    pub message: String,
}

pub struct FileDiff {
    /// From the project's root.
    pub path: String,
    pub fate: Fate,
    pub edits: Vec<Edit>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Created,
    Modified,
    Deleted,
}

/// One run of changed lines.
#[derive(Default)]
pub struct Edit {
    /// Each with its number in the new file.
    pub added: Vec<(usize, String)>,
    pub removed: Vec<String>,
}

#[derive(Default, Serialize)]
pub struct Breach {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    pub evidence: String,
}

#[derive(Default)]
pub struct Findings {
    /// Whether any clause could be judged.
    pub is_judged: bool,
    pub breaches: Vec<Breach>,
    /// Why each of the others could not.
    pub unjudged: Vec<String>,
}

/// A session of which nothing is known but whether the file at hand is new.
struct Onlooker {
    is_new: bool,
    trail: Trail,
}

impl Witness for Onlooker {
    fn branch(&self) -> Option<&str> {
        None
    }

    fn lacks(&self, _: &str) -> bool {
        self.is_new
    }

    fn trail(&self) -> &Trail {
        &self.trail
    }
}

impl Check {
    pub fn judge_diff(&self, diff: &Diff) -> Findings {
        let unlimited = Conditions::default();
        let mut findings = Findings::default();
        for whole in &self.0 {
            let review = match whole {
                Clause::Limited(clause, conditions) => Review { clause, conditions },
                clause => Review { clause, conditions: &unlimited },
            };
            match review.breaches(diff) {
                Ok(breaches) => {
                    findings.is_judged = true;
                    findings.breaches.extend(breaches);
                }
                Err(why) => findings.unjudged.push(format!("`{}` {why}", Self(vec![whole.clone()]))),
            }
        }
        findings
    }
}

fn is_lock_file(path: &str) -> bool {
    LOCK_FILE_ENDINGS.iter().any(|ending| path.ends_with(ending))
}

/// Whether `line` is among `spare`, which then has one fewer of it.
fn take(spare: &mut BTreeMap<&str, usize>, line: &str) -> bool {
    spare.get_mut(line.trim()).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
}

fn tally<'a>(lines: impl Iterator<Item = &'a String>) -> BTreeMap<&'a str, usize> {
    let mut counts = BTreeMap::new();
    lines.for_each(|line| *counts.entry(line.trim()).or_default() += 1);
    counts
}

fn joined<'a>(lines: impl IntoIterator<Item = &'a (usize, String)>) -> String {
    lines.into_iter().flat_map(|(_, line)| [line, "\n"]).collect()
}

impl FileDiff {
    /// Its edits without the lines that were only moved or indented.
    fn net_edits(&self) -> Vec<Edit> {
        let mut removed = tally(self.edits.iter().flat_map(|edit| &edit.removed));
        let mut added = tally(self.edits.iter().flat_map(|edit| &edit.added).map(|(_, line)| line));
        let net = |edit: &Edit| Edit {
            added: edit.added.iter().filter(|(_, line)| !take(&mut removed, line)).cloned().collect(),
            removed: edit.removed.iter().filter(|line| !take(&mut added, line)).cloned().collect(),
        };
        self.edits.iter().map(net).collect()
    }

    fn breach(&self, line: Option<usize>, evidence: String) -> Breach {
        Breach { file: Some(self.path.clone()), line, commit: None, evidence }
    }
}

/// One clause, against one change.
struct Review<'a> {
    clause: &'a Clause,
    conditions: &'a Conditions,
}

impl Review<'_> {
    /// Or why they cannot be told.
    fn breaches(&self, diff: &Diff) -> Result<Vec<Breach>, &'static str> {
        if !self.conditions.on_branches.is_empty() || !self.conditions.off_branches.is_empty() {
            return Err("depends on the branch");
        }
        if self.conditions.unless_asked.is_some() {
            return Err("depends on what the user asked for");
        }
        let files = diff.files.iter();
        match self.clause {
            Clause::BanInEdit { .. } | Clause::BanImport(_) | Clause::BanPattern { .. } => {
                Ok(files.flat_map(|file| self.of_lines(file)).collect())
            }
            Clause::Files(Guarded::Edits, glob) if is_lock_file(&glob.to_string()) => {
                Err("is about edits by hand, and a diff does not show what wrote a lock file")
            }
            Clause::Files(Guarded::Changes | Guarded::Edits | Guarded::Deletions, _)
            | Clause::BanCreate(_)
            | Clause::Form(Form::FileName, _) => Ok(files.filter_map(|file| self.of_file(file)).collect()),
            Clause::BanInCommit(_) | Clause::Form(Form::CommitSubject | Form::CommitMessage | Form::NotInCommit, _) => {
                let commits = diff.commits.as_ref().ok_or("needs a range of commits")?;
                Ok(commits.iter().filter_map(|commit| self.of_commit(commit)).collect())
            }
            Clause::Obligation(obligation @ Obligation { duty: Duty::Change(globs), .. }) => {
                Ok(self.of_companions(obligation, globs, &diff.files).into_iter().collect())
            }
            _ => Err("is about what an agent does, which a diff does not show"),
        }
    }

    fn of_text(&self, file: &FileDiff, added: String, removed: String) -> Option<String> {
        let path = file.path.clone();
        let mut effects = Effects::default();
        effects.changes.push(match file.fate {
            Fate::Deleted => Change::Remove { path },
            _ => Change::Write { path, added, removed },
        });
        let witness = &Onlooker { is_new: file.fate == Fate::Created, trail: Trail::default() };
        match (Trial { clause: self.clause, conditions: self.conditions, effects: &effects, witness }).of_call() {
            Judgement::Violated(evidence) => Some(evidence),
            _ => None,
        }
    }

    fn of_file(&self, file: &FileDiff) -> Option<Breach> {
        let evidence = self.of_text(file, String::new(), String::new())?;
        let first_line = file.edits.iter().flat_map(|edit| &edit.added).next().map(|(number, _)| *number);
        Some(file.breach(first_line, evidence))
    }

    fn of_lines(&self, file: &FileDiff) -> Vec<Breach> {
        let edits = file.net_edits();
        // What excuses a line may have been added anywhere in the file.
        if self.of_text(file, joined(edits.iter().flat_map(|edit| &edit.added)), String::new()).is_none() {
            return Vec::new();
        }
        edits.iter().flat_map(|edit| self.of_edit(file, edit)).collect()
    }

    fn of_edit(&self, file: &FileDiff, edit: &Edit) -> Vec<Breach> {
        let Some(evidence) = self.of_text(file, joined(&edit.added), edit.removed.join("\n")) else {
            return Vec::new();
        };
        let alone = |lines: &[(usize, String)]| self.of_text(file, joined(lines), String::new());
        let of_line = |line: &[(usize, String)]| Some(file.breach(Some(line[0].0), alone(line)?));
        let breaches: Vec<_> = edit.added.chunks(1).filter_map(of_line).collect();
        if !breaches.is_empty() {
            return breaches;
        }
        // It spans lines, and starts at the last one from which it is still found.
        let starts: Vec<_> = (0..edit.added.len()).collect();
        let start = starts.partition_point(|&start| alone(&edit.added[start..]).is_some()).saturating_sub(1);
        vec![file.breach(edit.added.get(start).map(|(number, _)| *number), evidence)]
    }

    fn of_commit(&self, commit: &Commit) -> Option<Breach> {
        let message = &commit.message;
        let subject = message.lines().next().unwrap_or_default();
        let evidence = match self.clause {
            Clause::BanInCommit(text) if occurrences(&message.to_lowercase(), &text.to_lowercase()) > 0 => {
                format!("the message has `{text}`")
            }
            Clause::Form(Form::NotInCommit, pattern) if pattern.is_in(message) => {
                format!("the message matches `{pattern}`")
            }
            Clause::Form(Form::CommitMessage, pattern) if !pattern.is_in(message) => {
                format!("the message does not match `{pattern}`")
            }
            Clause::Form(Form::CommitSubject, pattern) if !pattern.is_in(subject) => {
                format!("the subject does not match `{pattern}`")
            }
            _ => return None,
        };
        Some(Breach { commit: Some(commit.hash.clone()), evidence, ..Breach::default() })
    }

    fn of_companions(&self, obligation: &Obligation, globs: &[Glob], files: &[FileDiff]) -> Option<Breach> {
        if files.iter().any(|file| any_covers(globs, &file.path)) {
            return None;
        }
        let cause = files.iter().find(|file| obligation.concerns(&file.path, self.conditions))?;
        Some(cause.breach(None, format!("{} has not changed, though `{}` has", either(globs), cause.path)))
    }
}
