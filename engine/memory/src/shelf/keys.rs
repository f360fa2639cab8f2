//! How records become index documents, and the exact keys by which they are fetched.

use std::collections::BTreeSet;

use sayonce_search::Document;
use sayonce_text::checks::{Deed, Occasion};
use sayonce_text::claims;

use super::vectors::Label;
use crate::record::content::{Content, Kind, Origin, Scope};
use crate::record::fold::fold;
use crate::record::id::Id;
use crate::record::line::{self, Record, Subject};
use crate::record::memory::Memory;
use crate::record::tier::{Precedence, Tier};
use crate::record::usage;

/// Goes into segment names. Raise it when keys change, or the checks that rules imply.
pub const VERSION: u32 = 6;
/// Of the keys that this version gives the rules in `checks/wordings.txt`.
#[cfg(test)]
const DIGEST: &str = "422b472581d14fe5";

pub enum Key<'a> {
    Subject(&'a Subject),
    /// Every live memory.
    Live,
    Retired,
    Kind(Kind),
    /// Live memories of a tier other than advice.
    Tier(Tier),
    OpenGoal,
    /// Advice that a session may start with.
    Start(Precedence),
    /// Those of them that are pinned.
    Pinned,
    /// Advice that names a deed, or a command or path with this key.
    Occasion(String),
    /// The episodes of a worktree and a branch.
    Thread {
        worktree: Option<&'a str>,
        branch: Option<&'a str>,
    },
    /// The usage of a memory that a call or the user has shown to be violated.
    Violated,
    /// Memories that say the same as this.
    Same(&'a Content),
    File(&'a str),
    /// Advice about a file. Episodes and fixes only list theirs.
    NoteOn(&'a str),
    /// Memories that name any file.
    WithFiles,
    Episode(&'a str),
    Origin(Origin),
    Fix(&'a str),
    /// Memories whose check may concern a call that has this key.
    Check(&'a str),
    /// Newer memories that seem to contradict this one.
    Contradicts(&'a Id),
    /// Memories that may need the user's decision.
    Undecided,
}

impl Key<'_> {
    pub(super) fn is_derived(&self) -> bool {
        matches!(self, Self::Same(_) | Self::Check(_))
    }

    pub fn text(&self) -> String {
        match self {
            Self::Subject(Subject::Memory(id)) => format!("id:{id}"),
            Self::Subject(Subject::Usage(id)) => format!("usage:{id}"),
            Self::Subject(Subject::Shelf) => "shelf".into(),
            Self::Live => "live".into(),
            Self::Retired => "retired".into(),
            Self::Kind(kind) => format!("kind:{kind}"),
            Self::Tier(tier) => format!("tier:{tier}"),
            Self::OpenGoal => "open".into(),
            Self::Start(precedence) => format!("start:{precedence}"),
            Self::Pinned => "pinned".into(),
            Self::Occasion(key) => format!("on:{key}"),
            Self::Thread { worktree, branch } => format!("thread:{}\0{}", worktree.unwrap_or(""), branch.unwrap_or("")),
            Self::Violated => "violated".into(),
            Self::Same(content) => sameness(content),
            Self::File(path) => format!("file:{path}"),
            Self::NoteOn(path) => format!("note:{path}"),
            Self::WithFiles => "files".into(),
            Self::Episode(episode) => format!("episode:{episode}"),
            Self::Origin(origin) => format!("origin:{origin}"),
            Self::Fix(signature) => format!("fix:{signature}"),
            Self::Check(key) => format!("check:{key}"),
            Self::Contradicts(id) => format!("contradicts:{id}"),
            Self::Undecided => "undecided".into(),
        }
    }
}

/// The id of the memory that a document holds, from the document's own id.
pub(super) fn memory_id_in(document: &[u8]) -> Option<&[u8]> {
    document.strip_prefix(b"id:")?.get(..crate::record::id::LENGTH)
}

fn sameness(content: &Content) -> String {
    let mut key = format!("same:{}", claims::canonical(&content.text));
    // The same words about another task, file or path are another memory.
    if let Some(verdict) = content.verdict {
        let fields = [&content.task, &content.draft].map(|field| claims::canonical(field.as_deref().unwrap_or("")));
        key += &format!("\0{verdict}\0{}", fields.join("\0"));
    }
    let files: &[String] = if content.kind == Kind::File { &content.files } else { &[] };
    key.extend(content.title.iter().chain(files).chain(&content.paths).flat_map(|part| ["\0", part]));
    key
}

/// The keys that are read off a memory's fields.
fn plain_keys(memory: &Memory) -> Vec<Key<'_>> {
    if !memory.is_live() {
        return vec![Key::Retired];
    }
    let worktree = memory.worktree.as_deref();
    let branch = memory.branch.as_deref();
    let is_contested = memory.proposal.is_some() || !memory.conflicts.is_empty() || !memory.contradicts.is_empty();
    let tier = memory.tier();
    let flags = [
        (tier != Tier::Advice && !memory.is_turn(), Key::Tier(tier)),
        (memory.kind == Kind::Goal && !memory.done, Key::OpenGoal),
        (memory.kind == Kind::Episode && !memory.is_turn(), Key::Thread { worktree, branch }),
        (!memory.files.is_empty(), Key::WithFiles),
        (is_contested || memory.is_unreviewed(), Key::Undecided),
    ];
    [Key::Live, Key::Kind(memory.kind), Key::Origin(memory.origin)]
        .into_iter()
        .chain(flags.into_iter().filter_map(|(holds, key)| holds.then_some(key)))
        .chain(memory.files.iter().map(|file| Key::File(file)))
        .chain(memory.episode.as_deref().map(Key::Episode))
        .chain(memory.signature.as_deref().map(Key::Fix))
        .chain(memory.contradicts.iter().map(Key::Contradicts))
        .chain(delivery_keys(memory))
        .collect()
}

fn delivery_keys(memory: &Memory) -> Vec<Key<'_>> {
    let mut keys = Vec::new();
    if !memory.files.is_empty() && memory.kind != Kind::Fix && memory.tier() == Tier::Advice {
        keys.extend(memory.files.iter().map(|file| Key::NoteOn(file)));
    }
    let precedence = memory.precedence();
    if precedence.is_none() && memory.paths.is_empty() {
        return keys;
    }
    keys.extend(precedence.map(Key::Start));
    if memory.pinned && precedence.is_some() {
        keys.push(Key::Pinned);
    }
    if memory.paths.is_empty() {
        keys.extend(Deed::named_in(&memory.text).into_iter().map(|deed| Key::Occasion(deed.key())));
    }
    let named: BTreeSet<_> = Occasion::all_in(&memory.text, &memory.paths).iter().flat_map(Occasion::keys).collect();
    keys.extend(named.into_iter().map(Key::Occasion));
    keys
}

/// What a search can be limited to: a kind, and whether it may be injected for a prompt.
pub fn class(kind: Kind, is_injectable: bool) -> u8 {
    const WITHHELD: u8 = 16;
    if is_injectable { kind as u8 } else { kind as u8 + WITHHELD }
}

/// The keys that take a reading of a memory's words.
fn derived_keys(memory: &Memory) -> Vec<String> {
    if !memory.is_live() || memory.is_turn() {
        return Vec::new();
    }
    let check_keys = memory.effective_check().map(|check| check.keys()).unwrap_or_default();
    check_keys.iter().map(|key| Key::Check(key)).chain([Key::Same(memory)]).map(|key| key.text()).collect()
}

/// The document that holds `records`. Only a live memory has text to be found by.
pub fn document(subject: &Subject, records: &[Record]) -> Document {
    document_with(subject, records, derived_keys)
}

/// The same without the derived keys, which most readers of a tail never ask for.
pub fn plain_document(subject: &Subject, records: &[Record]) -> Document {
    document_with(subject, records, |_| Vec::new())
}

fn document_with(subject: &Subject, records: &[Record], more_keys: fn(&Memory) -> Vec<String>) -> Document {
    let id = Key::Subject(subject).text();
    let mut document = Document { keys: vec![id.clone()], id, payload: line::encode(records), ..Document::default() };
    if records.iter().any(usage::shows_violation) {
        document.keys.push(Key::Violated.text());
    }
    if let Some(memory) = fold(records, Scope::Project) {
        document.keys.extend(plain_keys(&memory).iter().map(Key::text).chain(more_keys(&memory)));
        document.time = memory.time.0;
        document.position = memory.position;
        if memory.is_live() {
            document.text = memory.searchable();
            document.id += &Label::suffix(&document.text);
            document.class = class(memory.kind, memory.kind == Kind::Episode || memory.tier() == Tier::Advice);
            document.pinned = memory.pinned;
            document.episode = memory.content.episode;
        }
    }
    document
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys_of_rule(text: &str) -> Vec<String> {
        let memory = Memory {
            id: Id::derived(&[text]),
            content: Content { kind: Kind::Rule, text: text.into(), ..Content::default() },
            scope: Scope::Project,
            retired: None,
            conflicts: Vec::new(),
            lineage: Default::default(),
        };
        plain_keys(&memory).iter().map(Key::text).chain(derived_keys(&memory)).collect()
    }

    #[test]
    fn the_version_rises_when_keys_change() {
        let wordings = include_str!("../../../text/src/checks/wordings.txt");
        let rules = wordings.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(" => "));
        let keys: Vec<_> = rules.flat_map(|(rule, _)| keys_of_rule(rule)).collect();
        assert!(keys.iter().any(|key| key.starts_with("check:")));
        let digest = format!("{:016x}", xxhash_rust::xxh64::xxh64(keys.join("\n").as_bytes(), 0));
        assert_eq!(
            digest, DIGEST,
            "stored indexes hold the old keys: raise VERSION, unless only wordings.txt changed, and pin the new DIGEST"
        );
    }
}
