use anyhow::{Result, bail};
use sayonce_memory::shelf::Pace;
use sayonce_memory::shelf::keys::Key;
use sayonce_text::words::{count, one_line};
use serde_json::{Value, json};

use crate::context::app::App;
use crate::context::project::{self, Alias, Known, Project};
use crate::front::console::{Console, Style};
use crate::system::home::{self, Home};
use crate::system::reporter::Reporter;

/// Show which project this folder belongs to; list, link and split projects
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sayonce project\n  sayonce project link ../shop\n  sayonce project split")]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List every project in the store
    List,
    /// Merge this project into another, so that both share one memory
    Link {
        /// The other project's folder or key
        other: String,
    },
    /// Give this repository a new, empty memory, apart from those that it was taken for
    Split,
}

pub fn project_json(home: &Home, known: &Known) -> Result<Value> {
    let memories = home.project_shelf(&known.key, Pace::Patient).read(|snapshot| snapshot.count(&Key::Live))?;
    let aliases = known.each().map(|alias| match alias {
        Alias::Remote { value } => json!({ "kind": "remote", "value": value }),
        Alias::RootCommit { value } => json!({ "kind": "root_commit", "value": value }),
        Alias::Path { value, .. } => json!({ "kind": "path", "value": value }),
        Alias::Key { value } => json!({ "kind": "key", "value": value }),
    });
    Ok(json!({ "key": known.key, "name": known.name(), "memories": memories, "aliases": aliases.collect::<Value>() }))
}

fn lines(console: &Console, project: &Value) -> Vec<String> {
    let text = |value: &Value| one_line(value.as_str().unwrap_or_default());
    let memories = count(project["memories"].as_u64().unwrap_or_default() as usize, "memory", "memories");
    let heading =
        format!("{}  {}  {memories}", console.paint(Style::Cyan, text(&project["key"])), text(&project["name"]));
    let aliases = project["aliases"].as_array().into_iter().flatten();
    let alias = |it: &Value| format!("  {:<12} {}", text(&it["kind"]).replace('_', " "), text(&it["value"]));
    [heading].into_iter().chain(aliases.map(alias)).collect()
}

fn link(app: &App, other: &str) -> Result<()> {
    let home = &app.register().home;
    let folder = home::absolute(app.host(), other)?;
    let key = match home.project_keys()?.into_iter().find(|key| key.as_str() == other) {
        Some(key) => key,
        None if app.host().metadata(&folder).is_some_and(|it| it.is_folder) => {
            let project = Project::find(home, &app.host().real_path(&folder).unwrap_or(folder));
            project.register(home);
            project.key
        }
        None => bail!("{other:?} is neither a folder nor a project's key; `sayonce project list` shows the keys"),
    };
    if key == app.project.key { Ok(()) } else { project::merge(home, &app.project.key, &key) }
}

impl Args {
    pub fn run(self, app: &App, console: &Console) -> Result<()> {
        let home = &app.home;
        match self.action {
            Some(Action::List) => {
                let projects = Known::all(home).iter().map(|it| project_json(home, it)).collect::<Result<Vec<_>>>()?;
                console.emit(
                    || json!({ "projects": projects }),
                    || projects.iter().flat_map(|it| lines(console, it)).collect(),
                );
                return Ok(());
            }
            Some(Action::Link { other }) => link(app, &other)?,
            Some(Action::Split) => {
                app.register().project.split(home)?;
                console.remark(&format!("The memories so far stay with project {}.", app.project.key));
            }
            None => drop(app.register()),
        }
        let project = Project::find(home, &app.folder);
        let mut view = project_json(home, &Known::read(home, &project.key)?)?;
        (view["name"], view["root"]) = (project.name().into(), project.checkout.root.clone().into());
        console.emit(|| &view, || lines(console, &view));
        Ok(())
    }
}
