//! One project's memory, with its settings: what every command, tool and hook works on.

use std::rc::Rc;

use sayonce_memory::shelf::Pace;
use sayonce_memory::store::Store;
use sayonce_text::calls::Place;

use super::config::{Config, keys};
use super::model::{Choice, Model};
use super::project::{Files, Known, Project};
use crate::agents::setup::Site;
use crate::system::home::Home;
use crate::system::host::Host;
use crate::system::paths;

pub struct App {
    pub home: Home,
    pub project: Project,
    pub config: Config,
    pub store: Store,
    /// `None` too if the settings name one that is not set up, which `doctor` reports.
    pub model: Option<Rc<Model>>,
    /// The folder that relative paths start from.
    pub folder: String,
}

impl App {
    /// Opens the project that `folder` is in. Call `register` before writing to it.
    pub fn open(home: Home, folder: &str, pace: Pace) -> Self {
        let project = Project::find(&home, folder);
        Self::of(home, project, folder, pace)
    }

    pub fn of(home: Home, project: Project, folder: &str, pace: Pace) -> Self {
        let config = Config::load(&home, &project.key);
        let mut store = Store::open(home.host.clone(), &home.path, &project.key, pace);
        store.workspace = Some(Rc::new(Files::new(home.host.clone(), project.checkout.clone())));
        store.vector_search = config.vector_search();
        let model = Model::load(&home, &config).ok().flatten().map(Rc::new);
        store.embedder = model.clone().map(|model| model as _);
        Self { home, project, config, store, model, folder: folder.to_owned() }
    }

    /// Opens a project in its checkout on this machine, or else without one.
    pub fn of_known(home: &Home, known: &Known) -> Self {
        let folders = known.paths().filter(|path| home.host.metadata(path).is_some_and(|it| it.is_folder));
        let here = folders.map(|path| Project::find(home, path)).find(|project| project.key == known.key);
        let is_here = here.is_some();
        let project = here.unwrap_or_else(|| Project::without_checkout(home, known));
        let root = project.checkout.root.clone();
        let mut app = Self::of(home.clone(), project, &root, Pace::Patient);
        // With no files to compare, every note would look stale.
        if !is_here {
            app.store.workspace = None;
        }
        app
    }

    /// The store's other projects, each opened when it is reached.
    pub fn others(&self) -> impl Iterator<Item = Self> {
        let others = Known::all(&self.home).into_iter().filter(|known| known.key != self.project.key);
        others.map(|known| Self::of_known(&self.home, &known))
    }

    pub fn host(&self) -> &dyn Host {
        &*self.home.host
    }

    /// Records what the project is known by, so that its clones find it.
    pub fn register(&self) -> &Self {
        self.project.register(&self.home);
        self
    }

    pub fn site<'a>(&'a self, user_folder: &'a str, confirm: &'a dyn Fn(&str) -> Option<bool>) -> Site<'a> {
        let store_home = &self.home.path;
        let custom_home = self.home.is_custom;
        Site {
            host: self.host(),
            user_folder,
            store_home,
            custom_home,
            project_root: &self.project.checkout.root,
            key_variable: self.key_variable(),
            confirm,
        }
    }

    /// The variable that holds the key of the model's endpoint, if one is in use.
    fn key_variable(&self) -> Option<String> {
        Choice::of(&self.config)?.url?;
        Some(self.config.text(&keys::MODEL_KEY))
    }

    pub fn place(&self) -> Place<'_> {
        Place { root: &self.project.checkout.root, cwd: &self.folder }
    }

    /// The one name under which a file is stored.
    pub fn file_name(&self, path: &str) -> String {
        let name = self.place().relative(path);
        if paths::is_absolute(&name) { self.name_behind_links(&name).unwrap_or(name) } else { name }
    }

    /// The project's name for a path that leads into it through a link. The file need not exist.
    fn name_behind_links(&self, path: &str) -> Option<String> {
        let root = &self.host().real_path(&self.project.checkout.root)?;
        let mut ancestors = std::iter::successors(Some(path), |folder| paths::parent(folder));
        let real = ancestors.find_map(|it| Some(paths::join(&self.host().real_path(it)?, &path[it.len()..])))?;
        Some(Place { root, cwd: root }.relative(&real)).filter(|name| !paths::is_absolute(name))
    }
}
