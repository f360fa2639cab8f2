use sayonce_text::words::{count, one_line, shorten};

use crate::features::check::{self, Report, Rule, Subject, Violation};
use crate::front::console::{Console, Style};
use crate::system::host::Host;
use crate::system::reporter::Reporter;

const CLEAN: u8 = 0;
const VIOLATED: u8 = 1;
const UNCHECKED: u8 = 2;
const MAX_RULE_CHARS: usize = 160;
const SHORT_HASH: usize = 10;

/// Judge a change against the repository's shared rules, in CI or before a commit
#[derive(clap::Args)]
#[command(after_help = "Exits with 0 if it is clean, 1 if it breaks a rule, and 2 if it could not be checked.

Examples:
  sayonce check
  sayonce check --staged
  sayonce check --range origin/main..HEAD
  sayonce check change.diff")]
pub struct Args {
    /// A unified diff, or - for standard input [default: all that is not committed]
    #[arg(conflicts_with_all = ["staged", "range"])]
    diff: Option<String>,
    /// Judge what is staged
    #[arg(long, conflicts_with = "range")]
    staged: bool,
    /// Judge the commits BASE..TIP, or one commit, and their messages
    #[arg(long, value_name = "COMMITS")]
    range: Option<String>,
}

impl Args {
    /// Returns the exit code.
    pub fn run(self, host: &dyn Host, console: &Console) -> u8 {
        let subject = match (self.diff, self.range) {
            (Some(path), _) => Subject::Patch(path),
            (_, Some(range)) => Subject::Range(range),
            _ if self.staged => Subject::Staged,
            _ => Subject::WorkingTree,
        };
        let report = match check::run(host, &console.zone, &subject) {
            Ok(report) => report,
            Err(error) => {
                console.remark(&format!("error: {error:#}"));
                return UNCHECKED;
            }
        };
        console.emit(|| &report, || lines(console, &report));
        for problem in &report.unreadable {
            console.remark(&one_line(&format!("error: {} was not checked: {}", problem.file, problem.cause)));
        }
        match (report.unreadable.len(), report.violations.len()) {
            (0, 0) => CLEAN,
            (0, _) => VIOLATED,
            _ => UNCHECKED,
        }
    }
}

fn named(Rule { rule, rule_file }: &Rule) -> String {
    format!("{} ({})", shorten(&one_line(rule), MAX_RULE_CHARS), one_line(rule_file))
}

fn lines(console: &Console, report: &Report) -> Vec<String> {
    let mut lines = Vec::new();
    for Violation { breach, rule } in &report.violations {
        let commit = breach.commit.iter().map(|hash| format!("commit {hash:.SHORT_HASH$}"));
        let mut place: String = commit.chain(breach.file.as_deref().map(one_line)).collect();
        place.extend(breach.line.map(|line| format!(":{line}")));
        lines.push(format!("{}: {}", console.paint(Style::Bold, place), one_line(&breach.evidence)));
        lines.push(format!("  {}", named(rule)));
    }
    for unjudged in &report.unjudged {
        let line = format!("Not judged: {}: {}", named(&unjudged.rule), one_line(&unjudged.why));
        lines.push(console.paint(Style::Dim, line));
    }
    if report.rules + report.unjudged.len() + report.unreadable.len() == 0 {
        lines.push("This repository shares no rules; `sayonce share ID` adds one.".into());
        return lines;
    }
    let mut judged = count(report.files, "file", "files");
    if report.commits > 0 {
        judged += &format!(" and {}", count(report.commits, "commit", "commits"));
    }
    let violations = count(report.violations.len(), "violation", "violations");
    lines.push(format!("Checked {judged} against {}: {violations}.", count(report.rules, "rule", "rules")));
    lines
}
