//! The plugin for a client that has no command hooks: one file, which names the hook that it runs.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::shell;

const BRIDGE: &str = include_str!("../clients/bridge.js");
const HOOK_IN_BRIDGE: &str = r#"["sayonce", "hook"]"#;
const OPENING: &str = "// `sayonce setup` writes this file, and replaces whatever is changed in it. It runs: ";

pub fn text(source: &str, hook: &[String]) -> String {
    let line = json!(shell::join(hook));
    let bridge = BRIDGE.replace(HOOK_IN_BRIDGE, &json!(hook).to_string()).replace("\nexport ", "\n");
    // The first line imports the bridge.
    let (_, own) = source.split_once('\n').unwrap_or_default();
    format!("{OPENING}{line}\n\n{bridge}{own}")
}

/// The hook's command line as `command`, unless the file is empty.
pub fn parse(text: &str) -> Result<Value> {
    if text.trim().is_empty() {
        return Ok(json!({}));
    }
    let line = text.lines().next().and_then(|first| first.strip_prefix(OPENING));
    let line = line.and_then(|line| serde_json::from_str::<String>(line).ok());
    ensure!(
        line.is_some(),
        "line 1: it does not begin as the plugin that setup writes, so rename the file if it is yours"
    );
    Ok(json!({ "command": line }))
}
