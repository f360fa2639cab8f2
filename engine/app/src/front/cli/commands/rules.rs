use anyhow::{Result, bail};
use sayonce_text::checks::REFERENCE;
use sayonce_text::words::{count, one_line, shorten};
use serde_json::{Value, json};

use crate::context::app::App;
use crate::context::view;
use crate::front::console::{Console, Style};
use crate::ops::rules::{self, Rule, State};

const WORDS_BYTES: usize = 200;

/// List every rule with its source and its check, and whether it is enforced
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sayonce rules\n  sayonce rules --arm\n  sayonce rules --reference")]
pub struct Args {
    /// Confirm all verified checks that wait for you, so that they stop calls
    #[arg(long)]
    arm: bool,
    /// Arm without asking
    #[arg(long, short, requires = "arm")]
    yes: bool,
    /// Print the check language on one page
    #[arg(long, conflicts_with = "arm")]
    reference: bool,
}

fn listing(console: &Console, rules: &[Rule]) -> Vec<String> {
    let mut lines = Vec::new();
    for group in rules.chunk_by(|one, next| one.source() == next.source()) {
        lines.push(console.paint(Style::Bold, format!("From {}", group[0].source())));
        for rule in group {
            let id = console.paint(Style::Cyan, &rule.memory.id);
            lines.push(format!("  {id}  {}", shorten(&one_line(&rule.memory.text), WORDS_BYTES)));
            lines.extend(rule.does().map(|does| format!("      {does}")));
            let verdict = match rule.why_not() {
                Some(why) => console.paint(Style::Yellow, format!("not enforced: {why}")),
                None => console.paint(Style::Green, "enforced"),
            };
            lines.push(format!("      {verdict}"));
        }
        lines.push(String::new());
    }
    lines
}

fn summary(rules: &[Rule]) -> Vec<String> {
    if rules.is_empty() {
        return vec!["There are no rules. `sayonce import CLAUDE.md` reads a file of them.".into()];
    }
    let in_state = |state| rules.iter().filter(|rule| rule.state == state).count();
    let mut lines = vec![format!("{} of {} enforced.", in_state(State::Enforced), count(rules.len(), "rule", "rules"))];
    let waiting = in_state(State::NotConfirmed);
    if waiting > 0 {
        lines.push(format!("{} for you: sayonce rules --arm", count(waiting, "check waits", "checks wait")));
    }
    if in_state(State::NoCheck) > 0 {
        lines.push("Your agent can write missing checks: give it the `compile` prompt.".into());
    }
    lines
}

fn to_json(rules: &[Rule]) -> Value {
    rules.iter().map(Rule::to_json).collect()
}

impl Args {
    fn is_agreed(&self, console: &Console, waiting: usize) -> Result<bool> {
        if self.yes || waiting == 0 {
            return Ok(true);
        }
        let question = format!("Let {} stop your agent's calls?", count(waiting, "check", "checks"));
        match console.confirm(&question) {
            Some(answer) => Ok(answer),
            None => bail!("{question} Nothing was armed; add --yes to arm"),
        }
    }

    fn arm(&self, app: &App, console: &Console) -> Result<()> {
        let mut waiting = rules::list(app)?;
        waiting.retain(|rule| rule.state == State::NotConfirmed);
        if !console.is_json {
            console.lines(listing(console, &waiting));
        }
        let armed = if self.is_agreed(console, waiting.len())? { rules::arm(app, &waiting)? } else { Vec::new() };
        let rules = rules::list(app)?;
        let mut lines = vec![format!("Armed {}.", count(armed.len(), "check", "checks"))];
        lines.extend(summary(&rules));
        console.emit(|| json!({ "armed": view::ids(&armed), "rules": to_json(&rules) }), || lines);
        Ok(())
    }

    pub fn run(self, app: &App, console: &Console) -> Result<()> {
        if self.arm {
            return self.arm(app, console);
        }
        if self.reference {
            console.emit(|| json!({ "reference": REFERENCE }), || vec![REFERENCE.trim_end().to_owned()]);
            return Ok(());
        }
        let rules = rules::list(app)?;
        console.emit(|| json!({ "rules": to_json(&rules) }), || [listing(console, &rules), summary(&rules)].concat());
        Ok(())
    }
}
