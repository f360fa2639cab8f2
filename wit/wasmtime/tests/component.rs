//! Runs the component that `cargo xtask component` built.

use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use sayonce::{Durability, InMemoryStorage, Library, Storage};
use sayonce_wasmtime::memories::{ErrorCode, Kind, Listing, Note, Origin, Prompt, Query, Scope};
use sayonce_wasmtime::{Compiled, Error, Limits, Sandbox};
use wasmtime::component::types::ComponentItem;

static COMPILED: LazyLock<Compiled> = LazyLock::new(|| {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../target/sayonce.cwasm");
    // SAFETY: this checkout's own build made the file.
    unsafe { Compiled::from_machine_code(&path) }.expect("`cargo xtask component` builds the component")
});

const EVERYTHING: Listing = Listing { limit: None, kinds: Vec::new(), scope: None };

/// One store, as the component and the native library see it.
fn open() -> (Sandbox, Library, InMemoryStorage) {
    let storage = InMemoryStorage::new(1, || 1_800_000_000_000);
    let sandbox = Sandbox::new(&COMPILED, storage.clone(), "/home", "shop").unwrap();
    (sandbox, Library::open(storage.clone(), "/home", "shop").unwrap(), storage)
}

fn note(text: &str) -> Note {
    let (kind, scope, origin) = (None, None, Origin::User);
    Note { text: text.into(), kind, reason: None, files: Vec::new(), replaces: None, scope, origin }
}

fn query(text: &str) -> Query {
    Query { text: text.into(), limit: None, kinds: Vec::new(), scope: None }
}

#[track_caller]
fn code<T: std::fmt::Debug>(outcome: Result<T, Error>) -> ErrorCode {
    match outcome {
        Err(Error::Refused(error)) => error.code,
        other => panic!("expected a refusal, not {other:?}"),
    }
}

#[test]
fn it_imports_only_the_host_interface() {
    let (shape, engine) = (COMPILED.component().component_type(), COMPILED.component().engine());
    let mut imports = Vec::new();
    for (interface, import) in shape.imports(engine) {
        let ComponentItem::ComponentInstance(instance) = import.ty else { panic!("{interface} is no interface") };
        assert_eq!(interface, "sayonce:memory/host@0.1.0");
        let functions = instance.exports(engine).filter(|(_, it)| matches!(it.ty, ComponentItem::ComponentFunc(_)));
        imports.extend(functions.map(|(name, _)| name.to_owned()));
    }
    imports.sort();
    let expected = "[method]file.read [method]file.size append list now open publish random remove";
    assert_eq!(imports.join(" "), expected);
    assert_eq!(shape.exports(engine).map(|(name, _)| name).collect::<Vec<_>>(), ["sayonce:memory/memories@0.1.0"]);
}

#[test]
fn every_field_crosses_the_interface() {
    let (mut sandbox, native, _) = open();
    let old = sandbox.remember(&Note { origin: Origin::Agent, ..note("Invoice totals are rounded once") }).unwrap();
    let decision = Note {
        kind: Some(Kind::Decision),
        reason: Some("税務署 asks for it".into()),
        files: vec!["src/invoice.ts".into()],
        replaces: Some(old.id),
        origin: Origin::Agent,
        ..note("Invoice totals are rounded per line with banker's rounding")
    };
    let new = sandbox.remember(&decision).unwrap();
    assert_eq!((new.kind, new.origin), (Kind::Decision, Origin::Agent));
    assert_eq!((&new.text, &new.reason, &new.files), (&decision.text, &decision.reason, &decision.files));
    let personal =
        sandbox.remember(&Note { scope: Some(Scope::User), ..note("My invoice address is in Leeds") }).unwrap();
    assert_eq!(native.list(Default::default()).unwrap().len(), 2);

    let mut recall = |query| sandbox.recall(&query).unwrap().into_iter().map(|it| it.memory.id).collect::<Vec<_>>();
    assert_eq!(recall(Query { kinds: vec![Kind::Decision], ..query("invoice") }), [new.id.as_str()]);
    assert_eq!(recall(Query { scope: Some(Scope::User), ..query("invoice") }), [personal.id.as_str()]);
    assert_eq!(recall(Query { limit: Some(1), ..query("invoice") }).len(), 1);

    let text = "why are invoice totals rounded per line?".to_owned();
    let prompt = Prompt { text, seen: vec![personal.id], max_bytes: None, max_memories: None };
    let context = sandbox.context(&prompt).unwrap();
    assert!(context.text.contains(&new.id) && context.memories.len() == 1, "{context:?}");
    assert_eq!(sandbox.context(&Prompt { max_bytes: Some(10), ..prompt }).unwrap().text, "");

    sandbox.forget(&new.id).unwrap();
    assert!(sandbox.list(&Listing { scope: Some(Scope::Project), ..EVERYTHING }).unwrap().is_empty());
}

