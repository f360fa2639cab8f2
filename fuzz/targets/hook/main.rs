//! Any lines are one session's hook payloads, and its transcript too. A hook answers with JSON or not at all, never
//! grants a permission, and writes only in the home.

#![no_main]

use std::rc::Rc;

use sayonce_app::{FakeHost, Next};
use sayonce_memory::{Durability, InMemoryStorage, Storage};
use serde_json::Value;

const HOME: &str = "/home/me/.sayonce";
const TRANSCRIPT: &str = "/transcript.jsonl";
const MAX_PAYLOADS: usize = 12;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let files = InMemoryStorage::new(1, || 1_800_000_000_000);
    files.publish(TRANSCRIPT, bytes, Durability::Disposable).unwrap();
    for payload in bytes.split(|byte| *byte == b'\n').take(MAX_PAYLOADS) {
        let machine = Rc::new(FakeHost {
            variables: vec![("HOME", "/home/me")],
            working_folder: "/p",
            files: files.clone(),
            input: payload.to_vec().into(),
            ..FakeHost::default()
        });
        assert!(matches!(sayonce_app::run(machine.clone(), &["hook".to_owned()]), Next::Exit(0)));
        let output = machine.output.take();
        if !output.is_empty() {
            let answer: Value = serde_json::from_str(&output).unwrap();
            let decisions =
                [&answer["hookSpecificOutput"]["permissionDecision"], &answer["decision"], &answer["permission"]];
            assert!(decisions.iter().all(|decision| *decision != "allow"), "{output}");
        }
    }
    for path in files.paths().iter().filter(|path| *path != TRANSCRIPT) {
        assert!(path.starts_with(HOME) && !path.contains("/../"), "{path}");
    }
});
