//! Judges a change against the rules that a repository shares.
//!
//! Invariant: it opens no store and writes nothing, and a rule that cannot be read never passes silently.

mod git;
mod patch;

use anyhow::{Context, Result};
use sayonce_memory::record::content::{Content, Guard};
use sayonce_memory::record::time::{Time, Zone};
use sayonce_text::checks::{Breach, Check, Diff};
use sayonce_text::redact::screen;
use serde::Serialize;

use self::git::Git;
use super::team::{self, Problem};
use crate::context::project::Checkout;
use crate::system::home;
use crate::system::host::Host;

pub enum Subject {
    /// All that is not committed, new files included.
    WorkingTree,
    Staged,
    /// `BASE..TIP`, or one commit.
    Range(String),
    /// A file, or `-` for standard input.
    Patch(String),
}

#[derive(Clone, Serialize)]
pub struct Rule {
    pub rule: String,
    pub rule_file: String,
}

#[derive(Serialize)]
pub struct Violation {
    #[serde(flatten)]
    pub breach: Breach,
    #[serde(flatten)]
    pub rule: Rule,
}

/// A rule, or a part of one, on which the change has no bearing that can be seen.
#[derive(Serialize)]
pub struct Unjudged {
    #[serde(flatten)]
    pub rule: Rule,
    pub why: String,
}

#[derive(Default, Serialize)]
pub struct Report {
    /// How many rules were judged, in whole or in part.
    pub rules: usize,
    pub files: usize,
    pub commits: usize,
    pub violations: Vec<Violation>,
    pub unjudged: Vec<Unjudged>,
    pub unreadable: Vec<Problem>,
}

pub fn run(host: &dyn Host, zone: &Zone, subject: &Subject) -> Result<Report> {
    let checkout = Checkout::around(host, &home::working_folder(host)?);
    let git = || Git::of(host, &checkout);
    let mut diff = match subject {
        Subject::WorkingTree => git()?.working_tree()?,
        Subject::Staged => git()?.staged()?,
        Subject::Range(range) => git()?.range(range)?,
        Subject::Patch(path) => Diff { files: patch::read(host, path)?, commits: None },
    };
    // A rule's own file quotes what it bans.
    diff.files.iter_mut().filter(|file| team::holds(&file.path)).for_each(|file| file.edits.clear());
    let commits = diff.commits.as_ref().map_or(0, Vec::len);
    let mut report = Report { files: diff.files.len(), commits, ..Report::default() };
    for (file, content) in team::read_without_store(host, zone, &checkout.root)? {
        if let Err(error) = content.and_then(|content| report.judge(&file, &content, &diff, Time(host.now()))) {
            report.unreadable.push(Problem::new(&file, error));
        }
    }
    report.violations.sort_by(|a, b| (&a.breach.file, a.breach.line).cmp(&(&b.breach.file, b.breach.line)));
    Ok(report)
}

impl Report {
    fn judge(&mut self, file: &str, content: &Content, diff: &Diff, now: Time) -> Result<()> {
        if let Some(check) = &content.check {
            check.parse::<Check>().context("its check cannot be read")?;
        }
        if !content.kind.is_standing() && content.check.is_none() {
            return Ok(());
        }
        let rule = Rule { rule: content.text.clone(), rule_file: file.to_owned() };
        let reasons = match content.effective_check() {
            _ if content.is_expired(now) => vec!["it has expired".to_owned()],
            _ if content.guard == Some(Guard::Off) => vec!["its guard is off".to_owned()],
            None => vec!["it has no check".to_owned()],
            Some(check) => {
                let findings = check.judge_diff(diff);
                self.rules += usize::from(findings.is_judged);
                for breach in findings.breaches {
                    let breach = Breach { evidence: screen(&breach.evidence).to_string(), ..breach };
                    self.violations.push(Violation { breach, rule: rule.clone() });
                }
                findings.unjudged
            }
        };
        self.unjudged.extend(reasons.into_iter().map(|why| Unjudged { rule: rule.clone(), why }));
        Ok(())
    }
}
