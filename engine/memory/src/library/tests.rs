use serde_json::json;

use super::*;
use crate::{InMemoryStorage, Kind, Scope};

fn storage() -> InMemoryStorage {
    InMemoryStorage::new(1, || 1_800_000_000_000)
}

fn open(storage: &InMemoryStorage, project: &str) -> Library {
    Library::open(storage.clone(), "/home", project).unwrap()
}

fn texts(library: &Library) -> Vec<String> {
    let mut texts: Vec<_> = library.list(Listing::default()).unwrap().into_iter().map(|it| it.text).collect();
    texts.sort();
    texts
}

#[test]
fn each_call_sees_what_others_wrote() {
    let storage = storage();
    let one = open(&storage, "shop");
    let other = open(&storage, "shop");
    assert!(texts(&one).is_empty());
    let memory = other.remember("The staging port is 8443").unwrap();
    assert_eq!(one.recall("staging port").unwrap()[0].memory, memory);
    other.forget(&memory.id).unwrap();
    assert!(one.recall("staging port").unwrap().is_empty());
}

#[test]
fn only_user_scope_crosses_projects() {
    let storage = storage();
    let shop = open(&storage, "../shop");
    let blog = open(&storage, "abcdefgh1234");
    shop.remember("Prices are in cents").unwrap();
    shop.remember(Note { scope: Some(Scope::User), .."Write British English".into() }).unwrap();
    blog.remember("Posts are Markdown").unwrap();
    assert_eq!(texts(&blog), ["Posts are Markdown", "Write British English"]);
    let keys: Vec<_> = storage.list("/home/projects").unwrap().into_iter().map(|entry| entry.name).collect();
    assert!(keys.contains(&"abcdefgh1234".to_owned()) && keys.iter().all(|key| key.len() == 12), "{keys:?}");
}

#[test]
fn records_have_the_json_of_the_executable() {
    let library = open(&storage(), "shop");
    let note = json!({"text": "Use pnpm", "kind": "rule", "reason": "one lockfile", "files": ["package.json"]});
    let memory = library.remember(serde_json::from_value::<Note>(note).unwrap()).unwrap();
    let found = library.recall("pnpm").unwrap().remove(0);
    let expected = json!({
        "id": memory.id, "kind": "rule", "text": "Use pnpm", "time": "2027-01-15T08:00:00Z", "scope": "project",
        "origin": "user", "reason": "one lockfile", "files": ["package.json"], "score": found.score,
    });
    assert_eq!(serde_json::to_value(&found).unwrap(), expected);
    assert!(serde_json::from_value::<Note>(json!({"text": "a", "kinds": "rule"})).is_err());
}

#[test]
fn a_replaced_memory_is_gone_and_filters_apply() {
    let library = open(&storage(), "shop");
    let old = library.remember("The cache is Redis").unwrap();
    library
        .remember(Note { replaces: Some(old.id), kind: Some(Kind::Decision), .."The cache is in process".into() })
        .unwrap();
    library.remember("The cache key holds the locale").unwrap();
    assert_eq!(texts(&library), ["The cache is in process", "The cache key holds the locale"]);
    assert_eq!(library.recall(Query { kinds: vec![Kind::Decision], .."cache".into() }).unwrap().len(), 1);
    assert_eq!(library.list(Listing { limit: Some(1), ..Listing::default() }).unwrap().len(), 1);
}

#[test]
fn context_holds_what_bears_on_the_prompt_and_is_not_seen() {
    let library = open(&storage(), "shop");
    let memory = library.remember("Invoice totals are rounded per line with banker's rounding").unwrap();
    let prompt = "why are invoice totals rounded per line?";
    let context = library.context(prompt).unwrap();
    assert!(context.text.contains(&memory.id) && context.memories == [memory.clone()], "{context:?}");
    assert_eq!(library.context(Prompt { seen: vec![memory.id], ..prompt.into() }).unwrap().text, "");
    assert_eq!(library.context("ok").unwrap().text, "");
}

#[test]
fn bad_input_is_refused() {
    let library = open(&storage(), "shop");
    assert!(matches!(library.remember(" "), Err(Error::Invalid(_))));
    assert!(matches!(library.forget("abcdefgh1234"), Err(Error::NotFound(_))));
    assert!(matches!(Library::open(storage(), "/home", ""), Err(Error::Invalid(_))));
}

#[test]
fn an_agent_names_the_scope_to_replace_a_memory_for_every_project() {
    let library = open(&storage(), "shop");
    let by_agent = |text: &str| Note { origin: crate::Origin::Agent, ..Note::from(text) };
    let old = library.remember(Note { scope: Some(Scope::User), ..by_agent("The port is 8080") }).unwrap();
    let new = Note { replaces: Some(old.id), ..by_agent("The port is 9090") };
    assert!(library.remember(new.clone()).unwrap_err().to_string().contains("is for every project"));
    assert_eq!(texts(&library), ["The port is 8080"]);
    library.remember(Note { scope: Some(Scope::User), ..new }).unwrap();
    assert_eq!(texts(&library), ["The port is 9090"]);
}

#[test]
fn only_another_live_memory_replaces_one() {
    let library = open(&storage(), "shop");
    let old = library.remember("The logo is blue").unwrap();
    let gone = library.remember("Invoices go out on Mondays").unwrap();
    library.forget(&gone.id).unwrap();
    let memory = library.store.get(&old.id).unwrap();
    for successor in [&old.id, &gone.id, "000000000000"] {
        let refusal = library.store.replace(&memory, &successor.parse().unwrap()).unwrap_err();
        assert!(refusal.to_string().contains("only another live memory"), "{refusal}");
    }
    assert_eq!(texts(&library), ["The logo is blue"]);
}
