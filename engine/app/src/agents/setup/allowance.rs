//! Tells a hook whether the agent can answer an ask without a permission prompt for the user.
//!
//! Invariant: the answer comes from the client's settings as they are now, so it follows whatever the user allows there.

use std::collections::BTreeSet;

use serde_json::Value;

use super::entries::{shared_file, targets};
use crate::agents::client::{Allowance, Client};
use crate::agents::machine::{Machine, Scope};

/// What Claude Code calls the plugin's server.
const PLUGIN_RULE: &str = "mcp__plugin_sayonce_sayonce";

/// Whether `rules` allow the tools of `server`, or at least the one that answers an ask.
fn covers_remember(rules: Option<&Value>, server: &str) -> bool {
    let mut rules = rules.and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
    rules.any(|rule| matches!(rule.strip_prefix(server), Some("" | "__*" | "__remember")))
}

/// True as well where sayonce is registered by other means, since nothing then says that it is not.
pub fn may_remember_unasked(machine: Machine, client: &'static Client, is_plugin: bool) -> bool {
    if matches!(client.allowance, Some(Allowance::Needless)) {
        return true;
    }
    let known = BTreeSet::new();
    let own_files = [Scope::User, Scope::Project].into_iter().flat_map(|scope| targets(machine, client, scope));
    let shared_file = shared_file(machine, client);
    let mut is_registered = is_plugin;
    for target in own_files.chain(shared_file) {
        let holds_allowance = match client.allowance {
            Some(Allowance::ServerField { .. }) => target.server.is_some(),
            _ => target.hooks.is_some(),
        };
        if !holds_allowance {
            continue;
        }
        let Ok(Some(document)) = target.load_if_ours(machine.host, &known) else { continue };
        let is_allowed = match client.allowance {
            Some(Allowance::Rule { list, .. }) if is_plugin => covers_remember(document.get(list), PLUGIN_RULE),
            Some(Allowance::Rule { list, rule }) => covers_remember(document.get(list), rule),
            _ => target.allowed(&document) == Some(true),
        };
        if is_allowed {
            return true;
        }
        is_registered |= target.holds_ours(&document, &known);
    }
    !is_registered
}
