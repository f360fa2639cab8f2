//! Writes memories into the repository. Nothing else in sayonce does.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use sayonce_memory::Scope;
use sayonce_memory::record::id::Id;
use sayonce_memory::record::memory::Memory;
use sayonce_memory::store::Writer;
use serde::Serialize;

use super::file;
use super::folder::{self, Folder, NAME};
use crate::context::app::App;
use crate::system::paths::{self, join};

const NAME_WORDS: usize = 6;
const WORD_CHARACTERS: usize = 12;

#[derive(Debug, Serialize)]
pub struct Written {
    pub id: Id,
    /// From the project's root.
    pub file: String,
    /// The file of the memory that this one replaces, which is the user's to delete.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outdates: Option<String>,
}

/// The id keeps two branches from choosing one name. The words are ASCII, which every file system spells alike.
fn file_name(memory: &Memory) -> String {
    let words = memory.title.as_ref().unwrap_or(&memory.text).split(|c: char| !c.is_ascii_alphanumeric());
    let words = words.filter(|word| (1..=WORD_CHARACTERS).contains(&word.len())).take(NAME_WORDS);
    format!("{}.md", words.chain([memory.id.as_str()]).collect::<Vec<_>>().join("-").to_lowercase())
}

/// Writes one file for each memory, or brings its file up to date. If one cannot be shared, none is written.
pub fn share(app: &App, ids: &[String]) -> Result<Vec<Written>> {
    let real = folder::real_path(app)?;
    let folder = Folder::read(app)?;
    let file_of = |id: &Id| folder.files.iter().find(|shared| shared.offer.id == *id);
    let mut plans: Vec<(Written, Memory, String, Id)> = Vec::new();
    for id in ids {
        let memory = app.store.get(id)?;
        let id = memory.id.clone();
        ensure!(
            !memory.is_turn(),
            "{id} is a turn of history, which is not shared; remember what it teaches, and share that"
        );
        ensure!(memory.is_live(), "memory {id} is forgotten or replaced; `sayonce restore {id}` brings it back");
        ensure!(
            memory.scope == Scope::Project,
            "memory {id} is yours for every project; to share it, move it to this one with `sayonce edit {id} --scope project`"
        );
        if let Some(problem) = folder.problems.iter().find(|it| it.file == NAME || it.file.contains(id.as_str())) {
            anyhow::bail!("{problem}");
        }
        let (path, file_id) = match file_of(&id) {
            Some(shared) => {
                let path = &shared.path;
                ensure!(!shared.offer.is_waiting(), "{path} has changes that would be lost; run `sayonce trust` first");
                (path.clone(), &shared.id)
            }
            None => (join(NAME, &file_name(&memory)), &id),
        };
        let is_taken = |it: &folder::Shared| it.offer.id != id && it.path.eq_ignore_ascii_case(&path);
        ensure!(!folder.files.iter().any(is_taken), "{path} holds another memory; rename that file");
        // Read back, so that the file passes the same gate here as in every clone.
        let (_, content) = file::read(
            &app.store.zone,
            paths::name(&path),
            &file::write(&app.store.zone, file_id, &memory),
            memory.time,
        )
        .with_context(|| format!("memory {id} cannot be shared as it is"))?;
        let offer = app.store.offer(file_id, content)?;
        let text = file::write(&app.store.zone, file_id, &offer.content);
        let outdates = memory.replaces.as_ref().and_then(file_of).map(|shared| shared.path.clone());
        if plans.iter().all(|(written, ..)| written.id != id) {
            plans.push((Written { id, file: path, outdates }, memory, text, offer.version));
        }
    }
    let mut sizes: BTreeMap<_, _> = folder::list(app)?.into_iter().map(|entry| (entry.name, entry.size)).collect();
    sizes.extend(plans.iter().map(|(written, _, text, _)| (paths::name(&written.file).to_owned(), text.len() as u64)));
    folder::within_limits(sizes.into_values())
        .with_context(|| format!("nothing was shared, since {NAME} would be too full"))?;
    let write = |(written, memory, text, version): (Written, Memory, String, Id)| {
        // Marked first: a file whose memory is not marked would be taken for a stranger's.
        app.store.edit(memory, Writer::User, |content| content.shared = Some(version))?;
        app.host().write_file(&join(&real, paths::name(&written.file)), text.as_bytes())?;
        Ok(written)
    };
    plans.into_iter().map(write).collect()
}
