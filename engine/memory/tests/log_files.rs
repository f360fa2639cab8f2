//! Log files that are damaged, saved by an editor, or written by a later release.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use sayonce_memory::record::content::Content;
use sayonce_memory::record::id::Id;
use sayonce_memory::record::memory::Memory;
use sayonce_memory::shelf::keys::Key;
use sayonce_memory::shelf::{Effort, Pace, RollUp};
use sayonce_memory::store::recall::Search;
use sayonce_memory::store::{Store, Writer};
use sayonce_memory::{Durability, Entry, Error, File, InMemoryStorage, Kind, Origin, Scope, Storage, StorageError};

const TEXTS: [&str; 3] = ["Deploys run on Tuesdays", "The cache lives in Zürich", "The vault word is heliotrope"];

struct Home(InMemoryStorage);

fn open(storage: impl Storage + 'static, pace: Pace) -> Store {
    Store::open(Rc::new(storage), "/home", &Id::derived(&["project"]), pace)
}

impl Home {
    /// With each of `TEXTS` in a log file of its own.
    fn new() -> Self {
        let home = Self(InMemoryStorage::new(1, || 1_800_000_000_000));
        TEXTS.iter().for_each(|text| drop(home.remember(text, Pace::Patient).unwrap()));
        home
    }

    fn store(&self) -> Store {
        open(self.0.clone(), Pace::Patient)
    }

    fn remember(&self, text: &str, pace: Pace) -> Result<Memory, Error> {
        let store = open(self.0.clone(), pace);
        Ok(store.remember(Content::new(Kind::Fact, text, Origin::User, store.now()), Scope::Project)?.memory)
    }

    fn memory(&self, text: &str) -> Memory {
        self.store().all(&Key::Live).unwrap().into_iter().find(|memory| memory.text == text).unwrap()
    }

    fn texts(&self) -> Vec<String> {
        let mut texts: Vec<_> = self.store().all(&Key::Live).unwrap().iter().map(|it| it.text.clone()).collect();
        texts.sort();
        texts
    }

    fn pack(&self) {
        self.store().project.upkeep(Effort::Full).unwrap();
    }

    fn paths_holding(&self, bytes: impl AsRef<[u8]>) -> Vec<String> {
        let holds = |path: &String| memchr::memmem::find(&self.0.read(path).unwrap(), bytes.as_ref()).is_some();
        self.0.paths().into_iter().filter(holds).collect()
    }

    fn log_holding(&self, text: &str) -> Option<String> {
        self.paths_holding(text).into_iter().find(|path| path.ends_with(".jsonl"))
    }

    /// Rewrites the log file that holds `text`.
    fn rewrite(&self, text: &str, change: impl FnOnce(String) -> Vec<u8>) {
        let path = self.log_holding(text).unwrap();
        let old = String::from_utf8(self.0.read(&path).unwrap()).unwrap();
        self.0.publish(&path, &change(old), Durability::Durable).unwrap();
    }

    fn add_file(&self, text: &str) {
        let path = format!("{}/added.jsonl", self.store().project.log_folder());
        self.0.publish(&path, text.as_bytes(), Durability::Durable).unwrap();
    }
}

#[test]
fn a_damaged_line_costs_only_itself_and_is_reported_and_set_aside() {
    type Damage = fn(&[u8]) -> Vec<u8>;
    let damages: [Damage; 5] = [
        |line| line[..line.len() / 2].to_vec(),
        |line| [&line[..40], &[0; 9], &line[40..]].concat(),
        |line| [&line[..line.len() - 9], &[0xFF], &line[line.len() - 9..]].concat(),
        |_| b"<<<<<<< HEAD".to_vec(),
        |_| b"[".repeat(100_000),
    ];
    for (damage, is_packed) in damages.into_iter().flat_map(|damage| [(damage, false), (damage, true)]) {
        let (home, mut damaged) = (Home::new(), Vec::new());
        if is_packed {
            home.pack();
        }
        home.rewrite(TEXTS[0], |text| {
            let line = text.lines().find(|line| line.contains(TEXTS[0])).unwrap();
            damaged = damage(line.as_bytes());
            let (before, after) = text.split_once(line).unwrap();
            [before.as_bytes(), &damaged, after.as_bytes()].concat()
        });
        assert_eq!(home.texts(), TEXTS[1..]);
        assert_eq!(home.store().project.audit().unwrap().damaged_lines, 1);

        home.pack();
        let audit = home.store().project.audit().unwrap();
        assert_eq!((audit.damaged_lines, audit.mismatched, audit.set_aside.len()), (0, 0, 1));
        assert_eq!(home.paths_holding(&damaged), audit.set_aside);
        assert_eq!(home.texts(), TEXTS[1..]);
    }
}

