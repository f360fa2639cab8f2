//! Notes, instruction files and Claude Code's own memory.

mod pieces;
mod places;

use std::collections::BTreeSet;

use anyhow::Result;
use sayonce_memory::content::{Content, Kind};
use sayonce_memory::reading::{Setting, Sort, Utterance};
use sayonce_memory::store::import::Row;
use sayonce_memory::time::{Time, Zone};

use self::pieces::Piece;
use self::places::Role;
pub use self::places::usual_places;
use super::fields::Fields;
use super::run::Batch;
use super::{Run, yaml};
use crate::paths::parent;

const MAX_FILE_BYTES: u64 = 16 * 1024 * 1024;
/// The types of Claude Code's own memory.
const TYPES: &[(&str, Kind)] =
    &[("user", Kind::Preference), ("feedback", Kind::Correction), ("project", Kind::Fact), ("reference", Kind::Fact)];
/// Words in a heading, in the singular, that say what stands under it.
const HEADINGS: &[(Kind, &[&str])] = &[
    (Kind::Rule, &["rule", "convention", "guideline"]),
    (Kind::Preference, &["preference"]),
    (Kind::Correction, &["correction"]),
    (Kind::Decision, &["decision"]),
    (Kind::Lesson, &["lesson", "gotcha", "pitfall", "learning"]),
    (Kind::Goal, &["goal", "todo"]),
];
/// A heading that is one of these is half of each item under it.
const OPENINGS: &[&str] = &["never", "always", "don't", "don'ts", "do not", "avoid", "do", "dos", "do's"];
/// In an instruction file, a sentence that starts with one of these is a rule.
const ORDERS: &[&str] = &["always", "never", "don't", "do", "use", "prefer", "avoid", "keep", "no", "only", "make"];

pub fn read(run: &mut Run, files: &[String]) -> Result<()> {
    let roles = files.iter().map(|file| places::role_of(run.app, file)).collect::<Vec<_>>();
    let has_many_folders = files.iter().map(|file| parent(file)).collect::<BTreeSet<_>>().len() > 1;
    run.write_here(|batch| {
        for (file, role) in files.iter().zip(roles) {
            match batch.run.text(file, MAX_FILE_BYTES) {
                _ if role.is_foreign && has_many_folders => {
                    batch.run.skip(file, "it is about another project; run `sayonce import --from markdown` there");
                }
                Ok(text) => document(batch, file, &text, &role)?,
                Err(error) if files.len() > 1 => batch.run.skip(file, error),
                Err(error) => return Err(error),
            }
        }
        Ok(())
    })
}

/// The front matter, and what follows it. A rule at the top of a file opens none unless a key follows.
fn split(text: &str) -> (Fields, &str) {
    let is_key = |line: &str| line.split_once(':').is_some_and(|(key, _)| !key.trim().contains([' ', '*']));
    let parts = || {
        let rest = text.trim_start().strip_prefix("---")?.trim_start_matches([' ', '\t']).strip_prefix('\n')?;
        let (matter, rest) = rest.split_once("\n---")?;
        let first = matter.lines().find(|line| !line.trim().is_empty() && !line.starts_with('#'))?;
        is_key(first).then(|| (yaml::fields(matter), rest.trim_start_matches('-')))
    };
    parts().unwrap_or((Fields::default(), text))
}

fn document(batch: &mut Batch, file: &str, text: &str, role: &Role) -> Result<()> {
    let (mut matter, body) = split(text);
    let changed = batch.app.host().metadata(file).map_or(batch.run.now, |found| Time(found.modified));
    let row = |content| Row { content, scope: role.scope, is_retired: false };
    let (common, kind) = match common_part(&batch.app.store.zone, &mut matter, role, changed) {
        Ok(found) => found,
        Err(error) => return batch.add(file, "the front matter", Err(error)),
    };
    let [name, description] = ["name", "description"].map(|key| matter.text(&[key]).ok().flatten());
    // Claude Code keeps one memory a file.
    if name.is_some() && (kind.is_some() || description.is_some()) && !role.instructs {
        let mut parts = [Some(body.trim().to_owned()).filter(|it| !it.is_empty()), description].into_iter().flatten();
        let (text, kind) = (parts.next().unwrap_or_default(), kind.unwrap_or_default());
        let facts = parts.filter(|description| !text.contains(description)).collect();
        return batch.add(file, "line 1", Ok(row(Content { kind, text, facts, title: name, ..common })));
    }
    let (mut line, mut counted_to) = (1, 0);
    for piece in pieces::pieces(body) {
        let offset = text.len() - body.len() + piece.offset;
        (line, counted_to) = (line + text[counted_to..offset].matches('\n').count(), offset);
        let content = match is_pointer(&piece.text) {
            true => Err(anyhow::anyhow!("it only points at another file")),
            false => Ok(row(content(piece, kind, role, &common))),
        };
        batch.add(file, format_args!("line {line}"), content)?;
    }
    Ok(())
}

