//! What sayonce knows about a client. The values are in `clients`.

use serde_json::{Value, json};

use super::dialect::{Dialect, Moment};
use super::machine::{Folder, Machine, Place, on_path, project_root};
use super::tools::Tool;
use super::transcript::Transcripts;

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
    /// The command that takes up a session again, when its id is added.
    pub resume: Option<&'static str>,
    /// How it talks to `sayonce hook`, if it does.
    pub dialect: Option<Dialect>,
    /// Its names for the tools that sayonce follows.
    pub tools: &'static [(&'static str, Tool)],
    pub transcripts: Option<Transcripts>,
    /// How it is known to work, for the manual's table.
    #[cfg_attr(not(test), expect(dead_code))]
    pub tested: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// Edited like `Jsonc`, but the client itself accepts no comment or trailing comma.
    Json,
    Jsonc,
    Toml,
    /// A plugin that is all ours.
    Script,
}

/// Where one kind of setting is kept in each scope.
pub struct Files {
    pub user: Place,
    pub project: Option<Place>,
    pub syntax: Syntax,
}

pub struct Hooks {
    pub files: Files,
    /// A committed file of the project's that may hold hooks too. Setup never writes it.
    pub shared_file: Option<&'static str>,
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
    /// The same, and each handler states its type.
    Typed,
    /// A plugin with this source passes the events on.
    Script(&'static str),
}

pub struct Event {
    pub name: &'static str,
    pub moment: Moment,
    /// The tools that it is wanted for.
    pub matcher: Option<&'static str>,
    pub seconds: u32,
}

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
    /// An object of further fields, which are set unless the user has.
    pub defaults: fn() -> Value,
    /// What the client replaces with the open folder, if it starts the server elsewhere and offers no roots.
    pub open_folder: Option<&'static str>,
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
pub enum Allowance {
    /// A rule in a list in the hooks' file.
    Rule { list: &'static [&'static str], rule: &'static str },
    /// A field of the server's entry: the text given, or else `true`.
    ServerField { key: &'static str, text: Option<&'static str> },
    /// The client has no such setting, so the hook before calls lets them through. It is given [`ALLOW_VARIABLE`].
    /// The client puts one of these before a tool's name.
    ByHook { prefixes: &'static [&'static str] },
    /// The client does not ask.
    Needless,
}

pub const ALLOW_VARIABLE: &str = "SAYONCE_ALLOW_TOOLS";

pub const fn on(name: &'static str, moment: Moment, seconds: u32) -> Event {
    Event { name, moment, matcher: None, seconds }
}

pub const fn on_tools(name: &'static str, moment: Moment, matcher: &'static str) -> Event {
    Event { name, moment, matcher: Some(matcher), seconds: 5 }
}

pub const fn files(folder: Folder, user: &'static str, project: &'static str, syntax: Syntax) -> Files {
    Files { user: Place::In(folder, user), project: Some(Place::In(project_root, project)), syntax }
}

pub const fn server(files: Files, key: &'static str, transport: Option<&'static str>) -> Server {
    Server {
        files,
        key,
        transport,
        command_is_list: false,
        environment_key: "env",
        passing: None,
        defaults: || json!({}),
        open_folder: None,
    }
}

impl Hooks {
    /// The plugin sends these events, in Claude Code's form.
    pub const fn by_plugin(files: Files, source: &'static str) -> Self {
        const EVENTS: &[Event] = &[
            on("SessionStart", Moment::SessionStart, 10),
            on("UserPromptSubmit", Moment::Prompt, 5),
            on("PreToolUse", Moment::BeforeTool, 5),
            on("PostToolUse", Moment::AfterTool, 5),
            on("PreCompact", Moment::Compaction, 5),
            on("Stop", Moment::Stop, 10),
        ];
        let layout = Layout::Script(source);
        Self {
            files,
            shared_file: None,
            layout,
            ticks_per_second: 1,
            events: EVENTS,
            off_switch: None,
            needs_trust: false,
        }
    }
}

impl Client {
    /// A client that only starts the MCP server. The others add to this.
    pub const fn serving(
        name: &'static str,
        title: &'static str,
        folder: Folder,
        program: &'static str,
        server: Server,
    ) -> Self {
        Self {
            name,
            title,
            folder,
            program,
            hooks: None,
            server,
            allowance: None,
            next_step: None,
            resume: None,
            dialect: None,
            tools: &[],
            transcripts: None,
            tested: "settings only",
        }
    }

    pub fn is_installed(&self, machine: Machine) -> bool {
        machine.exists(&(self.folder)(machine)) || !on_path(machine.host, self.program).is_empty()
    }
}
