//! The commands that setup registers, and how it knows them again.
//!
//! Invariant: a command is taken for ours only if it does nothing but start sayonce. A user's wrapper or pipeline
//! around sayonce is the user's, and is never changed or removed.

use std::collections::BTreeSet;

use super::shell;
use crate::agents::client::Server;
use crate::system::paths;

/// The words that start sayonce: an executable, or Node and a script.
pub type Program = Vec<String>;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Command {
    pub program: Program,
    /// The store, where it is not the default one.
    pub home: Option<String>,
}

impl Command {
    pub fn hook_line(&self, client: &str) -> String {
        shell::join(&self.hook_words(client))
    }

    pub fn hook_words(&self, client: &str) -> Vec<String> {
        self.words(&["hook", "--client", client])
    }

    pub fn server_words(&self, server: &Server) -> Vec<String> {
        match server.open_folder {
            Some(folder) => self.words(&["mcp", "--folder", folder]),
            None => self.words(&["mcp"]),
        }
    }

    fn words(&self, arguments: &[&str]) -> Vec<String> {
        let home = self.home.iter().flat_map(|home| ["--home", home]);
        self.program.iter().cloned().chain(arguments.iter().copied().chain(home).map(String::from)).collect()
    }

    /// Reads back `words`, if they run `subcommand` with no flags but those that setup writes.
    pub fn from_words(words: &[String], subcommand: &str) -> Option<Self> {
        let (program, rest) = words.split_at(words.iter().position(|word| word == subcommand)?);
        let mut command = Self { program: program.into(), home: None };
        for pair in rest[1..].chunks(2) {
            match pair {
                [flag, home] if flag == "--home" => command.home = Some(home.clone()),
                [flag, _] if flag == "--client" || flag == "--folder" => {}
                _ => return None,
            }
        }
        (!program.is_empty()).then_some(command)
    }

    /// Reads back a hook of ours. `known` holds the programs that setup has registered, whatever their names.
    pub fn from_hook_line(line: &str, known: &BTreeSet<Program>) -> Option<Self> {
        let command = Self::from_words(&shlex::split(line)?, "hook")?;
        let is_sayonce = |path: &str| paths::name(path).split('.').next() == Some("sayonce");
        let ours = match command.program.as_slice() {
            [executable] => is_sayonce(executable),
            [node, script] if paths::name(node).starts_with("node") => is_sayonce(script) || is_runtime_copy(script),
            _ => false,
        };
        (ours || known.contains(&command.program)).then_some(command)
    }
}

fn is_runtime_copy(script: &str) -> bool {
    let folders: Vec<&str> = script.rsplit('/').skip(1).take(3).collect();
    matches!(folders[..], [_version, "runtime", store] if store.contains("sayonce"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_start_of_sayonce_is_ours() {
        let known = BTreeSet::from([vec!["/opt/renamed".to_owned()]]);
        for (line, ours) in [
            ("sayonce hook", true),
            (r#"C:/"a b"/sayonce.exe hook --client codex --home C:/store"#, true),
            ("/usr/bin/node /home/a/.sayonce/runtime/0.0.1/main.js hook --client gemini", true),
            ("/opt/renamed hook --client codex", true),
            ("/opt/other hook --client codex", false),
            ("/home/sayonce/bin/lint hook", false),
            ("sayonce-audit hook", false),
            ("echo sayonce hook", false),
            ("sayonce hook | tee hooks.log", false),
            ("sayonce export", false),
            ("hook", false),
        ] {
            assert_eq!(Command::from_hook_line(line, &known).is_some(), ours, "{line}");
        }
    }
}
