//! Walks a parsed shell script and notes its effects.
//!
//! Invariant: every branch counts as taken and every loop as run once, so the walk is linear. A value that only
//! running could tell keeps its `$`, and a path that starts with one is left out.

use std::collections::BTreeMap;

use rable::ast::ListOperator;
use rable::{Node, NodeKind};

use super::budget::{Budget, Literals};
use super::effects::{Change, Effects, Run};
use super::files::{self, Access};
use super::invocation::Invocation;
use super::place::{Place, is_absolute, resolve};
use super::programs::listed;
use super::words::Unquoted;
use super::wrappers::{self, Inner};
use super::{Action, from_patch};

pub(super) const MAX_PATH_BYTES: usize = 1024;
const MAX_LAUNCHER_DEPTH: usize = 8;
const MAX_VARIABLES: usize = 32;
/// Bounds the text copied between commands, which `a=$a$a` or a `tee` to many files would multiply.
const MAX_COPIED_BYTES: usize = 4 * 1024 * 1024;

pub(super) fn note(command: &str, place: &Place, effects: &mut Effects) {
    let root = resolve("", place.root);
    let cwd = Some(resolve(&root, place.cwd));
    let variables = BTreeMap::new();
    let functions = BTreeMap::new();
    let budget = Budget::new();
    let launchers = Vec::new();
    let strictness = Strictness::default();
    Shell {
        effects,
        root,
        cwd,
        previous: None,
        variables,
        functions,
        launchers,
        environment: Vec::new(),
        strictness,
        budget,
        copied: 0,
    }
    .script(command);
}

struct Shell<'a> {
    effects: &'a mut Effects,
    root: String,
    /// Unknown after a `cd` to a computed folder.
    cwd: Option<String>,
    previous: Option<String>,
    variables: BTreeMap<String, String>,
    functions: BTreeMap<String, Node>,
    /// The runs that the current command is inside of, outermost first.
    launchers: Vec<usize>,
    /// The variables that the current command is given, as `NAME=VALUE`.
    environment: Vec<String>,
    strictness: Strictness,
    budget: Budget,
    copied: usize,
}

#[derive(Default)]
struct Strictness {
    /// `set -e`
    stops_at_failure: bool,
    /// `set -o pipefail`
    fails_with_pipe: bool,
}

/// What flows through a pipe, where the script spells it out.
type Stream = Option<String>;

/// The commands of a list in order, each with the operator after it. The parser nests a level for each operator, too
/// deep to follow by recursion.
fn flatten(list: &Node) -> Vec<(&Node, Option<ListOperator>)> {
    let mut commands = Vec::new();
    let mut pending = vec![(list, None)];
    while let Some((node, operator)) = pending.pop() {
        match &node.kind {
            NodeKind::List { items } => {
                pending.extend(items.iter().rev().map(|item| (&item.command, item.operator.or(operator))));
            }
            _ => commands.push((node, operator)),
        }
    }
    commands
}

