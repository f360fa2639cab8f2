//! The Markdown files that clients load by themselves.

use anyhow::Result;
use sayonce_memory::Scope;

use crate::agents::clients::{claude_code, codex, gemini};
use crate::agents::machine::Folder;
use crate::context::app::App;
use crate::features::import::formats::on_machine;
use crate::features::import::sources::markdown_in;
use crate::system::paths::{is_within, join, name, parent};

pub const AGENTS_FILE: &str = "AGENTS.md";
pub const AGENTS_CLIENTS: &str = "claude-code codex cursor copilot vscode opencode qwen pi";
/// The names of instruction files, with the clients that load them.
const INSTRUCTIONS: &[(&str, &str)] = &[
    ("CLAUDE.md", "claude-code"),
    ("CLAUDE.local.md", "claude-code"),
    (AGENTS_FILE, AGENTS_CLIENTS),
    ("GEMINI.md", "gemini"),
    ("QWEN.md", "qwen"),
    (".cursorrules", "cursor"),
    (".windsurfrules", "windsurf"),
    (".github/copilot-instructions.md", "copilot vscode"),
];
/// What a client loads in every project, from its own folder.
const FOR_THE_USER: &[(Folder, &str, &str)] = &[
    (claude_code::CLIENT.folder, "CLAUDE.md", "claude-code"),
    (claude_code::CLIENT.folder, "rules", "claude-code"),
    (codex::CLIENT.folder, "AGENTS.md", "codex"),
    (gemini::CLIENT.folder, "GEMINI.md", "gemini"),
];
const RULE_FOLDERS: &[(&str, &str)] =
    &[(".claude/rules", "claude-code"), (".cursor/rules", "cursor"), (".github/instructions", "copilot vscode")];

/// What a file is to the clients.
#[derive(Default)]
pub struct Role {
    pub scope: Scope,
    pub loaded_by: Option<&'static str>,
    /// It was written to tell an agent how to work.
    pub instructs: bool,
    /// The subfolder of the project that it applies to.
    pub folder: Option<String>,
    /// It is Claude Code's own memory of another project.
    pub is_foreign: bool,
}

impl Role {
    /// Whether its memories follow later edits to it.
    pub fn is_followed(&self) -> bool {
        self.instructs && self.loaded_by.is_some()
    }

    /// What several files say goes under the first of them in this order, whose name then tells whether Claude Code
    /// loads it.
    pub fn precedence(&self) -> u8 {
        match self.loaded_by {
            Some("claude-code") => 0,
            Some(AGENTS_CLIENTS) => 1,
            _ => 2,
        }
    }
}

pub fn rule_folders() -> impl Iterator<Item = &'static str> {
    RULE_FOLDERS.iter().map(|(name, _)| *name)
}

fn in_project(app: &App) -> Vec<String> {
    let names = INSTRUCTIONS.iter().chain(RULE_FOLDERS).map(|(name, _)| *name).chain([".claude/CLAUDE.md"]);
    names.map(|name| join(&app.project.checkout.root, name)).collect()
}

/// The instruction files that this project has.
pub fn instruction_files(app: &App) -> Result<Vec<String>> {
    let mut files = Vec::new();
    for place in in_project(app) {
        match app.host().metadata(&place) {
            Some(found) if found.is_folder => files.extend(markdown_in(app.host(), &place)?),
            Some(found) if found.size > 0 => files.push(place),
            _ => {}
        }
    }
    Ok(files)
}

/// Claude Code files its own memory under the main checkout's path, with a dash for each other character.
fn own_memory(app: &App) -> Vec<String> {
    let projects = join(&on_machine(app, claude_code::CLIENT.folder), "projects");
    let checkout = &app.project.checkout;
    let folder = |root: &str| format!("{projects}/{}/memory", root.replace(|c: char| !c.is_ascii_alphanumeric(), "-"));
    let mut folders = vec![folder(&checkout.location(app.host())), folder(&checkout.root)];
    folders.dedup();
    folders
}

pub fn usual_places(app: &App) -> Result<Vec<String>> {
    let mut places = in_project(app);
    places.extend(own_memory(app));
    for (folder, name, _) in FOR_THE_USER {
        places.push(join(&on_machine(app, *folder), name));
    }
    Ok(places)
}

pub fn role_of(app: &App, file: &str) -> Role {
    for (folder, name, clients) in FOR_THE_USER {
        if is_within(file, &join(&on_machine(app, *folder), name)) {
            return Role { scope: Scope::User, loaded_by: Some(clients), instructs: true, ..Role::default() };
        }
    }
    if own_memory(app).iter().any(|folder| is_within(file, folder)) {
        return Role { loaded_by: Some("claude-code"), ..Role::default() };
    }
    let root = &app.project.checkout.root;
    let folder = parent(file).unwrap_or_default();
    let by_folder = RULE_FOLDERS.iter().find(|(rules, _)| file.replace('\\', "/").contains(&format!("/{rules}/")));
    let by_name = INSTRUCTIONS.iter().find(|(known, _)| name(known).eq_ignore_ascii_case(name(file)));
    let clients = by_folder.or(by_name).map(|(_, clients)| *clients);
    let is_loaded = is_within(file, root) || is_within(root, folder);
    let subfolder = app.file_name(folder);
    let is_in_subfolder = is_within(folder, root) && !subfolder.starts_with('.');
    let governs_subfolder = is_in_subfolder && by_folder.is_none() && by_name.is_some();
    Role {
        scope: Scope::Project,
        loaded_by: if is_loaded { clients } else { None },
        instructs: clients.is_some(),
        folder: governs_subfolder.then_some(subfolder),
        is_foreign: is_within(file, &join(&on_machine(app, claude_code::CLIENT.folder), "projects")),
    }
}
