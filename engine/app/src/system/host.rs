//! What the commands need from a host, beyond storage. A host moves bytes and decides nothing.

pub use sayonce_memory::{Durability, Entry, File, Storage, StorageError};
use serde::{Deserialize, Serialize};

/// The operating system, which decides where clients keep settings and how a command line is quoted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Platform {
    Linux,
    MacOs,
    Windows,
}

/// How this program was started.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(untagged)]
pub enum Runtime {
    Native {
        executable: String,
    },
    /// The folder of `script` holds everything that the script loads, and nothing else.
    Node {
        node: String,
        script: String,
    },
}

impl Runtime {
    pub fn title(&self) -> &'static str {
        match self {
            Self::Native { .. } => "the native executable",
            Self::Node { .. } => "WebAssembly under Node",
        }
    }

    /// The words that start this program again.
    pub fn command(&self) -> Vec<String> {
        match self {
            Self::Native { executable } => vec![executable.clone()],
            Self::Node { node, script } => vec![node.clone(), script.clone()],
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Input,
    Output,
    Errors,
}

/// Facts about a path, after following links.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Metadata {
    pub is_folder: bool,
    pub size: u64,
    /// Milliseconds since 1970, rounded down.
    pub modified: i64,
    /// Milliseconds since 1970, rounded down; 0 where the file system does not record it.
    pub created: i64,
}

/// A child process to run to its end. No shell is involved.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Process {
    /// The program and its arguments.
    pub command: Vec<String>,
    pub folder: Option<String>,
    /// Changes to the inherited environment; `None` removes a variable.
    pub environment: Vec<(String, Option<String>)>,
    pub input: Vec<u8>,
    /// The process is killed after this long.
    pub timeout_ms: u32,
    /// Whether what it has started is then killed too. Such a process is cut off from the terminal, and from Ctrl-C.
    pub is_group: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Finished {
    /// `None` if it was killed.
    pub code: Option<i32>,
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
}

/// One HTTP exchange. Redirects are not followed, and any status is an answer.
#[derive(Debug, Clone, Default, Serialize)]
pub struct HttpRequest {
    pub method: String,
    pub url: String,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
    pub timeout_ms: u32,
    /// A longer response body is an error.
    pub max_bytes: u32,
}

#[derive(Debug, Clone, Default)]
pub struct HttpResponse {
    pub status: u16,
    /// Names are in lower case.
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

/// The paths of a published model's files.
#[derive(Debug, Clone, Default, Serialize)]
pub struct ModelFiles {
    pub config: String,
    pub tokenizer: String,
    pub pooling: Option<String>,
    pub sentence_config: Option<String>,
    pub modules: Option<String>,
    pub weights: String,
}

/// A row of a query, by column name. Blobs are given as lossy text.
pub type Row = serde_json::Map<String, serde_json::Value>;

/// The machine that a command runs on. Errors given as `String` are the system's own words.
pub trait Host: Storage {
    fn platform(&self) -> Platform;

    fn runtime(&self) -> Runtime;

    /// An environment variable, unless it is unset or empty.
    fn variable(&self, name: &str) -> Option<String>;

    fn working_folder(&self) -> Result<String, String>;

    fn is_terminal(&self, stream: Stream) -> bool;

    /// Writes to `Output` or `Errors`. A closed pipe is no error; any other failure of `Output` ends the process with 1.
    fn print(&self, stream: Stream, text: &str);

    /// Like printing to `Output`, but a failure is left to the caller.
    fn write_output(&self, text: &str) -> Result<(), String>;

    /// The next bytes of standard input, as soon as there are any; none at its end.
    fn read_input(&self) -> Vec<u8>;

    /// One key press from the terminal, without waiting for Enter; `None` on Ctrl-C or at the end of input.
    fn read_key(&self) -> Option<char>;

    fn metadata(&self, path: &str) -> Option<Metadata>;

    /// The absolute path with links resolved, if it exists.
    fn real_path(&self, path: &str) -> Option<String>;

    /// Replaces a file that belongs to the user, atomically. It writes through a link, keeps the file's permissions,
    /// and gives a new file and its folders the usual ones.
    fn write_file(&self, path: &str, bytes: &[u8]) -> Result<(), StorageError>;

    /// Like `write_file`, unless the file no longer holds `old`; a missing one holds nothing. Says whether it wrote. A
    /// host that shares its files with other programs compares at the last moment, when the new bytes are on the disk.
    fn write_file_if(&self, path: &str, old: &[u8], bytes: &[u8]) -> Result<bool, StorageError> {
        if self.read(path).unwrap_or_default() != old {
            return Ok(false);
        }
        self.write_file(path, bytes).map(|()| true)
    }

    /// Like `publish`, for a file that can be run. Only a native host copies itself, and so needs more than this.
    fn publish_executable(&self, path: &str, bytes: &[u8]) -> Result<(), StorageError> {
        self.publish(path, bytes, Durability::Durable)
    }

    fn run(&self, process: &Process) -> Result<Finished, String>;

    /// Starts a process that outlives this one, with no streams. Its `input` and `timeout_ms` are not used.
    fn detach(&self, process: &Process) -> Result<(), String>;

    fn fetch(&self, request: &HttpRequest) -> Result<HttpResponse, String>;

    /// Runs one query on a SQLite database, opened read-only.
    fn query(&self, database: &str, sql: &str) -> Result<Vec<Row>, String>;

    /// Moves a file over any that is at `to`, creating folders as needed.
    fn rename(&self, from: &str, to: &str) -> Result<(), String>;

    /// Publishes at `path` what `sayonce_model::prepare` makes of `files`. Hosts link that crate and this one does not,
    /// so that Node loads it only when it is needed.
    fn prepare_model(&self, files: &ModelFiles, path: &str) -> Result<(), String>;

    /// Checks the whole of a prepared model, and gives its fingerprint as 16 hexadecimal digits.
    fn verify_model(&self, path: &str) -> Result<String, String>;

    /// A prepared model's vector for each text, from at most `max_tokens` of it.
    fn embed(&self, path: &str, texts: &[&str], max_tokens: u32) -> Result<Vec<Vec<f32>>, String>;

    fn sleep(&self, milliseconds: u32);

    /// Ends this process after so long, whatever it is doing then.
    fn exit_after(&self, milliseconds: u32);
}