impl Shell<'_> {
    fn script(&mut self, source: &str) {
        let Some((text, literals)) = self.budget.admit(source) else { return };
        let lines = rable::parse(&text, false).unwrap_or_default();
        self.list(lines.iter().flat_map(flatten).collect(), &literals);
    }

    fn list(&mut self, commands: Vec<(&Node, Option<ListOperator>)>, literals: &Literals) -> Stream {
        let mut output = Stream::None;
        let mut first = self.effects.runs.len();
        let count = commands.len();
        for (at, (node, operator)) in commands.into_iter().enumerate() {
            if let Some(text) = self.node(node, None, literals).and_then(|text| self.copy(&text)) {
                output.get_or_insert_default().push_str(&text);
            }
            let passes_failure_on = match operator {
                Some(ListOperator::And) => continue,
                Some(ListOperator::Or | ListOperator::Background) => false,
                Some(ListOperator::Semi) | None => at + 1 == count || self.strictness.stops_at_failure,
            };
            let runs = std::mem::replace(&mut first, self.effects.runs.len())..first;
            self.effects.unheeded.extend((!passes_failure_on).then_some(runs));
        }
        output
    }

    fn node(&mut self, node: &Node, input: Stream, literals: &Literals) -> Stream {
        match &node.kind {
            NodeKind::Command { assignments, words, redirects } => {
                let assignments: Vec<_> = assignments.iter().map(|word| self.word(word, literals)).collect();
                let words: Vec<_> = words.iter().map(|word| self.word(word, literals)).collect();
                if words.first().is_none_or(|word| word == "export") {
                    let pairs = assignments.iter().chain(&words).filter_map(|word| word.split_once('='));
                    self.variables.extend(pairs.map(|(name, value)| (name.to_owned(), value.to_owned())));
                }
                if words.first().is_some_and(|word| word == "export") {
                    self.set_variables(&words);
                }
                let exported = self.environment.len();
                self.set_variables(&assignments);
                let output = self.redirected(redirects, input, literals, |shell, input| {
                    match words.first().and_then(|name| shell.functions.remove(name)) {
                        Some(body) => shell.node(&body, input, literals),
                        None => shell.run(&words, input),
                    }
                });
                self.environment.truncate(exported);
                output
            }
            NodeKind::Pipeline { commands, .. } => {
                let first = self.effects.runs.len();
                commands.iter().fold(input, |input, command| {
                    let start = self.effects.runs.len();
                    self.effects.unheeded.extend((!self.strictness.fails_with_pipe).then_some(first..start));
                    let output = self.node(command, input, literals);
                    self.effects
                        .pipes
                        .extend((start > first).then_some((first..start, start..self.effects.runs.len())));
                    output
                })
            }
            NodeKind::List { .. } => self.list(flatten(node), literals),
            NodeKind::If { condition, then_body, else_body, redirects } => {
                let first = self.effects.runs.len();
                let branches = [condition, then_body].into_iter().chain(else_body);
                let output = self.sequence(branches.map(Box::as_ref), redirects, literals);
                self.effects.unheeded.push(first..self.effects.runs.len());
                output
            }
            NodeKind::While { condition, body, redirects } | NodeKind::Until { condition, body, redirects } => {
                self.sequence([&**condition, body], redirects, literals)
            }
            NodeKind::For { var, words, body, redirects } | NodeKind::Select { var, words, body, redirects } => {
                let values: Vec<_> = words.iter().flatten().map(|word| self.word(word, literals)).collect();
                self.variables.insert(var.clone(), values.into_iter().next().unwrap_or_else(|| format!("${var}")));
                self.sequence([&**body], redirects, literals)
            }
            NodeKind::Case { patterns, redirects, .. } => {
                self.sequence(patterns.iter().filter_map(|pattern| pattern.body.as_ref()), redirects, literals)
            }
            NodeKind::BraceGroup { body, redirects } | NodeKind::ForArith { body, redirects, .. } => {
                self.sequence([&**body], redirects, literals)
            }
            NodeKind::Subshell { body, redirects } => self.redirected(redirects, input, literals, |shell, input| {
                shell.subshell(|shell| shell.node(body, input, literals))
            }),
            NodeKind::Negation { pipeline: inner }
            | NodeKind::Time { pipeline: inner, .. }
            | NodeKind::Coproc { command: inner, .. } => self.node(inner, input, literals),
            NodeKind::Function { name, body } => {
                self.functions.insert(name.clone(), (**body).clone());
                None
            }
            _ => None,
        }
    }

    fn sequence<'n>(
        &mut self,
        nodes: impl IntoIterator<Item = &'n Node>,
        redirects: &[Node],
        literals: &Literals,
    ) -> Stream {
        self.redirected(redirects, None, literals, |shell, _| {
            let mut output = Stream::None;
            for node in nodes {
                if let Some(text) = shell.node(node, None, literals).and_then(|text| shell.copy(&text)) {
                    output.get_or_insert_default().push_str(&text);
                }
            }
            output
        })
    }

    fn subshell<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let outside = (self.cwd.clone(), self.previous.clone());
        let result = body(self);
        (self.cwd, self.previous) = outside;
        result
    }

    fn redirected(
        &mut self,
        redirects: &[Node],
        mut input: Stream,
        literals: &Literals,
        body: impl FnOnce(&mut Self, Stream) -> Stream,
    ) -> Stream {
        let mut outputs = Vec::new();
        for redirect in redirects {
            match &redirect.kind {
                NodeKind::HereDoc { content, .. } => input = Some(literals.restore(content)),
                NodeKind::Redirect { op, target, fd, .. } => {
                    let target = self.word(target, literals);
                    match op.as_str() {
                        "<<<" => input = Some(target),
                        "<" => self.touch(Access::Read, &target, None),
                        ">" | ">>" | ">|" | "&>" | "&>>" => {
                            outputs.extend(self.path(&target).map(|path| (path, *fd, !op.ends_with(">>"))))
                        }
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        let mut output = body(self, input);
        for (path, fd, replaces) in outputs {
            self.effects.overwrites.extend(replaces.then_some(self.effects.changes.len()));
            let text = if fd == 2 { None } else { output.take() };
            self.effects.write(path, text.unwrap_or_default(), String::new());
        }
        output
    }

    fn word(&mut self, word: &Node, literals: &Literals) -> String {
        let NodeKind::Word { parts, .. } = &word.kind else { return String::new() };
        let mut word = Unquoted::default();
        for part in parts {
            match &part.kind {
                NodeKind::WordLiteral { value } => word.push_source(&literals.restore(value)),
                NodeKind::AnsiCQuote { decoded: text, .. }
                | NodeKind::LocaleString { inner: text, .. }
                | NodeKind::BraceExpansion { content: text } => word.text.push_str(&literals.restore(text)),
                NodeKind::ParamExpansion { param, op: None, .. } => {
                    let value = match param.as_str() {
                        "PWD" => self.cwd.clone(),
                        "HOME" => Some("~".to_owned()),
                        _ if self.copied > MAX_COPIED_BYTES => None,
                        _ => self.variables.get(param).cloned().and_then(|value| self.copy(&value)),
                    };
                    word.text.push_str(&value.unwrap_or_else(|| format!("${param}")));
                }
                NodeKind::CommandSubstitution { command, .. } => {
                    let output = self.subshell(|shell| shell.node(command, None, literals));
                    word.text.push_str(output.as_deref().map_or("$?", |text| text.trim_end_matches('\n')));
                }
                NodeKind::ProcessSubstitution { command, .. } => {
                    self.subshell(|shell| shell.node(command, None, literals));
                    word.text.push_str("$?");
                }
                _ => word.text.push_str("$?"),
            }
        }
        word.text
    }

    fn run(&mut self, words: &[String], input: Stream) -> Stream {
        if words.is_empty() {
            return None;
        }
        let mut call = Invocation::new(words);
        if call.program == "yarn" && call.operands.is_empty() && !call.is_inquiry() {
            call.operands.push("install".to_owned());
        }
        let messages = self.effects.commit_messages.len();
        let folder = self.folder_of(&call);
        let output = if call.is_inquiry() && call.program != "echo" { None } else { self.act(&call, words, &input) };
        let index = self.effects.runs.len();
        let is_env = listed("env cross-env sudo", &call.program);
        self.effects.runs.push(Run {
            folder,
            variables: self.environment.clone(),
            changes_so_far: self.effects.changes.len(),
            message: (self.effects.commit_messages.len() > messages).then_some(messages),
            ..Run::new(call, words, self.launchers.clone())
        });
        if self.launchers.len() >= MAX_LAUNCHER_DEPTH {
            return output;
        }
        let Some(inner) = wrappers::inner(words) else { return output };
        self.launchers.push(index);
        let output = match inner {
            Inner::Words(inner) => {
                if is_env {
                    self.set_variables(&words[..words.len() - inner.len()]);
                }
                self.run(inner, input)
            }
            Inner::Script(script) => self.child_script(Some(script)),
            Inner::Stdin => self.child_script(input),
        };
        self.launchers.pop();
        output
    }

    fn set_variables(&mut self, words: &[String]) {
        let room = MAX_VARIABLES - self.environment.len();
        let settings = words.iter().filter(|word| word.contains('=') && word.len() <= MAX_PATH_BYTES);
        self.environment.extend(settings.take(room).cloned());
    }

    /// Where a command works: in the current folder, or the one that it is told to.
    fn folder_of(&self, call: &Invocation) -> Option<String> {
        let is_told = listed("git make npm pnpm yarn bun uv poetry go", &call.program);
        let told =
            call.flags.iter().filter(|flag| is_told && listed("-C --dir --prefix --cwd --directory", &flag.name));
        self.path(told.filter_map(|flag| flag.value.as_deref()).next().unwrap_or("."))
    }

    fn child_script(&mut self, script: Stream) -> Stream {
        // A function's body refers to the literals of the script that defined it.
        let functions = std::mem::take(&mut self.functions);
        self.subshell(|shell| shell.script(&script.unwrap_or_default()));
        self.functions = functions;
        None
    }

    /// Notes what one program does to files, to the folder and to the repository, and returns what it prints.
    fn act(&mut self, call: &Invocation, words: &[String], input: &Stream) -> Stream {
        let added = if call.program == "tee" { input.as_deref() } else { None };
        self.subshell(|shell| {
            if call.program == "git" {
                call.values("-C").for_each(|folder| shell.change_folder(folder));
            }
            for (access, path) in files::touched(call, words) {
                let at = shell.effects.changes.len();
                shell.touch(access, &path, added);
                if added.is_some() && !call.has("-a") && !call.has("--append") {
                    shell.effects.overwrites.extend(at..shell.effects.changes.len());
                }
            }
        });
        match (call.program.as_str(), call.subcommand()) {
            ("cd", Some("-")) | ("popd", _) => std::mem::swap(&mut self.cwd, &mut self.previous),
            ("cd" | "pushd", folder) => self.change_folder(folder.unwrap_or("~")),
            ("echo", _) => {
                let options = words[1..].iter().take_while(|word| matches!(word.as_str(), "-e" | "-n")).count();
                let text = words[1 + options..].join(" ") + "\n";
                return Some(if call.has("-e") { text.replace("\\n", "\n") } else { text });
            }
            ("printf", _) => return Some(words[1..].join(" ").replace("\\n", "\n")),
            ("cat", None | Some("-")) | ("tee", _) => return self.copy(input.as_deref()?),
            ("set", _) => {
                self.strictness.stops_at_failure |= call.has("-e");
                self.strictness.fails_with_pipe |= call.has("-o") && words.iter().any(|word| word == "pipefail");
            }
            ("pwd", _) => return self.cwd.clone(),
            ("git", Some("rev-parse")) if call.has("--show-toplevel") => return Some(self.root.clone()),
            ("git", Some("commit")) => self.commit(call, input),
            ("apply_patch" | "applypatch", patch) => {
                for action in from_patch(patch.or(input.as_deref())?) {
                    match action {
                        Action::Edit { path, added, removed } => self.effects.write(self.path(&path)?, added, removed),
                        Action::Delete { path } => self.touch(Access::Remove, &path, None),
                        Action::Shell { .. } | Action::Read { .. } => {}
                    }
                }
            }
            _ => {}
        }
        None
    }

    fn commit(&mut self, call: &Invocation, input: &Stream) {
        let from_file = match call.values("--file").next() {
            Some("-" | "/dev/stdin") => input.as_deref(),
            Some(file) => self.path(file).and_then(|path| self.effects.text_written_to(&path)),
            None => None,
        };
        let paragraphs = call.values("--message").chain(from_file).chain(call.values("--trailer"));
        let message = paragraphs.map(str::trim).collect::<Vec<_>>().join("\n\n");
        let message = self.copy(&message).filter(|message| !message.is_empty());
        self.effects.commit_messages.extend(message);
    }

    fn change_folder(&mut self, folder: &str) {
        let target = self.absolute(folder).filter(|target| target.len() <= MAX_PATH_BYTES);
        self.previous = std::mem::replace(&mut self.cwd, target);
    }

    fn absolute(&self, path: &str) -> Option<String> {
        if path.is_empty() || path.starts_with('$') || path.len() > MAX_PATH_BYTES {
            return None;
        }
        Some(resolve(if is_absolute(path) { &self.root } else { self.cwd.as_ref()? }, path))
    }

    fn path(&self, word: &str) -> Option<String> {
        let path = self.absolute(word).filter(|path| !path.starts_with("/dev/") && word != "-" && word != "{}")?;
        Some(Place { root: &self.root, cwd: &self.root }.relative(&path))
    }

    fn touch(&mut self, access: Access, word: &str, added: Option<&str>) {
        let Some(path) = self.path(word) else { return };
        match access {
            Access::Read => self.effects.read.push(path),
            Access::Remove => self.effects.remove(path),
            Access::Revert => self.effects.changes.push(Change::Revert { path }),
            Access::Write => {
                let added = added.and_then(|text| self.copy(text)).unwrap_or_default();
                self.effects.write(path, added, String::new());
            }
        }
    }

    fn copy(&mut self, text: &str) -> Stream {
        self.copied = self.copied.saturating_add(text.len());
        (self.copied <= MAX_COPIED_BYTES).then(|| text.to_owned())
    }
}
