//! The MCP server, without its protocol: a host's SDK speaks that, and asks here for the tools and their results.
//!
//! Invariant: no memory is kept between calls, so each one sees what other processes have written.

mod arguments;
mod frames;
mod outline;
mod prompts;
mod read_tools;
mod size;
mod tools;
mod workplace;
mod write_tools;

use anyhow::{Result, bail};
use sayonce_memory::Scope;
use sayonce_memory::shelf::Pace;
use sayonce_memory::store::Graphs;
use sayonce_memory::store::inject::block::inert;
use sayonce_text::words::shorten;
use serde_json::Value;

use self::arguments::Arguments;
pub use self::frames::{Frame, Frames};
use self::prompts::{PROMPTS, Prompt};
use self::size::{RESULT_BYTES, bounded};
use self::tools::Effect;
pub(super) use self::tools::TOOLS;
use self::workplace::{Workplace, why_no_project};
use super::hints::Hints;
use crate::agents::setup;
use crate::context::app::App;
use crate::context::project::Checkout;
use crate::ops;
use crate::system::home::{self, Home};

pub const NAME: &str = "sayonce";
/// How long a host waits for the client's roots. Without an answer, it asks again before the next call.
pub const ROOTS_WAIT_MS: u32 = 3000;
/// An error may quote an argument of any length.
const MAX_ERROR_BYTES: usize = 4000;
/// An agent cannot mend the settings, and should not lose its memory over them.
const OPTIONS: ops::Options = ops::Options { needs_settings: false, starts_upkeep: true };

pub struct Server {
    home: Home,
    workplace: Workplace,
    /// The plugin's server offers nothing when `setup` has registered one too.
    is_double: bool,
    graphs: Graphs,
}

/// Text only: given structured content too, some clients show the model nothing else.
pub struct Reply {
    pub text: String,
    pub is_error: bool,
}

impl Server {
    pub(crate) fn new(home: Home, folder: String, given: Option<String>, is_plugin: bool) -> Self {
        let host = &*home.host;
        let has_own = |user: String| setup::has_own_server(host, &user, &Checkout::around(host, &folder).root);
        let is_double = is_plugin && home::user_folder(host).is_ok_and(has_own);
        Self { home, workplace: Workplace::new(folder, given), is_double, graphs: Graphs::default() }
    }

    pub fn instructions(&self) -> Option<&'static str> {
        if self.is_double { None } else { Some(tools::INSTRUCTIONS) }
    }

    /// The `tools` of a `tools/list` result.
    pub fn tools(&self) -> Value {
        if self.is_double {
            return Value::Array(Vec::new());
        }
        TOOLS.iter().map(tools::Tool::describe).collect()
    }

    /// The `prompts` of a `prompts/list` result.
    pub fn prompts(&self) -> Value {
        if self.is_double {
            return Value::Array(Vec::new());
        }
        PROMPTS.iter().map(Prompt::describe).collect()
    }

    /// A `prompts/get` result, or the message of an error about its parameters.
    pub fn prompt(&self, name: &str) -> Result<Value, String> {
        PROMPTS.iter().find(|prompt| prompt.name == name).map(Prompt::result).ok_or_else(|| {
            let names: Vec<_> = PROMPTS.iter().map(|prompt| prompt.name).collect();
            format!("there is no such prompt; the prompts are {}", names.join(", "))
        })
    }

    /// Whether to ask a client that offers roots for them: after `initialized`, after a change, and before a call.
    pub fn wants_roots(&self) -> bool {
        !self.is_double && self.workplace.wants_roots(&*self.home.host)
    }

    pub fn take_roots(&self, uris: &[String]) {
        self.workplace.take_roots(&*self.home.host, uris);
    }

    /// The client has said that its roots have changed.
    pub fn forget_roots(&self) {
        self.workplace.forget_roots();
    }

    pub fn call(&self, name: &str, arguments: Value) -> Reply {
        let outcome = self.try_call(name, arguments);
        let is_error = outcome.is_err();
        let text = outcome.unwrap_or_else(|error| inert(shorten(&format!("{error:#}"), MAX_ERROR_BYTES).as_ref()));
        // What is read is stored text, which stays as it is.
        let is_stored = !is_error && TOOLS.iter().any(|tool| tool.name == name && tool.effect == Effect::Reads);
        let text = if is_stored { text } else { Hints::spelled(&*self.home.host, &text) };
        Reply { text: bounded(&[text], RESULT_BYTES), is_error }
    }

    fn try_call(&self, name: &str, arguments: Value) -> Result<String> {
        let Some(tool) = TOOLS.iter().find(|tool| tool.name == name) else {
            let names: Vec<_> = TOOLS.iter().map(|tool| tool.name).collect();
            bail!("there is no such tool; the tools are {}", names.join(", "));
        };
        let arguments = Arguments::check(tool, arguments)?;
        let folder = self.workplace.folder(&*self.home.host);
        let no_project = why_no_project(&*self.home.host, &folder);
        if let Some(cause) = &no_project
            && tool.effect == Effect::Adds
            && arguments.choice("scope") != Some(Scope::User)
        {
            bail!("Nothing was stored. {cause} Only if it holds in every project, call remember with scope: \"user\".");
        }
        let mut app = App::open(self.home.clone(), &folder, Pace::Patient);
        app.store.graphs = Some(self.graphs.clone());
        if no_project.is_some() {
            // With no checkout, no write makes a project of the folder.
            app.store.workspace = None;
        }
        let text = ops::run(&app, OPTIONS, || (tool.run)(&app, &arguments))?;
        Ok(match no_project {
            Some(cause) if tool.effect == Effect::Reads => {
                format!("{}\n{text}", inert(&format!("The project's memories are not included. {cause}")))
            }
            _ => text,
        })
    }
}
