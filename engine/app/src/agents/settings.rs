//! The clients that setup knows.
//!
//! Invariant: this file is data. A new client is a row here and a folder in `tests/fixtures/settings`.

use super::machine::{Folder, Place};

#[derive(Debug)]
pub struct Client {
    /// As typed after `setup`, and as given to `hook --client`.
    pub name: &'static str,
    pub title: &'static str,
    /// The client is installed if this folder exists, or `program` is on the PATH.
    pub folder: Folder,
    pub program: &'static str,
    pub hooks: Option<Hooks>,
    pub server: Server,
    pub allowance: Option<Allowance>,
    /// What is left for the user to do after a change.
    pub next_step: Option<&'static str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// Edited like `Jsonc`, but the client itself accepts no comment or trailing comma.
    Json,
    Jsonc,
    Toml,
}

/// Where one kind of setting is kept in each scope.
#[derive(Debug)]
pub struct Files {
    pub user: Place,
    pub project: Option<Place>,
    pub syntax: Syntax,
}

#[derive(Debug)]
pub struct Hooks {
    pub files: Files,
    pub layout: Layout,
    /// How many units of the `timeout` field make a second.
    pub ticks_per_second: u32,
    pub events: &'static [Event],
    /// A setting in the hooks' file, and the value with which it turns every hook off.
    pub off_switch: Option<(&'static [&'static str], bool)>,
    /// Whether hooks stay idle until the server's file records the user's trust in each.
    pub needs_trust: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// Each event lists groups, and each group has a matcher and a list of handlers.
    Grouped,
    /// Each event lists handlers, each with its own matcher, and the file states its version.
    Flat,
}

#[derive(Debug)]
pub struct Event {
    pub name: &'static str,
    /// The tools that it is wanted for.
    pub matcher: Option<&'static str>,
    pub seconds: u32,
}

#[derive(Debug)]
pub struct Server {
    pub files: Files,
    /// The key of the map of servers.
    pub key: &'static str,
    /// The entry's `type`, where the client wants one.
    pub transport: Option<&'static str>,
    /// Whether `command` is one list of words, rather than a program beside `args`.
    pub command_is_list: bool,
    pub environment_key: &'static str,
    /// `None` if the server is left to inherit the client's variables.
    pub passing: Option<Passing>,
}

