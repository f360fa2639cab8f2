//! Notes, instruction files and Claude Code's own memory.

mod following;
mod loading;
mod pieces;
mod places;

use std::collections::BTreeSet;

use anyhow::Result;
use sayonce_memory::Scope;
use sayonce_memory::record::content::{Content, Kind};
use sayonce_memory::record::time::{Time, Zone};
use sayonce_memory::store::import::Row;
use sayonce_text::front_matter::{self, Dialect};
use sayonce_text::prompts::{Setting, Sort, Utterance};
use sayonce_text::redact::printable;

pub use self::following::follow_files;
pub use self::loading::passed_over_by;
use self::pieces::Piece;
use self::places::Role;
pub use self::places::{instruction_files, usual_places};
use super::Run;
use super::fields::Fields;
use crate::context::app::App;
use crate::system::paths::parent;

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
/// So, mostly, is one that starts with one of these.
const VERBS: &str = "add ask call check commit confirm create delete document ensure fix follow format handle include \
    indent let name open pin place prepare push put read remove return run sort squash stage store test treat update \
    validate verify wrap write";
/// Under a title that promises rules, so is all that stands under a heading with one of these.
const RULE_TOPICS: &[&str] = &["style", "naming", "formatting", "standards", "practices", "principles", "policy"];
/// A sentence that starts with one of these has its order after the comma.
const OCCASIONS: &[&str] = &["after", "before", "when", "whenever", "if", "for"];
/// One of these among a sentence's first words makes its first a noun: "Test files are in spec/".
const STATIVES: &[&str] = &["is", "are", "has", "have", "live", "lives", "uses", "contains"];

pub fn read(run: &mut Run, files: &[String]) -> Result<()> {
    let has_many_folders = files.iter().map(|file| parent(file)).collect::<BTreeSet<_>>().len() > 1;
    let with_roles = files.iter().map(|file| (file, places::role_of(run.app, file)));
    let (followed, others): (Vec<_>, Vec<_>) = with_roles.partition(|(_, role)| role.is_followed());
    for &scope in Scope::ALL {
        let files: Vec<_> = followed.iter().filter(|(_, role)| role.scope == scope).map(|(file, _)| *file).collect();
        following::import(run, scope, &files)?;
    }
    run.write_here(|batch| {
        for (file, role) in others {
            match batch.run.text(file, MAX_FILE_BYTES) {
                _ if role.is_foreign && has_many_folders => {
                    batch.run.skip(file, "it is about another project; run `sayonce import --from markdown` there");
                }
                Ok(text) => {
                    for (place, content) in passages(batch.app, file, &text, &role) {
                        let row = content.map(|content| Row { content, scope: role.scope, is_retired: false });
                        batch.add(file, place, row)?;
                    }
                }
                Err(error) if files.len() > 1 => batch.run.skip(file, error),
                Err(error) => return Err(error),
            }
        }
        Ok(())
    })
}

/// Each place in a file, with the memory that it holds or why it holds none.
fn passages(app: &App, file: &str, text: &str, role: &Role) -> Vec<(String, Result<Content>)> {
    // Text pasted from a terminal or a web page has these in front of the marks of its lists.
    let text = printable(text).replace('\u{a0}', " ");
    let (matter, body) = front_matter::split(&text);
    let mut matter = Fields::of_front_matter(&matter);
    let changed = app.host().metadata(file).map_or(app.store.now(), |found| Time(found.modified));
    let (common, kind) = match common_part(&app.store.zone, &mut matter, role, changed) {
        Ok(found) => found,
        Err(error) => return vec![("the front matter".into(), Err(error))],
    };
    let [name, description] = ["name", "description"].map(|key| matter.text(&[key]).ok().flatten());
    // Claude Code keeps one memory a file.
    if name.is_some() && (kind.is_some() || description.is_some()) && !role.instructs {
        let mut parts = [Some(body.trim().to_owned()).filter(|it| !it.is_empty()), description].into_iter().flatten();
        let text = parts.next().unwrap_or_default();
        let kind = kind.unwrap_or_default();
        let facts = parts.filter(|description| !text.contains(description)).collect();
        return vec![("line 1".into(), Ok(Content { kind, text, facts, title: name, ..common }))];
    }
    let mut passages = Vec::new();
    let mut line = 1;
    let mut counted_to = 0;
    for piece in pieces::pieces(&body, |lead_in, list| role.instructs && is_one_order(lead_in, list)) {
        line += body[counted_to..piece.offset].matches('\n').count();
        counted_to = piece.offset;
        if role.instructs && is_about_the_file(&piece.text) {
            continue;
        }
        let content = match is_pointer(&piece.text) {
            true => Err(anyhow::anyhow!("it only points at another file")),
            false => Ok(content(piece, kind, role, &common)),
        };
        passages.push((format!("line {line}"), content));
    }
    passages
}

