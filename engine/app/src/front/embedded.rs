//! The library's calls as data, for a host whose callers speak another language.
//!
//! Invariant: a folder leads to the same home, project and settings as the executable finds there, at every call.

use std::rc::Rc;

use sayonce_memory::shelf::Pace;
use sayonce_memory::store::Store;
use sayonce_memory::store::inject::Budget;
use sayonce_memory::{Error, Library, Listing, Note, Prompt, Query, Result};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::context::app::App;
use crate::ops;
use crate::system::home::{self, Home};
use crate::system::host::{Host, Storage};

/// The home in a storage that holds nothing else.
const OWN_HOME: &str = "sayonce";
/// The process is the embedder's: it cannot mend the settings, and is not one to start again for upkeep.
const OPTIONS: ops::Options = ops::Options { needs_settings: false, starts_upkeep: false };

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Call {
    /// Asks where the memory is.
    Open {},
    Remember(Note),
    Recall(Query),
    /// A `Prompt`, whose defaults depend on the settings.
    Context(Map<String, Value>),
    Forget(String),
    List(Listing),
}

fn parse<T: for<'a> Deserialize<'a>>(value: Value) -> Result<T> {
    serde_json::from_value(value).map_err(|error| Error::Invalid(format!("the arguments do not fit: {error}")))
}

fn invalid(error: anyhow::Error) -> Error {
    Error::Invalid(format!("{error:#}"))
}

/// A library owns its store, so it gets a second one that sees what the app's does.
fn library_of(app: &App) -> Library {
    let mut store = Store::open(app.home.host.clone(), &app.home.path, &app.project.key, Pace::Patient);
    store.workspace = app.store.workspace.clone();
    store.vector_search = app.store.vector_search;
    store.embedder = app.store.embedder.clone();
    Library::from_store(store)
}

/// Answers `call` for the project that `folder` is in.
pub fn in_folder(host: Rc<dyn Host>, home: Option<&str>, folder: &str, call: Value) -> Result<Value> {
    if home.is_some_and(|home| home.trim().is_empty()) {
        return Err(Error::Invalid("the home is blank; give the folder that holds the store".into()));
    }
    let folder = home::absolute(&*host, folder).map_err(invalid)?;
    if !host.metadata(&folder).is_some_and(|it| it.is_folder) {
        return Err(Error::Invalid(format!("{folder} is not a folder; give one in the project")));
    }
    let app = App::open(Home::find(host, home).map_err(invalid)?, &folder, Pace::Patient);
    let mut call = parse(call)?;
    match &mut call {
        Call::Remember(note) => note.files = note.files.iter().map(|file| app.file_name(file)).collect(),
        Call::List(listing) => listing.file = listing.file.as_deref().map(|file| app.file_name(file)),
        _ => {}
    }
    let is_write = matches!(call, Call::Remember(_) | Call::Forget(_));
    let place = json!({ "home": app.home.path, "root": app.project.checkout.root });
    let answer = || call.answer(&library_of(&app), app.config.budget(), place);
    let outcome = ops::run(&app, OPTIONS, || if is_write { ops::write(&app, answer) } else { Ok(answer()?) });
    outcome.map_err(|error| error.downcast().unwrap_or_else(invalid))
}

/// Answers `call` for a named project in the caller's storage.
pub fn in_storage(storage: impl Storage + 'static, home: Option<&str>, project: &str, call: Value) -> Result<Value> {
    let home = home.unwrap_or(OWN_HOME);
    parse::<Call>(call)?.answer(&Library::open(storage, home, project)?, Budget::default(), json!({ "home": home }))
}

impl Call {
    fn answer(self, library: &Library, budget: Budget, place: Value) -> Result<Value> {
        Ok(match self {
            Self::Open {} => place,
            Self::Remember(note) => json!(library.remember(note)?),
            Self::Recall(query) => json!(library.recall(query)?),
            Self::Context(mut prompt) => {
                prompt.entry("max_bytes").or_insert(budget.prompt_bytes.into());
                prompt.entry("max_memories").or_insert(budget.prompt_memories.into());
                json!(library.context(parse::<Prompt>(prompt.into())?)?)
            }
            Self::Forget(id) => json!(library.forget(&id)?),
            Self::List(listing) => json!(library.list(listing)?),
        })
    }
}
