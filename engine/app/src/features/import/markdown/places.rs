//! The Markdown files that clients load by themselves.

use anyhow::Result;
use sayonce_memory::Scope;

use crate::agents::clients::{claude_code, codex, gemini};
use crate::agents::machine::Folder;
use crate::context::app::App;
use crate::features::import::formats::client_folder;
use crate::system::paths::{is_within, join, name, parent};

/// The names of instruction files, with the clients that load them.
const INSTRUCTIONS: &[(&str, &str)] = &[
    ("CLAUDE.md", "claude-code"),
    ("CLAUDE.local.md", "claude-code"),
    ("AGENTS.md", "claude-code codex cursor"),
    ("GEMINI.md", "gemini"),
    (".cursorrules", "cursor"),
    (".windsurfrules", "windsurf"),
    (".github/copilot-instructions.md", "copilot"),
];
/// What a client loads in every project, from its own folder.
const FOR_THE_USER: &[(Folder, &str, &str)] = &[
    (claude_code::CLIENT.folder, "CLAUDE.md", "claude-code"),
    (claude_code::CLIENT.folder, "rules", "claude-code"),
    (codex::CLIENT.folder, "AGENTS.md", "codex"),
    (gemini::CLIENT.folder, "GEMINI.md", "gemini"),
];
const RULE_FOLDERS: &[(&str, &str)] =
    &[(".claude/rules", "claude-code"), (".cursor/rules", "cursor"), (".github/instructions", "copilot")];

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

/// Claude Code files its own memory under the main checkout's path, with a dash for each other character.
fn own_memory(app: &App) -> Vec<String> {
    let projects = join(&client_folder(app, claude_code::CLIENT.folder), "projects");
    let checkout = &app.project.checkout;
    let folder = |root: &str| format!("{projects}/{}/memory", root.replace(|c: char| !c.is_ascii_alphanumeric(), "-"));
    let mut folders = vec![folder(&checkout.location(app.host())), folder(&checkout.root)];
    folders.dedup();
    folders
}

pub fn usual_places(app: &App) -> Result<Vec<String>> {
    let in_project = INSTRUCTIONS.iter().chain(RULE_FOLDERS).map(|(name, _)| *name).chain([".claude/CLAUDE.md"]);
    let mut places: Vec<_> = in_project.map(|name| join(&app.project.checkout.root, name)).collect();
    places.extend(own_memory(app));
    for (folder, name, _) in FOR_THE_USER {
        places.push(join(&client_folder(app, *folder), name));
    }
    Ok(places)
}

pub fn role_of(app: &App, file: &str) -> Role {
    for (folder, name, clients) in FOR_THE_USER {
        if is_within(file, &join(&client_folder(app, *folder), name)) {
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
        is_foreign: is_within(file, &join(&client_folder(app, claude_code::CLIENT.folder), "projects")),
    }
}
