//! The prompts that a client offers its user. Each is also a skill of the plugin, in the same words.

use serde_json::{Value, json};

pub struct Prompt {
    pub name: &'static str,
    description: &'static str,
    text: &'static str,
}

pub const PROMPTS: &[Prompt] = &[
    Prompt {
        name: "distill",
        description: "Turn what you have said or repeated in past sessions into clean memories",
        text: include_str!("distill.md"),
    },
    Prompt {
        name: "compile",
        description: "Give the rules of an instruction file, such as CLAUDE.md, verified checks that stop violations",
        text: include_str!("compile.md"),
    },
];

impl Prompt {
    pub fn describe(&self) -> Value {
        json!({ "name": self.name, "description": self.description })
    }

    pub fn result(&self) -> Value {
        let message = json!({ "role": "user", "content": { "type": "text", "text": self.text } });
        json!({ "description": self.description, "messages": [message] })
    }
}
