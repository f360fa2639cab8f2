//! A call, or a short session, on which to try a check.

use serde::{Deserialize, Serialize};

use super::{Check, Judgement, Trail};
use crate::calls::{Action, Effects, Place};

/// The step that ends a turn.
const STOP: &str = "<stop>";
const PLACE: Place = Place { root: "/project", cwd: "/project" };

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = r#"an example is a shell command, {"edit": PATH, "text": ADDED}, {"read": PATH}, {"tool": NAME} or {"steps": [...], "branch": NAME, "prompt": TEXT}"#
)]
pub enum Example {
    /// A shell command, or `<stop>`.
    Command(String),
    Edit {
        edit: String,
        #[serde(default, skip_serializing_if = "String::is_empty")]
        text: String,
    },
    Read {
        read: String,
    },
    Tool {
        tool: String,
    },
    /// The last step is judged, and those before it passed.
    Session {
        steps: Vec<Example>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        branch: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        prompt: Option<String>,
    },
}

impl Example {
    fn effects(&self) -> Effects {
        let action = match self {
            Self::Command(command) => Action::Shell { command: command.clone() },
            Self::Edit { edit, text } => {
                Action::Edit { path: edit.clone(), added: text.clone(), removed: String::new() }
            }
            Self::Read { read } => Action::Read { path: read.clone() },
            Self::Tool { tool } => return Effects::of_tool(tool),
            Self::Session { .. } => return Effects::default(),
        };
        Effects::of(&action, &PLACE)
    }
}

impl Check {
    pub fn try_on(&self, example: &Example) -> Judgement {
        self.try_after(Trail::new(None), example)
    }

    fn try_after(&self, mut trail: Trail, example: &Example) -> Judgement {
        match example {
            Example::Command(command) if command == STOP => self.judge_at_end(&trail),
            Example::Session { steps, branch, prompt } => {
                let Some((last, earlier)) = steps.split_last() else { return Judgement::NotApplicable };
                trail.branch.clone_from(branch);
                trail.prompted(Some(prompt.as_deref().unwrap_or_default()));
                for step in earlier {
                    trail.did(&step.effects(), false);
                }
                self.try_after(trail, last)
            }
            call => self.judge_in(&call.effects(), &trail),
        }
    }
}