#[test]
fn it_ranks_as_the_native_engine_does_over_an_index_that_both_wrote() {
    let (mut sandbox, native, storage) = open();
    let things = ["invoice", "cache", "deploy script", "Straße", "検索 index", "retryPolicy", "session token"];
    let deeds = ["is rounded", "expires", "fails on arm64", "is rebuilt nightly", "needs review"];
    for number in 0..120 {
        let text = format!("The {} {} in service {number}", things[number % 7], deeds[number % 5]);
        if number % 30 < 15 {
            drop(sandbox.remember(&note(&text)).unwrap())
        } else {
            drop(native.remember(text).unwrap())
        }
    }
    assert!(storage.paths().iter().any(|path| path.ends_with(".idx")));
    for text in ["invoice rounding", "why does the cahce expire", "straße", "検索", "retry policy on arm64"] {
        let theirs: Vec<_> = sandbox.recall(&query(text)).unwrap().into_iter().map(|it| it.memory.id).collect();
        let ours: Vec<_> = native.recall(text).unwrap().into_iter().map(|it| it.memory.id).collect();
        assert_eq!(theirs, ours, "{text}");
        assert_eq!(ours.len(), 10, "{text}");
    }
}

#[test]
fn the_interface_has_every_kind_and_origin_of_the_engine() {
    let (mut sandbox, native, _) = open();
    for (&kind, &origin) in sayonce::Kind::ALL.iter().zip(sayonce::Origin::ALL.iter().cycle()) {
        let mut note = sayonce::Note::from(format!("A {kind} from {origin}"));
        (note.kind, note.origin, note.files) = (Some(kind), origin, vec!["a.rs".into()]);
        let memory = sandbox.forget(&native.remember(note).unwrap().id).unwrap();
        assert_eq!(format!("{:?} {:?}", memory.kind, memory.origin), format!("Kind::{kind:?} Origin::{origin:?}"));
    }
}

#[test]
fn errors_are_typed() {
    let (mut sandbox, _, storage) = open();
    assert_eq!(code(sandbox.remember(&note(" "))), ErrorCode::Invalid);
    assert_eq!(code(sandbox.forget("abcdefgh1234")), ErrorCode::NotFound);
    storage.publish("/home/user/log/1.jsonl", br#"{"v":2}"#, Durability::Durable).unwrap();
    assert_eq!(code(sandbox.remember(&Note { scope: Some(Scope::User), ..note("Use tabs") })), ErrorCode::NewerFormat);
}

#[test]
fn a_call_past_a_limit_is_stopped_and_the_next_one_works() {
    let (mut sandbox, ..) = open();
    let memory = sandbox.remember(&note("The staging port is 8443")).unwrap();

    sandbox.limits.time = Duration::ZERO;
    assert!(matches!(sandbox.recall(&query("port")), Err(Error::OutOfTime)));

    sandbox.limits = Limits { memory_bytes: 16 << 20, ..Limits::default() };
    assert!(matches!(sandbox.recall(&query(&"port ".repeat(4 << 20))), Err(Error::OutOfMemory)));

    assert_eq!(sandbox.list(&EVERYTHING).unwrap()[0].id, memory.id);
}
