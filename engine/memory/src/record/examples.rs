//! The calls that a rule's check must stop and must let pass.
//!
//! Invariant: they are kept as the JSON that was given, so a form from a later release costs no record.

use sayonce_text::checks::{Check, Example, Judgement};
use sayonce_text::words::{one_line, shorten};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::content::Content;
use super::error::{Error, Result};

/// In each of the two lists.
pub const MAX_EXAMPLES: usize = 20;
const QUOTED_BYTES: usize = 300;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Examples {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub must_stop: Vec<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub must_pass: Vec<Value>,
}

/// An example as it is typed: a shell command, or else JSON. `{ a; b; }` is a command.
pub fn typed(text: &str) -> Result<Value> {
    let is_object = text.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'));
    if !is_object {
        return Ok(text.into());
    }
    serde_json::from_str(text)
        .map_err(|cause| Error::Invalid(format!("the example `{}` is not valid JSON: {cause}", quoted(text))))
}

/// The reverse of [`typed`].
pub fn spelled(example: &Value) -> String {
    example.as_str().map_or_else(|| example.to_string(), String::from)
}

fn quoted(text: &str) -> String {
    shorten(&one_line(text), QUOTED_BYTES).into_owned()
}

/// What is wrong with the check's answer to one example, if anything.
fn fault(check: &Check, given: &Value, must_stop: bool) -> Option<String> {
    let call = quoted(&spelled(given));
    let Ok(example) = Example::deserialize(given) else {
        return Some(format!("`{call}` is no example; give a shell command, or a form that the reference lists"));
    };
    match check.try_on(&example) {
        Judgement::Violated(_) if must_stop => None,
        Judgement::Violated(evidence) => {
            Some(format!("the check stops `{call}`, which must pass ({})", quoted(&evidence)))
        }
        _ if !must_stop => None,
        _ if call.contains("[redacted") => {
            Some(format!("`{call}` lost a secret, and is not stopped; make one up that looks less real"))
        }
        _ => Some(format!("the check lets `{call}` pass, which it must stop")),
    }
}

impl Examples {
    pub fn is_empty(&self) -> bool {
        self.must_stop.is_empty() && self.must_pass.is_empty()
    }

    /// Whether they try a check from both sides, which is what verifying it takes.
    pub fn are_two_sided(&self) -> bool {
        !self.must_stop.is_empty() && !self.must_pass.is_empty()
    }
}

impl Content {
    /// How its check gets its examples wrong, each fault with the example.
    pub fn failing_examples(&self) -> Vec<String> {
        if self.examples.is_empty() {
            return Vec::new();
        }
        let Some(check) = self.effective_check() else {
            return vec!["there is no check for the examples to try".into()];
        };
        let missed = self.examples.must_stop.iter().filter_map(|example| fault(&check, example, true));
        let stopped = self.examples.must_pass.iter().filter_map(|example| fault(&check, example, false));
        missed.chain(stopped).collect()
    }

    pub(crate) fn verify_check(&self) -> Result<()> {
        let faults = self.failing_examples();
        if faults.is_empty() {
            return Ok(());
        }
        Err(Error::Invalid(format!(
            "{}. Nothing was stored; mend the check, or give other examples",
            faults.join("; ")
        )))
    }
}
