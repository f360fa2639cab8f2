//! Judges one call against one clause.
//!
//! Invariant: asking about a command (`--help`, `--dry-run`, `git stash list`) neither breaks a rule nor follows it.

use super::Judgement::{self, Followed, NotApplicable, Violated};
use super::command::{ANY_PROGRAM, Command, fits};
use super::conditions::{Conditions, created_branch};
use super::obligation::{Moment, Obligation};
use super::pattern::Pattern;
use super::texts::{imports, occurrences, uses};
use super::trail::{Witness, marks_of};
use super::wording::either_words;
use super::{Clause, Form, Guarded, asking};
use crate::calls::{Change, Effects, Invocation, Run, is_shell, listed};
use crate::words::lines_beyond;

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

/// One clause, against one call or the end of a turn.
pub(super) struct Trial<'a> {
    pub clause: &'a Clause,
    pub conditions: &'a Conditions,
    pub effects: &'a Effects,
    pub witness: &'a dyn Witness,
}

/// The part of a call that a judgement is about.
#[derive(Clone, Copy)]
enum Subject<'a> {
    Run(usize),
    File(&'a str),
    Whole,
}

impl Trial<'_> {
    pub fn of_call(&self) -> Judgement {
        let effects = self.effects;
        let of_runs = (0..effects.runs.len()).map(|at| self.limited(self.run(at), Subject::Run(at)));
        let of_changes =
            effects.changes.iter().map(|change| self.limited(self.change(change), Subject::File(change.path())));
        let of_reads = effects.read().iter().map(|path| self.limited(self.read(path), Subject::File(path)));
        gravest(of_runs.chain(of_changes).chain(of_reads).chain([self.limited(self.tool(), Subject::Whole)]))
    }

    pub fn of_end(&self) -> Judgement {
        match self.clause {
            Clause::Obligation(obligation) if obligation.before.contains(&Moment::Done) => {
                let judgement = obligation.judge(&Moment::Done, self.conditions, self.witness.trail(), &[]);
                self.limited(judgement, Subject::Whole)
            }
            _ => NotApplicable,
        }
    }

    /// Conditions are weighed last, since they may cost a look at the session.
    fn limited(&self, judgement: Judgement, subject: Subject) -> Judgement {
        if judgement == NotApplicable || !self.admits(subject) {
            return NotApplicable;
        }
        match (judgement, &self.conditions.unless_asked) {
            (Violated(_), Some(words)) if self.is_asked(words, subject) => NotApplicable,
            (Violated(evidence), Some(_)) => Violated(format!("{evidence}, which the user did not ask for")),
            (judgement, _) => judgement,
        }
    }

    fn admits(&self, subject: Subject) -> bool {
        let Self { conditions, witness, .. } = *self;
        let runs = &self.effects.runs;
        match subject {
            Subject::Run(at) => {
                // An obligation's folder is that of the command that it asks for.
                let is_in_folder = matches!(self.clause, Clause::Obligation(_)) || conditions.admit_folder(&runs[at]);
                is_in_folder && !conditions.excepts(runs, at) && conditions.admit_branch(runs, at, witness)
            }
            Subject::File(path) => conditions.admit_file(path) && conditions.admit_branch(runs, runs.len(), witness),
            Subject::Whole => conditions.admit_branch(runs, runs.len(), witness),
        }
    }

    fn is_asked(&self, given: &[String], subject: Subject) -> bool {
        let mut words: Vec<&str> = given.iter().map(String::as_str).collect();
        match (self.clause, subject) {
            (Clause::Ban { command, .. }, Subject::Run(at)) => {
                let call = &self.effects.runs[at].call;
                let usual = asking::usual_words(call);
                if given.is_empty() || !usual.is_empty() && command.call.flags.is_empty() {
                    words.extend(asking::own_words(&command.call));
                }
                // Naming the very package or target is asking for it.
                if usual.is_empty() {
                    let named = call.operands.iter().filter(|it| it.len() > 2 && !command.call.operands.contains(it));
                    words.extend(named.map(|it| it.rsplit_once('@').map_or(it.as_str(), |(name, _)| name)));
                }
            }
            (Clause::BanInEdit { text, .. } | Clause::BanImport(text), _) => words.push(text),
            (Clause::BanTool(_), _) if given.is_empty() => {
                let name = self.effects.tool.as_deref().and_then(|name| name.rsplit("__").next());
                words.extend(name.into_iter().flat_map(|name| name.split('_').take(1)));
            }
            (clause, Subject::File(path)) => {
                words.extend(path.rsplit('/').next());
                if let (Clause::Files(_, glob) | Clause::BanCreate(glob), []) = (clause, given) {
                    words.extend(glob.last_names());
                }
            }
            (_, Subject::Run(at)) if given.is_empty() => words.extend(asking::own_words(&self.effects.runs[at].call)),
            _ => {}
        }
        asking::is_asked(&words, self.witness.trail())
    }

    fn run(&self, at: usize) -> Judgement {
        let run = &self.effects.runs[at];
        match (self.clause, self.effects.message_of(run)) {
            (Clause::Ban { command, instead }, _) => ban(command, instead, run, self.effects),
            (Clause::Require(command), _) => require(
                &command.without_flags(),
                run,
                || command.covers(&run.call),
                || format!("`{}`", command.flag_text()),
            ),
            (Clause::RequireWords { command, any_of }, _) => {
                let is_met = || any_of.iter().any(|words| command.with(words).covers(&run.call));
                require(command, run, is_met, || either_words(any_of))
            }
            (Clause::RequireVariable { command, variable }, _) => {
                let wanted = if variable.contains('=') { variable.clone() } else { format!("{variable}=*") };
                require(command, run, || run.variables.iter().any(|set| fits(&wanted, set)), || format!("`{variable}`"))
            }
            (Clause::BanPipe { from, into }, _) if from.covers(&run.call) => self.pipe(at, into),
            (Clause::BanInCommit(text), Some(message)) => {
                match occurrences(&message.to_lowercase(), &text.to_lowercase()) {
                    0 => Followed(format!("committed without `{text}`")),
                    _ => Violated(format!("the commit message has `{text}`")),
                }
            }
            (Clause::Form(Form::NotInCommit, pattern), Some(message)) if pattern.is_in(message) => {
                Violated(format!("the commit message matches `{pattern}`"))
            }
            (Clause::Form(Form::NotInCommit, pattern), Some(_)) => Followed(format!("committed without `{pattern}`")),
            (Clause::Form(Form::CommitSubject, pattern), Some(message)) => {
                form("the commit's subject", message.lines().next().unwrap_or_default(), pattern)
            }
            (Clause::Form(Form::CommitMessage, pattern), Some(message)) => form("the commit message", message, pattern),
            (Clause::Form(Form::BranchName, pattern), _) => {
                created_branch(&run.call).map_or(NotApplicable, |name| form("the branch's name", name, pattern))
            }
            (Clause::Obligation(obligation), _) if !run.call.is_inquiry() => self.before_run(obligation, at),
            _ => NotApplicable,
        }
    }

    fn before_run(&self, obligation: &Obligation, at: usize) -> Judgement {
        let call = &self.effects.runs[at].call;
        let Some(moment) = obligation.before.iter().find(|moment| moment.is_reached_by(call)) else {
            return NotApplicable;
        };
        if !self.admits(Subject::Run(at)) {
            return NotApplicable;
        }
        let in_call = marks_of(self.effects, at, |earlier| self.effects.must_pass_for(earlier, at));
        obligation.judge(moment, self.conditions, self.witness.trail(), &in_call)
    }

    fn pipe(&self, source: usize, into: &Command) -> Judgement {
        let runs = &self.effects.runs;
        let is_sink = |run: &&Run| {
            // A shell that is given a script treats its input as data.
            let runs_input = is_shell(&run.call.program) && (run.call.operands.is_empty() || run.call.has("-s"));
            if is_shell(&into.call.program) { runs_input } else { into.covers(&run.call) }
        };
        let pipes = self.effects.pipes.iter().filter(|(sources, _)| sources.contains(&source));
        let sink = pipes.flat_map(|(_, sinks)| &runs[sinks.clone()]).find(is_sink);
        sink.map_or(NotApplicable, |sink| Violated(format!("pipes `{}` into `{}`", runs[source].shown, sink.shown)))
    }

    fn change(&self, change: &Change) -> Judgement {
        match (self.clause, change) {
            (_, Change::Write { path, added, removed }) => self.write(path, added, removed),
            (Clause::Files(Guarded::Changes | Guarded::Deletions, glob), Change::Remove { path })
                if glob.covers(path) || glob.lies_in(path) =>
            {
                Violated(format!("removes `{path}`"))
            }
            (Clause::Files(Guarded::Changes, glob), Change::Revert { path }) if glob.covers(path) => {
                Violated(format!("reverts `{path}`"))
            }
            _ => NotApplicable,
        }
    }

    fn write(&self, path: &str, added: &str, removed: &str) -> Judgement {
        let conditions = self.conditions;
        let is_new = || removed.is_empty() && conditions.admit_file(path) && self.witness.lacks(path);
        match self.clause {
            Clause::Files(Guarded::Changes | Guarded::Edits, glob) if glob.covers(path) => {
                Violated(format!("writes `{path}`"))
            }
            Clause::BanCreate(glob) if glob.covers(path) && is_new() => Violated(format!("creates `{path}`")),
            Clause::Form(Form::FileName, pattern) if is_new() => {
                form(&format!("the name of `{path}`"), path.rsplit('/').next().unwrap_or(path), pattern)
            }
            Clause::BanImport(package)
                if conditions.admit_code(path) && imports(added, package) > imports(removed, package) =>
            {
                Violated(format!("imports `{package}` in `{path}`"))
            }
            Clause::BanInEdit { text, within }
                if within.as_ref().map_or(conditions.admit_code(path), |glob| glob.covers(path)) =>
            {
                let is_named = within.is_some() || !conditions.within.is_empty();
                addition(&format!("`{text}`"), path, [uses(removed, text), uses(added, text)], is_named)
            }
            Clause::BanPattern { pattern, unless } if conditions.admit_code(path) => {
                let counts = [pattern.count(removed), pattern.count(added)];
                // An excuse that the file already held is for something else.
                if counts[1] > counts[0] && unless.as_ref().is_some_and(|it| it.is_in(&lines_beyond(added, removed))) {
                    return Followed(format!("added `{pattern}` to `{path}` as the rule allows"));
                }
                addition(&format!("text that matches `{pattern}`"), path, counts, !conditions.within.is_empty())
            }
            Clause::Obligation(obligation)
                if obligation.before.contains(&Moment::Edit) && obligation.concerns(path, conditions) =>
            {
                let in_call = marks_of(self.effects, self.effects.runs.len(), |_| true);
                obligation.judge(&Moment::Edit, conditions, self.witness.trail(), &in_call)
            }
            _ => NotApplicable,
        }
    }

    fn read(&self, path: &str) -> Judgement {
        match self.clause {
            Clause::Files(Guarded::Reads, glob) if glob.covers(path) => Violated(format!("reads `{path}`")),
            _ => NotApplicable,
        }
    }

    fn tool(&self) -> Judgement {
        match (self.clause, &self.effects.tool) {
            (Clause::BanTool(name), Some(tool)) if fits(name, tool) => Violated(format!("calls `{tool}`")),
            _ => NotApplicable,
        }
    }
}

