use std::collections::BTreeSet;
use std::rc::Rc;

use super::*;
use crate::record::content::{Content, Kind, Origin, Scope};
use crate::shelf::keys::Key;
use crate::shelf::{Effort, Pace};
use crate::store::Writer;
use crate::{Durability, InMemoryStorage};

/// A text means its last letter.
struct LastLetter(Id);

fn vector(text: &str) -> Vec<f32> {
    (b'a'..=b'z').map(|letter| f32::from(text.as_bytes().last() == Some(&letter))).collect()
}

impl Embedder for LastLetter {
    fn id(&self) -> &Id {
        &self.0
    }

    fn calibration(&self) -> Calibration {
        Calibration { unrelated: 0.0, multilingual: true }
    }

    fn embed_query(&self, text: &str, _: Purpose) -> Option<Vec<f32>> {
        Some(vector(text))
    }
}

fn model() -> Id {
    Id::derived(&["model"])
}

fn open() -> Store {
    let mut store =
        Store::open(Rc::new(InMemoryStorage::new(1, || 1_700_000_000_000)), "/home", &Id::derived(&[]), Pace::Patient);
    store.embedder = Some(Rc::new(LastLetter(model())));
    store
}

fn remember(store: &Store, text: &str) {
    store.remember(Content::new(Kind::Episode, text, Origin::User, store.now()), Scope::Project).unwrap();
}

/// How many vectors had to be computed.
fn fill(store: &Store) -> usize {
    let wanted = store.project.wanting_vectors(&model(), usize::MAX).unwrap();
    store.project.add_vectors(&model(), wanted.iter().map(|it| (it.label, vector(&it.text)))).unwrap();
    wanted.len()
}

fn filed(store: &Store) -> Vec<Label> {
    store.project.vector_files(None).unwrap().into_iter().flat_map(|file| file.labels).collect()
}

fn found(store: &Store, query: &str) -> BTreeSet<String> {
    store.recall(Search::new(query, 100)).unwrap().into_iter().map(|found| found.memory.content.text).collect()
}

#[test]
fn each_wording_is_computed_once_and_goes_with_its_memory() {
    for seed in 0..4 {
        let store = open();
        let mut dice = fastrand::Rng::with_seed(seed);
        let mut lacking = BTreeSet::new();
        for step in 0..60 {
            let text = format!("note {step} topic{}", dice.char('a'..='j'));
            let memory = dice.choice(store.all(&Key::Live).unwrap());
            match (dice.u8(..8), memory) {
                (0, Some(memory)) => {
                    lacking.insert(memory.id.clone());
                    store.edit(memory, Writer::User, |content| content.text = text).unwrap();
                }
                (1, Some(memory)) => {
                    lacking.remove(&memory.id);
                    store.purge(&[memory]).unwrap();
                    assert_eq!(filed(&store).len(), store.count(&Key::Live).unwrap() - lacking.len(), "seed {seed}");
                }
                (2, _) => store.project.mend().unwrap(),
                (3, _) => store.project.upkeep(Effort::Full).unwrap(),
                (4 | 5, _) => assert_eq!(fill(&store), std::mem::take(&mut lacking).len(), "seed {seed}"),
                _ => {
                    let content = Content::new(Kind::Episode, text, Origin::User, store.now());
                    lacking.insert(store.remember(content, Scope::Project).unwrap().memory.id);
                }
            }
        }
        fill(&store);
        let texts = store.all(&Key::Live).unwrap().into_iter().map(|memory| memory.content.text);
        assert_eq!(found(&store, "zzzza"), texts.filter(|text| text.ends_with('a')).collect(), "seed {seed}");
    }
}

#[test]
fn a_vector_that_arrives_after_the_purge_is_dropped() {
    let store = open();
    remember(&store, "the client is zeta");
    let wanted = store.project.wanting_vectors(&model(), 1).unwrap();
    store.purge(&store.all(&Key::Live).unwrap()).unwrap();
    store.project.add_vectors(&model(), [(wanted[0].label, vector("a"))]).unwrap();
    assert_eq!(filed(&store), []);
}

#[test]
fn files_stay_few() {
    let store = open();
    for number in 0..40 {
        remember(&store, &format!("note {number}"));
        fill(&store);
        assert!(store.project.vector_files(None).unwrap().len() < 6);
    }
    assert_eq!(filed(&store).len(), 40);
}

#[test]
fn any_damage_leaves_keywords_and_is_computed_again() {
    let store = open();
    remember(&store, "the client is zeta");
    fill(&store);
    let only_file = || store.project.vector_files(None).unwrap().remove(0).path;
    let sound = store.storage().read(&only_file()).unwrap();
    let flipped = |at: usize| [&sound[..at], &[!sound[at]], &sound[at + 1..]].concat();
    for damaged in (0..sound.len()).flat_map(|at| [flipped(at), sound[..at].to_vec()]) {
        store.storage().publish(&only_file(), &damaged, Durability::Disposable).unwrap();
        assert_eq!((found(&store, "qqqqa").len(), found(&store, "client").len()), (0, 1));
        assert_eq!((fill(&store), found(&store, "qqqqa").len()), (1, 1));
    }
}
