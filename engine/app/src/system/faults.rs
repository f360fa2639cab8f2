//! What went wrong where nobody was watching. `doctor` shows it, and the next session mentions it once.

use sayonce_memory::record::time::Time;
use sayonce_memory::session::event::scrub;
use serde::{Deserialize, Serialize};

use super::home::Home;
use super::host::Durability;
use super::json;

const FILE: &str = "faults.jsonl";
/// Exists while there is a fault that no session has mentioned.
const UNTOLD: &str = "faults.untold";
const MAX_FILE_BYTES: u64 = 32 * 1024;
const KEPT: usize = 20;
const CAUSE_BYTES: usize = 400;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Fault {
    pub at: Time,
    /// What was being done.
    pub during: String,
    pub cause: String,
}

/// Notes a fault that cost the user something.
pub fn note(home: &Home, during: &str, cause: &str) {
    note_quietly(home, during, cause);
    home.host.append(&home.file(UNTOLD), b"").ok();
}

/// Notes a fault for `doctor` alone.
pub fn note_quietly(home: &Home, during: &str, cause: &str) {
    let host = &home.host;
    let path = home.file(FILE);
    if host.metadata(&path).is_some_and(|file| file.size > MAX_FILE_BYTES) {
        let all = all(home);
        let kept: String = all[all.len().saturating_sub(KEPT)..].iter().map(json::line).collect();
        host.publish(&path, kept.as_bytes(), Durability::Disposable).ok();
    }
    let fault = Fault { at: Time(host.now()), during: scrub(during, 60), cause: scrub(cause, CAUSE_BYTES) };
    host.append(&path, json::line(&fault).as_bytes()).ok();
}

/// Oldest first.
pub fn all(home: &Home) -> Vec<Fault> {
    let bytes = home.host.read(&home.file(FILE)).unwrap_or_default();
    bytes.split(|&byte| byte == b'\n').flat_map(serde_json::from_slice).collect()
}

/// The latest fault, once, if any was noted since the last call.
pub fn take_untold(home: &Home) -> Option<Fault> {
    home.host.metadata(&home.file(UNTOLD))?;
    home.host.remove(&home.file(UNTOLD)).ok()?;
    all(home).pop()
}

pub fn clear(home: &Home) {
    for name in [FILE, UNTOLD] {
        home.host.remove(&home.file(name)).ok();
    }
}