fn require(subject: &Command, run: &Run, is_met: impl Fn() -> bool, wanted: impl Fn() -> String) -> Judgement {
    match &run.call {
        call if !subject.covers(call) => NotApplicable,
        _ if is_met() => Followed(format!("ran `{}`", run.shown)),
        call if is_harmless(call, subject) => NotApplicable,
        _ => Violated(format!("`{}` lacks {}", run.shown, wanted())),
    }
}

fn form(what: &str, text: &str, pattern: &Pattern) -> Judgement {
    // Only running the call would tell what a variable or a substitution holds.
    let is_computed = text.split('$').skip(1).any(|rest| rest.starts_with(|c: char| c == '?' || c.is_alphabetic()));
    match pattern.is_in(text) {
        true => Followed(format!("{what} matches `{pattern}`")),
        false if is_computed => NotApplicable,
        false => Violated(format!("{what} does not match `{pattern}`")),
    }
}

/// `is_named` tells that the clause names this file, so that leaving the text out is keeping the rule.
fn addition(what: &str, path: &str, [before, after]: [usize; 2], is_named: bool) -> Judgement {
    match after {
        _ if after > before => Violated(format!("adds {what} to `{path}`")),
        _ if after < before => Followed(format!("removed {what} from `{path}`")),
        0 if is_named => Followed(format!("edited `{path}` without {what}")),
        _ => NotApplicable,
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
