//! Rules, and a command tried against them.

use anyhow::Result;
use serde_json::{Value, json};

use super::memories::{PAGE, add_usage};
use super::routes::Arguments;
use crate::context::app::App;
use crate::context::view;
use crate::ops::rules::{self, Rule};

pub fn list(app: &App, arguments: &mut Arguments) -> Result<Value> {
    let all = rules::list(app)?;
    let start = arguments.take::<usize>("from")?.min(all.len());
    let mut memories = Vec::new();
    for rule in all[start..].iter().take(PAGE) {
        let mut view = view::memory(&rule.memory);
        add_usage(app, &rule.memory, &mut view)?;
        memories.push(view);
    }
    Ok(json!({ "memories": memories, "next": Some(start + PAGE).filter(|&next| next < all.len()) }))
}

pub fn try_command(app: &App, arguments: &mut Arguments) -> Result<Value> {
    let view = |(rule, evidence): (Rule, String)| {
        let mut view = rule.to_json();
        view["evidence"] = evidence.into();
        view
    };
    let broken = rules::broken_by(app, &arguments.take::<String>("command")?)?;
    Ok(json!({ "broken": Value::from_iter(broken.into_iter().map(view)) }))
}