/// How a client that withholds its variables from a server is told to pass one on. The value is never written.
#[derive(Debug, Clone, Copy)]
pub enum Passing {
    /// Its name goes in the list with this key.
    Listed(&'static str),
    /// It is set to `$NAME`, which the client expands.
    Expanded,
}

/// How a client is told to call the memory tools without asking each time.
#[derive(Debug)]
pub enum Allowance {
    /// A rule in a list in the hooks' file.
    Rule { list: &'static [&'static str], rule: &'static str },
    /// A field of the server's entry: the text given, or else `true`.
    ServerField { key: &'static str, text: Option<&'static str> },
}

const fn on(name: &'static str, seconds: u32) -> Event {
    Event { name, matcher: None, seconds }
}

const fn on_tools(name: &'static str, matcher: &'static str) -> Event {
    Event { name, matcher: Some(matcher), seconds: 5 }
}

const fn files(folder: Folder, user: &'static str, project: &'static str, syntax: Syntax) -> Files {
    Files { user: Place::In(folder, user), project: Some(Place::In(Folder::Project, project)), syntax }
}

const fn server(files: Files, key: &'static str, transport: Option<&'static str>) -> Server {
    Server { files, key, transport, command_is_list: false, environment_key: "env", passing: None }
}

const fn without_hooks(
    name: &'static str,
    title: &'static str,
    folder: Folder,
    program: &'static str,
    server: Server,
) -> Client {
    Client { name, title, folder, program, hooks: None, server, allowance: None, next_step: None }
}

pub const CLAUDE_CODE: Client = Client {
    name: "claude-code",
    title: "Claude Code",
    folder: Folder::Claude,
    program: "claude",
    hooks: Some(Hooks {
        // Registrations hold this machine's paths, so a project's go in the files that are not committed.
        files: files(Folder::Claude, "settings.json", ".claude/settings.local.json", Syntax::Json),
        layout: Layout::Grouped,
        ticks_per_second: 1,
        events: &[
            on("SessionStart", 10),
            on("SubagentStart", 5),
            on("UserPromptSubmit", 5),
            on_tools("PreToolUse", "Bash|PowerShell|Write|Edit|MultiEdit|NotebookEdit"),
            on_tools("PostToolUse", "Bash|PowerShell|Write|Edit|MultiEdit|NotebookEdit|Read"),
            on_tools("PostToolUseFailure", "Bash|PowerShell"),
            on("Stop", 10),
            on("SessionEnd", 5),
        ],
        off_switch: Some((&["disableAllHooks"], true)),
        needs_trust: false,
    }),
    server: server(
        Files {
            user: Place::In(Folder::ClaudeState, ".claude.json"),
            project: Some(Place::PerProject(Folder::ClaudeState, ".claude.json")),
            syntax: Syntax::Json,
        },
        "mcpServers",
        Some("stdio"),
    ),
    allowance: Some(Allowance::Rule { list: &["permissions", "allow"], rule: "mcp__sayonce" }),
    next_step: None,
};

const CODEX: Client = Client {
    name: "codex",
    title: "Codex",
    folder: Folder::Codex,
    program: "codex",
    hooks: Some(Hooks {
        files: files(Folder::Codex, "hooks.json", ".codex/hooks.json", Syntax::Json),
        layout: Layout::Grouped,
        ticks_per_second: 1,
        events: &[
            on("SessionStart", 10),
            on("SubagentStart", 5),
            on("UserPromptSubmit", 5),
            on_tools("PreToolUse", "Bash|apply_patch"),
            on_tools("PostToolUse", "Bash|apply_patch"),
            on("Stop", 10),
            // Codex allows this event no longer.
            on("SessionEnd", 3),
        ],
        off_switch: None,
        needs_trust: true,
    }),
    server: Server {
        passing: Some(Passing::Listed("env_vars")),
        ..server(files(Folder::Codex, "config.toml", ".codex/config.toml", Syntax::Toml), "mcp_servers", None)
    },
    allowance: Some(Allowance::ServerField { key: "default_tools_approval_mode", text: Some("approve") }),
    next_step: Some("Start `codex` and approve the sayonce hooks when it asks; until then it skips them silently."),
};

const GEMINI_FILES: Files = files(Folder::Gemini, "settings.json", ".gemini/settings.json", Syntax::Jsonc);

const GEMINI: Client = Client {
    name: "gemini",
    title: "Gemini CLI",
    folder: Folder::Gemini,
    program: "gemini",
    hooks: Some(Hooks {
        files: GEMINI_FILES,
        layout: Layout::Grouped,
        ticks_per_second: 1000,
        events: &[
            on("SessionStart", 10),
            on("BeforeAgent", 5),
            on_tools("BeforeTool", "^(run_shell_command|write_file|replace)$"),
            on_tools("AfterTool", "^(run_shell_command|write_file|replace|read_file)$"),
            on("AfterAgent", 10),
            on("SessionEnd", 5),
        ],
        off_switch: Some((&["hooksConfig", "enabled"], false)),
        needs_trust: false,
    }),
    server: Server { passing: Some(Passing::Expanded), ..server(GEMINI_FILES, "mcpServers", None) },
    allowance: Some(Allowance::ServerField { key: "trust", text: None }),
    next_step: None,
};

const CURSOR: Client = Client {
    name: "cursor",
    title: "Cursor",
    folder: Folder::Cursor,
    program: "cursor",
    hooks: Some(Hooks {
        files: files(Folder::Cursor, "hooks.json", ".cursor/hooks.json", Syntax::Jsonc),
        layout: Layout::Flat,
        ticks_per_second: 1,
        events: &[
            on("sessionStart", 10),
            on("beforeSubmitPrompt", 5),
            on_tools("preToolUse", "Shell|Write|Delete"),
            on_tools("postToolUse", "Shell|Write|Delete|Read"),
            on_tools("postToolUseFailure", "Shell"),
            on("stop", 10),
        ],
        off_switch: None,
        needs_trust: false,
    }),
    server: server(files(Folder::Cursor, "mcp.json", ".cursor/mcp.json", Syntax::Jsonc), "mcpServers", Some("stdio")),
    allowance: None,
    next_step: None,
};

const WINDSURF: Client = without_hooks(
    "windsurf",
    "Windsurf",
    Folder::Windsurf,
    "windsurf",
    server(
        Files { user: Place::In(Folder::Windsurf, "mcp_config.json"), project: None, syntax: Syntax::Jsonc },
        "mcpServers",
        None,
    ),
);

const ZED: Client = without_hooks(
    "zed",
    "Zed",
    Folder::Zed,
    // `zed` on the PATH is as often the ZFS event daemon.
    "zeditor",
    server(files(Folder::Zed, "settings.json", ".zed/settings.json", Syntax::Jsonc), "context_servers", None),
);

const VS_CODE: Client = without_hooks(
    "vscode",
    "VS Code",
    Folder::VsCode,
    "code",
    server(files(Folder::VsCode, "mcp.json", ".vscode/mcp.json", Syntax::Jsonc), "servers", Some("stdio")),
);

const OPENCODE: Client = without_hooks(
    "opencode",
    "OpenCode",
    Folder::OpenCode,
    "opencode",
    Server {
        files: Files {
            user: Place::Either(Folder::OpenCode, "opencode.json", "opencode.jsonc"),
            project: Some(Place::Either(Folder::Project, "opencode.json", "opencode.jsonc")),
            syntax: Syntax::Jsonc,
        },
        key: "mcp",
        transport: Some("local"),
        command_is_list: true,
        environment_key: "environment",
        passing: None,
    },
);

/// Continue loads every file in `mcpServers`, so the user's YAML needs no edit.
const CONTINUE: Client = without_hooks(
    "continue",
    "Continue",
    Folder::Continue,
    "cn",
    server(
        files(Folder::Continue, "mcpServers/sayonce.json", ".continue/mcpServers/sayonce.json", Syntax::Jsonc),
        "mcpServers",
        None,
    ),
);

pub const ALL: [&Client; 9] = [&CLAUDE_CODE, &CODEX, &GEMINI, &CURSOR, &WINDSURF, &ZED, &VS_CODE, &OPENCODE, &CONTINUE];