/// What holds for every memory in a file, and their kind if the file names one.
fn common_part(zone: &Zone, matter: &mut Fields, role: &Role, changed: Time) -> Result<(Content, Option<Kind>)> {
    let sort = matter.text(&["type"]).ok().flatten().unwrap_or_default();
    let by_type = TYPES.iter().find(|(name, _)| name.eq_ignore_ascii_case(&sort)).map(|(_, kind)| *kind);
    let mut paths: Vec<_> =
        matter.list(&["paths", "globs", "applyTo"])?.iter().flat_map(|it| Dialect::Foreign.entries(it)).collect();
    let kind =
        matter.choice(&["kind"])?.or(by_type).or(sort.parse().ok()).or((!paths.is_empty()).then_some(Kind::Rule));
    // Cursor then pays no heed to the globs.
    if matter.flag(&["alwaysApply"]).unwrap_or(false) {
        paths.clear();
    }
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

/// The first line, with each span of code as one neutral word: `make test` gives no order.
fn opening_prose(text: &str) -> String {
    let parts = text.lines().next().unwrap_or_default().split('`').enumerate();
    parts.map(|(at, part)| if at % 2 == 0 { part } else { "`code`" }).collect()
}

fn is_order(text: &str) -> bool {
    let first = &opening_prose(text);
    let mut openings = first.split_inclusive(['.', ':', ';', ',']).filter_map(|clause| words(clause).next());
    openings.any(|word| ORDERS.contains(&word.as_str()))
        || words(first).any(|word| word == "must" || word == "should")
        || Utterance::read(text).correction(Setting::Opening).is_some_and(|caught| caught.sort != Sort::Contextual)
}

/// Also "Run the linter" and "After an edit, run it", but not "Run all tests: `make test`",
/// which is an entry in a list of commands.
fn is_instruction(text: &str) -> bool {
    let first = &opening_prose(text);
    let opens_with_verb = |clause: &str| {
        words(clause).next().is_some_and(|word| VERBS.split(' ').any(|verb| verb == word))
            && !words(clause).take(4).any(|word| STATIVES.contains(&word.as_str()))
    };
    let has_occasion = words(first).next().is_some_and(|word| OCCASIONS.contains(&word.as_str()));
    let names_occasion = words(first).any(|word| word == "before" || word == "after");
    let is_entry = first.replace('*', "").contains(": `") && !names_occasion;
    is_order(text)
        || (opens_with_verb(first) && !is_entry)
        || (has_occasion && first.split(',').skip(1).any(opens_with_verb))
        || (has_occasion && names_occasion && first.trim_end_matches('*').ends_with(':'))
        || ["NEVER", "ALWAYS", " NOT "].iter().any(|shout| first.contains(shout))
}

/// Whether a list only completes the order before it, where another holds rules that each stand alone.
fn is_one_order(lead_in: &str, list: &str) -> bool {
    let announces_rules = words(lead_in).any(|word| RULE_TOPICS.contains(&word.as_str()) || kind_named(word).is_some());
    let has_own_orders =
        list.lines().any(|line| words(&opening_prose(line)).next().is_some_and(|it| ORDERS.contains(&it.as_str())));
    // Each item would repeat the whole paragraph.
    let is_paragraph = lead_in.contains(". ");
    let is_order = words(lead_in).count() > 1 && is_instruction(lead_in) && !announces_rules;
    (is_paragraph || is_order) && !has_own_orders
}

/// An instruction file's opening line, its date, or an entry of its table of contents.
fn is_about_the_file(text: &str) -> bool {
    let opening = words(text).take(3).collect::<Vec<_>>();
    let is_one_sentence = !text.contains(". ") && !text.contains('\n');
    let is_contents = |line: &str| {
        let entry = line.trim_start_matches(|c: char| c.is_ascii_digit() || " \t-*.".contains(c));
        entry.starts_with('[') && entry.contains("](#") && entry.ends_with(')')
    };
    match opening.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["this", "file" | "document", "provides" | "contains" | "describes"] | ["last", "updated", _] => {
            is_one_sentence
        }
        _ => text.lines().all(is_contents),
    }
}

fn kind_named(word: String) -> Option<Kind> {
    HEADINGS.iter().find(|(_, names)| names.contains(&word.trim_end_matches('s'))).map(|(kind, _)| *kind)
}

fn names_only_a_kind(heading: &str) -> bool {
    words(heading).all(|word| kind_named(word).is_some())
}

/// The kind that the nearest heading names. A title such as `Project Guidelines` stands over a project's history and
/// layout too, so it makes rules only of the list right under it, and of what reads as one.
fn kind_by_heading(piece: &Piece) -> Option<Kind> {
    let mut headings = piece.headings.iter().enumerate().rev();
    let (depth, kind) = headings.find_map(|(depth, heading)| Some((depth, words(heading).find_map(kind_named)?)))?;
    if depth > 0 || !piece.has_title || !kind.is_standing() {
        return Some(kind);
    }
    let is_promised = match &piece.headings[..] {
        [title] => piece.is_item || names_only_a_kind(title),
        all => all[1..].iter().flat_map(|heading| words(heading)).any(|word| RULE_TOPICS.contains(&word.as_str())),
    };
    (is_promised || is_instruction(&piece.text)).then_some(kind)
}

fn content(mut piece: Piece, kind: Option<Kind>, role: &Role, common: &Content) -> Content {
    let is_opening = |heading: &str| OPENINGS.contains(&words(heading).collect::<Vec<_>>().join(" ").as_str());
    let opening = piece.headings.pop_if(|heading| piece.is_item && is_opening(heading));
    let by_heading = kind_by_heading(&piece);
    let is_rule = opening.is_some() || (role.instructs && is_instruction(&piece.text));
    let kind = match kind.or(by_heading) {
        _ if piece.is_ticked.is_some() && !role.instructs => Kind::Goal,
        Some(named) => named,
        None if is_rule => Kind::Rule,
        None => Kind::Fact,
    };
    Content {
        kind,
        text: opening.map_or(piece.text.clone(), |opening| format!("{opening}: {}", piece.text)),
        // A heading such as `Rules` or `CLAUDE.md` says nothing about what stands under it.
        title: piece.headings.pop().filter(|it| !it.ends_with(".md") && !names_only_a_kind(it)),
        done: kind == Kind::Goal && piece.is_ticked == Some(true),
        paths: if kind.is_standing() { common.paths.clone() } else { Vec::new() },
        ..common.clone()
    }
}
