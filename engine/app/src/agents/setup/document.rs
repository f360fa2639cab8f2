//! A settings file as text that can be edited by key.
//!
//! Invariant: the text always parses, and an edit that would change no value changes no byte.

use anyhow::Result;
use serde_json::Value;

use super::{json_text, script, toml_text};
use crate::agents::client::Syntax;

/// A key path lists object keys, and array positions in decimal.
#[derive(Clone)]
pub struct Document {
    syntax: Syntax,
    text: String,
    value: Value,
}

impl Document {
    pub fn parse(syntax: Syntax, text: String) -> Result<Self> {
        let value = match syntax {
            Syntax::Json | Syntax::Jsonc => json_text::parse(&text)?,
            Syntax::Toml => toml_text::parse(&text)?,
            Syntax::Script => script::parse(&text)?,
        };
        Ok(Self { syntax, text, value })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn get(&self, keys: &[&str]) -> Option<&Value> {
        keys.iter().try_fold(&self.value, |value, key| match value {
            Value::Array(items) => items.get(key.parse::<usize>().ok()?),
            _ => value.get(key),
        })
    }

    /// Sets a value, making the objects above it.
    pub fn set(&mut self, keys: &[&str], value: &Value) -> Result<()> {
        if self.get(keys) == Some(value) {
            return Ok(());
        }
        let set = if self.syntax == Syntax::Toml { toml_text::set } else { json_text::set };
        self.replace(set(&self.text, keys, value)?)
    }

    /// Adds to the end of a JSON array, making it if need be.
    pub fn push(&mut self, keys: &[&str], value: &Value) -> Result<()> {
        self.replace(json_text::push(&self.text, keys, value)?)
    }

    /// Removes a value, and each container that this leaves empty, except the first `kept` on the path.
    pub fn remove(&mut self, keys: &[&str], kept: usize) -> Result<()> {
        if self.get(keys).is_none() {
            return Ok(());
        }
        let remove = if self.syntax == Syntax::Toml { toml_text::remove } else { json_text::remove };
        self.replace(remove(&self.text, keys)?)?;
        let parent = &keys[..keys.len() - 1];
        if parent.len() > kept && self.is_bare(parent) { self.remove(parent, kept) } else { Ok(()) }
    }

    /// Whether a container holds nothing, not even a comment.
    fn is_bare(&self, keys: &[&str]) -> bool {
        match self.syntax {
            Syntax::Toml | Syntax::Script => {
                self.get(keys).and_then(Value::as_object).is_some_and(|table| table.is_empty())
            }
            Syntax::Json | Syntax::Jsonc => json_text::is_bare(&self.text, keys),
        }
    }

    /// The first line that setup can read but the client's stricter parser cannot.
    pub fn line_refused_by_client(&self) -> Option<usize> {
        if self.syntax != Syntax::Json {
            return None;
        }
        json_text::first_lenient_line(&self.text)
    }

    pub fn replace(&mut self, text: String) -> Result<()> {
        *self = Self::parse(self.syntax, text)?;
        Ok(())
    }
}

/// Wraps `value` in one object for each key.
pub fn nested(keys: &[&str], value: &Value) -> Value {
    keys.iter().rev().fold(value.clone(), |inner, key| Value::from_iter([(*key, inner)]))
}

/// The line ending that `text` uses first.
pub fn newline(text: &str) -> &'static str {
    if text.find('\n').is_some_and(|end| text[..end].ends_with('\r')) { "\r\n" } else { "\n" }
}

pub fn line_at(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
}