/// What holds for every memory in a file, and their kind if the file names one.
fn common_part(zone: &Zone, matter: &mut Fields, role: &Role, changed: Time) -> Result<(Content, Option<Kind>)> {
    let sort = matter.text(&["type"]).ok().flatten().unwrap_or_default();
    let by_type = TYPES.iter().find(|(name, _)| name.eq_ignore_ascii_case(&sort)).map(|(_, kind)| *kind);
    let mut paths: Vec<_> = matter.list(&["paths", "globs"])?.iter().flat_map(|it| yaml::entries(it)).collect();
    let kind =
        matter.choice(&["kind"])?.or(by_type).or(sort.parse().ok()).or((!paths.is_empty()).then_some(Kind::Rule));
    paths.extend(role.folder.iter().map(|folder| format!("{folder}/**")));
    let time = matter.day_or_time(zone, &["date", "time", "modified", "created"])?.map_or(changed, |it| *it.start());
    Ok((Content { paths, time, loaded_by: role.loaded_by.map(String::from), ..Content::default() }, kind))
}

/// A line of an index, such as `[Tests](tests.md) - no mocks`, or an include, such as `@AGENTS.md`.
fn is_pointer(text: &str) -> bool {
    let link = text.strip_prefix('[').and_then(|rest| rest.split_once("](")?.1.split_once(')'));
    let is_index_line = link.is_some_and(|(target, rest)| {
        let is_bare = rest.trim().chars().next().is_none_or(|next| "-–—:".contains(next));
        target.ends_with(".md") && !target.contains("://") && is_bare && !rest.contains('\n')
    });
    is_index_line || text.split_whitespace().all(|word| word.starts_with('@') && word.ends_with(".md"))
}

fn words(text: &str) -> impl Iterator<Item = String> {
    let parts = text.split(|c: char| !c.is_alphanumeric() && !"'’".contains(c)).filter(|word| !word.is_empty());
    parts.map(|word| word.to_lowercase().replace('’', "'"))
}

fn is_order(text: &str) -> bool {
    let first = text.lines().next().unwrap_or_default();
    let mut openings = first.split_inclusive(['.', ':', ';', ',']).filter_map(|clause| words(clause).next());
    openings.any(|word| ORDERS.contains(&word.as_str()))
        || words(first).any(|word| word == "must" || word == "should")
        || Utterance::read(text).correction(Setting::Opening).is_some_and(|caught| caught.sort != Sort::Contextual)
}

fn content(mut piece: Piece, kind: Option<Kind>, role: &Role, common: &Content) -> Content {
    let is_opening = |heading: &str| OPENINGS.contains(&words(heading).collect::<Vec<_>>().join(" ").as_str());
    let opening = piece.headings.pop_if(|heading| piece.is_item && is_opening(heading));
    let named = |word: String| HEADINGS.iter().find(|(_, names)| names.contains(&word.trim_end_matches('s')));
    let by_heading = piece.headings.iter().rev().flat_map(|heading| words(heading)).find_map(named);
    let is_rule = opening.is_some() || (role.instructs && is_order(&piece.text));
    let kind = (piece.is_ticked.map(|_| Kind::Goal).filter(|_| !role.instructs))
        .or(kind)
        .or(by_heading.map(|(kind, _)| *kind))
        .unwrap_or(if is_rule { Kind::Rule } else { Kind::Fact });
    Content {
        kind,
        text: opening.map_or(piece.text.clone(), |opening| format!("{opening}: {}", piece.text)),
        // A heading such as `Rules` or `CLAUDE.md` says nothing about what stands under it.
        title: piece.headings.pop().filter(|it| !it.ends_with(".md") && !words(it).all(|word| named(word).is_some())),
        done: kind == Kind::Goal && piece.is_ticked == Some(true),
        paths: if kind.is_standing() { common.paths.clone() } else { Vec::new() },
        ..common.clone()
    }
}
