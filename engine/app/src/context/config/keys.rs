//! Every setting.
//!
//! Invariant: this file is data. A new setting is a constant here, listed in `ALL`.

pub struct Key {
    /// `table.name`, as in the file and on the command line.
    pub name: &'static str,
    pub shape: Shape,
    pub default: &'static str,
    pub help: &'static str,
}

pub enum Shape {
    Flag,
    Number(u32, u32),
    Choice(&'static [&'static str]),
    Text,
    /// An HTTP address, or nothing.
    Url,
    /// The name of an environment variable that holds a secret.
    Variable,
}

const fn flag(name: &'static str, help: &'static str) -> Key {
    Key { name, shape: Shape::Flag, default: "true", help }
}

const fn number(name: &'static str, default: &'static str, max: u32, help: &'static str) -> Key {
    Key { name, shape: Shape::Number(0, max), default, help }
}

const fn text(name: &'static str, shape: Shape, default: &'static str, help: &'static str) -> Key {
    Key { name, shape, default, help }
}

/// Clients cut what a hook injects at about 10,000 bytes.
const MAX_INJECTED_BYTES: u32 = 9500;

pub const START_BYTES: Key =
    number("inject.start_bytes", "4000", MAX_INJECTED_BYTES, "The most that is injected when a session starts");
pub const PROMPT_BYTES: Key =
    number("inject.prompt_bytes", "1500", MAX_INJECTED_BYTES, "The most that is injected for a prompt, file or error");
pub const PROMPT_MEMORIES: Key = number("inject.prompt_memories", "3", 50, "The most memories injected for one prompt");
pub const CAPTURE: Key = flag("capture.enabled", "Learn from sessions at all");
pub const CAPTURE_CORRECTIONS: Key = flag("capture.corrections", "Keep your corrections and standing preferences");
pub const CAPTURE_EPISODES: Key = flag("capture.episodes", "Keep a summary of each piece of work");
pub const CAPTURE_FIXES: Key = flag("capture.fixes", "Keep what cured an error");
pub const CAPTURE_FILES: Key = flag("capture.files", "Keep a note of each file's latest change");
pub const CAPTURE_HISTORY: Key =
    flag("capture.history", "Keep each turn: what you asked, and what the agent concluded");
pub const HISTORY_DAYS: Key = number("history.days", "0", 36_500, "How long turns are kept; 0 sets no limit");
pub const HISTORY_MEGABYTES: Key = text(
    "history.megabytes",
    Shape::Number(1, 100_000),
    "500",
    "The most that a project's turns take; the oldest go first",
);
pub const ASK: Key = flag("capture.ask", "Ask the agent to put what seems lasting into one sentence");
pub const GUARD: Key = flag("guard.enabled", "Stop tool calls that break a rule");
pub const VECTOR_SEARCH: Key = Key {
    name: "search.vectors",
    shape: Shape::Choice(&["auto", "flat", "hnsw"]),
    default: "auto",
    help: "How the MCP server searches vectors; `index` builds graphs for `hnsw`, and `index --graphs` for `auto`",
};
pub const SYNC_PROJECT: Key = flag("sync.project", "Sync a project's memory; set it with --project to leave one out");
pub const SYNC_USER: Key = flag("sync.user", "Sync the memories that apply in every project");
pub const SYNC_AUTOMATIC: Key = Key {
    default: "false",
    ..flag("sync.automatic", "Sync in the background around sessions, once a remote is named")
};
pub const TEAM_TRUSTED: Key =
    Key { default: "false", ..flag("team.trusted", "Accept the repository's shared memories without being asked") };
pub const MODEL: Key = text("model.name", Shape::Text, "none", "The model for recall by meaning; see `sayonce model`");
pub const MODEL_URL: Key = text("model.url", Shape::Url, "", "The OpenAI-compatible endpoint that serves it, if any");
pub const MODEL_KEY: Key =
    text("model.key_variable", Shape::Variable, "SAYONCE_MODEL_KEY", "The variable that holds that endpoint's key");
pub const MODEL_WAIT: Key =
    number("model.hook_wait_ms", "500", 3000, "How long a hook waits for it; 0 never sends it a prompt");
pub const SUMMARY: Key = text(
    "summary.backend",
    Shape::Choice(&["none", "anthropic", "openai", "command"]),
    "none",
    "What writes summaries; sessions are sent to it",
);
pub const SUMMARY_MODEL: Key = text("summary.model", Shape::Text, "", "The model's name, for anthropic and openai");
pub const SUMMARY_URL: Key = text("summary.url", Shape::Url, "", "The endpoint; anthropic needs none");
pub const SUMMARY_KEY: Key =
    text("summary.key_variable", Shape::Variable, "SAYONCE_SUMMARY_KEY", "The variable that holds its key");
pub const SUMMARY_COMMAND: Key =
    text("summary.command", Shape::Text, "", "A command that reads a prompt and prints the reply");
pub const SUMMARY_AUTOMATIC: Key =
    flag("summary.automatic", "Summarize when a session ends, without `sayonce summarize`");
pub const SUMMARY_STEPS: Key =
    number("summary.min_steps", "5", 100_000, "Skip sessions with fewer prompts and tool calls");
pub const SUMMARY_CAP: Key = number("summary.daily_cap", "20", 10_000, "The most summaries asked for in a day");
pub const SUMMARY_SECONDS: Key =
    text("summary.seconds", Shape::Number(1, 1800), "120", "How long one summary may take");
pub const SUMMARY_BYTES: Key =
    text("summary.max_bytes", Shape::Number(1000, 400_000), "24000", "The most of a session that one summary reads");

pub const ALL: &[Key] = &[
    START_BYTES,
    PROMPT_BYTES,
    PROMPT_MEMORIES,
    CAPTURE,
    CAPTURE_CORRECTIONS,
    CAPTURE_EPISODES,
    CAPTURE_FIXES,
    CAPTURE_FILES,
    CAPTURE_HISTORY,
    ASK,
    HISTORY_DAYS,
    HISTORY_MEGABYTES,
    GUARD,
    VECTOR_SEARCH,
    MODEL,
    MODEL_URL,
    MODEL_KEY,
    MODEL_WAIT,
    SUMMARY,
    SUMMARY_MODEL,
    SUMMARY_URL,
    SUMMARY_KEY,
    SUMMARY_COMMAND,
    SUMMARY_AUTOMATIC,
    SUMMARY_STEPS,
    SUMMARY_CAP,
    SUMMARY_SECONDS,
    SUMMARY_BYTES,
    SYNC_PROJECT,
    SYNC_USER,
    SYNC_AUTOMATIC,
    TEAM_TRUSTED,
];