/// The index still covers such a file, because its size is the same.
#[test]
fn a_flipped_byte_in_an_indexed_file_is_set_aside_by_mending() {
    let home = Home::new();
    home.pack();
    home.rewrite(TEXTS[0], |text| text.replace("Deploys run", "Deploys\"run").into_bytes());
    assert_eq!(home.store().project.audit().unwrap().damaged_lines, 1);
    home.store().project.mend().unwrap();
    let audit = home.store().project.audit().unwrap();
    assert_eq!((audit.damaged_lines, audit.mismatched, audit.set_aside.len()), (0, 0, 1));
    assert_eq!(home.texts(), TEXTS[1..]);
}

#[test]
fn a_file_that_an_editor_saved_reads_the_same() {
    let savings: [fn(String) -> Vec<u8>; 5] = [
        |text| format!("\u{FEFF}{text}").into_bytes(),
        |text| text.replace('\n', "\r\n\r\n  ").into_bytes(),
        |text| text.trim_end().into(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for save in savings {
        let home = Home::new();
        home.pack();
        home.rewrite(TEXTS[1], save);
        assert_eq!(home.texts(), TEXTS);
        home.pack();
        assert_eq!(home.texts(), TEXTS);
        assert!(home.store().project.audit().unwrap().set_aside.is_empty());
    }
}

#[test]
fn damage_anywhere_in_the_index_changes_no_answer() {
    let home = Home::new();
    home.pack();
    let path = home.0.paths().into_iter().find(|path| path.ends_with(".idx")).unwrap();
    let sound = home.0.read(&path).unwrap();
    for at in (0..sound.len()).step_by(sound.len() / 100) {
        let mut flipped = sound.clone();
        flipped[at] ^= 0x10;
        for bytes in [&flipped, &sound[..at]] {
            home.0.publish(&path, bytes, Durability::Disposable).unwrap();
            assert_eq!(home.store().recall(Search::new("vault", 1)).unwrap()[0].memory.text, TEXTS[2], "byte {at}");
            assert_eq!(home.texts(), TEXTS, "byte {at}");
        }
    }
}

#[test]
fn unknown_fields_and_types_survive_packing_and_an_edit() {
    let lines = [
        r#"{"v":1,"type":"memory","id":"aaaaaaaaaaa1","memory":"aaaaaaaaaaaa","at":"2030-01-01T00:00:00Z","signed":[1.50],"body":{"text":"Use tabs","mood":{"a":1}}}"#,
        r#"{"v":1,"type":"vote","id":"aaaaaaaaaaa2","memory":"aaaaaaaaaaaa","at":"2030-01-01T00:00:00Z","body":7}"#,
        r#"{"v":1,"type":"banner","id":"aaaaaaaaaaa3","at":"2030-01-01T00:00:00Z"}"#,
        r#"{"v":1,"type":"memory","id":"bbbbbbbbbbb1","memory":"bbbbbbbbbbbb","at":"2030-01-01T00:00:00Z","body":{"kind":"dream","text":"x"}}"#,
    ];
    let home = Home::new();
    home.add_file(&lines.join("\n"));
    home.pack();
    let edited = home.store().edit(home.memory("Use tabs"), Writer::User, |it| it.text = "Use spaces".into()).unwrap();
    home.pack();
    for line in lines {
        assert!(home.log_holding(line).is_some_and(|path| !path.ends_with("added.jsonl")), "{line}");
    }
    assert_eq!(home.store().find(&edited.id).unwrap().unwrap().unknown["mood"], serde_json::json!({"a": 1}));
    assert_eq!(home.texts().len(), TEXTS.len() + 1);
    assert_eq!(home.store().project.audit().unwrap().unreadable, ["bbbbbbbbbbbb".parse::<Id>().unwrap()]);
}

#[test]
fn a_newer_format_is_read_around_and_never_written_beside() {
    let large_pack = format!("{{\"v\":2,\"type\":\"pack\"}}\n{}", "{\"v\":2,\"shape\":\"new\"}\n".repeat(15_000));
    for newer in [r#"{"v":2,"shape":"new"}"#, &large_pack] {
        let home = Home::new();
        home.add_file(newer);
        let before = home.0.paths();
        let (store, memory) = (home.store(), home.memory(TEXTS[0]));
        let outcomes = [
            home.remember("Use tabs", Pace::Patient).map(drop),
            home.remember("Use tabs", Pace::Prompt).map(drop),
            store.forget(&mut [memory.clone()], Writer::User),
            store.purge(&[memory]).map(drop),
            store.project.upkeep(Effort::Full),
            store.project.mend(),
        ];
        for outcome in outcomes {
            assert!(matches!(outcome, Err(Error::NewerFormat(2))), "{outcome:?}");
        }
        assert_eq!(home.0.paths(), before);
        assert_eq!(home.texts(), TEXTS);
        assert_eq!(store.project.audit().unwrap().newer_format, Some(2));
    }
}

#[test]
fn a_purge_reaches_the_evidence_for_other_memories() {
    let home = Home::new();
    let (store, other) = (home.store(), home.memory(TEXTS[0]));
    let showing = serde_json::json!({
        "id": "aaaaaaaaaaaa", "time": store.now(), "session": "bbbbbbbbbbbb", "via": "start", "bytes": 80,
        "verdict": "violated", "evidence": format!("! echo \"{}\"", TEXTS[2]),
    });
    let record = RollUp::new(&store.project).record(&other.id, serde_json::from_value(showing).unwrap());
    store.project.write(std::slice::from_ref(&record)).unwrap();
    home.pack();

    home.store().purge(&[home.memory(TEXTS[2])]).unwrap();
    assert_eq!(home.store().project.absorb(vec![record]).unwrap(), 0);
    assert_eq!(home.paths_holding("heliotrop"), [""; 0]);
    assert_eq!(home.store().usage(&other).unwrap().counts.violated, 1);
}

/// Runs another process to its end, just before one step of this one.
struct Interrupted {
    storage: InMemoryStorage,
    steps_left: Cell<usize>,
    other: Rc<RefCell<Option<Other>>>,
}

type Other = Box<dyn FnOnce()>;

impl Interrupted {
    fn step(&self) -> &InMemoryStorage {
        if self.steps_left.replace(self.steps_left.get().saturating_sub(1)) == 0 {
            self.other.take().into_iter().for_each(|other| other());
        }
        &self.storage
    }
}

impl Storage for Interrupted {
    fn list(&self, folder: &str) -> Result<Vec<Entry>, StorageError> {
        self.step().list(folder)
    }

    fn open(&self, path: &str) -> Result<Box<dyn File>, StorageError> {
        self.step().open(path)
    }

    fn publish(&self, path: &str, bytes: &[u8], durability: Durability) -> Result<(), StorageError> {
        self.step().publish(path, bytes, durability)
    }

    fn append(&self, path: &str, bytes: &[u8]) -> Result<(), StorageError> {
        self.step().append(path, bytes)
    }

    fn remove(&self, path: &str) -> Result<(), StorageError> {
        self.step().remove(path)
    }

    fn now(&self) -> i64 {
        self.storage.now()
    }

    fn random(&self, bytes: &mut [u8]) {
        self.storage.random(bytes);
    }
}

#[test]
fn a_purge_leaves_no_bytes_at_whichever_step_it_meets_a_packer() {
    for is_packer_interrupted in [true, false] {
        for step in 0.. {
            let home = Home::new();
            home.pack();
            let memory = home.store().edit(home.memory(TEXTS[2]), Writer::User, |it| it.pinned = true).unwrap();
            home.rewrite(r#""pinned""#, |line| format!("{line}{}", &line[..line.len() - 5]).into_bytes());

            let mut jobs: [Box<dyn FnOnce(Store)>; 2] = [
                Box::new(|store| store.project.upkeep(Effort::Full).unwrap()),
                Box::new(|store| drop(store.purge(&[memory]).unwrap())),
            ];
            jobs.rotate_left(usize::from(!is_packer_interrupted));
            let ([first, second], store) = (jobs, home.store());
            let other = Rc::new(RefCell::new(Some(Box::new(|| second(store)) as Other)));
            let storage = Interrupted { storage: home.0.clone(), steps_left: step.into(), other: other.clone() };
            first(open(storage, Pace::Patient));
            if other.borrow().is_some() {
                assert!(step > 20, "only {step} steps were tried");
                break;
            }
            assert_eq!(home.paths_holding("heliotrop"), [""; 0], "step {step}");
            assert_eq!(home.texts(), TEXTS[..2]);
        }
    }
}

/// Every further copy makes the tail longer for all the other writers, who would then pack it too.
#[test]
fn writers_leave_one_copy_of_a_record_at_whichever_step_they_meet() {
    // The larger tail is one that readers pack before they read.
    for padding in [0, 256 * 1024] {
        for step in 0.. {
            let home = Home::new();
            (0..8).for_each(|n| drop(home.remember(&format!("Queue {n} drains"), Pace::Prompt).unwrap()));
            home.add_file(&" ".repeat(padding));
            let write = |store: Store, text| {
                store.remember(Content::new(Kind::Goal, text, Origin::User, store.now()), Scope::Project).unwrap();
            };
            let store = home.store();
            let other = Rc::new(RefCell::new(Some(Box::new(move || write(store, "Second")) as Other)));
            let storage = Interrupted { storage: home.0.clone(), steps_left: step.into(), other: other.clone() };
            write(open(storage, Pace::Patient), "First");
            if other.borrow().is_some() {
                break;
            }
            let copies = home.paths_holding(TEXTS[0]).into_iter().filter(|path| path.ends_with(".jsonl"));
            assert_eq!((copies.count(), home.texts().len()), (1, TEXTS.len() + 10), "step {step}");
        }
    }
}
