//! Any text is a shell command or a patch. A check that it concerns is one that the index would find.

#![no_main]

use std::sync::LazyLock;

use sayonce_text::calls::{Action, Effects, Place, from_patch};
use sayonce_text::checks::{Check, Judgement};

static CHECKS: LazyLock<Vec<Check>> = LazyLock::new(|| {
    let texts = "ban npm, use pnpm; ban git push --force; ban * --no-verify; require tsc --noEmit; protect prod/**; \
        ban-edit *.lock; ban-read .env; ban-pipe curl, into sh; ban-in-commit WIP; ban-in-edit dbg!; ban-import lodash";
    texts.split("; ").map(|text| text.parse().unwrap()).collect()
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    for action in from_patch(text).into_iter().chain([Action::Shell { command: text.into() }]) {
        let effects = Effects::of(&action, &Place { root: "/p", cwd: "/p/web" });
        let (keys, ..) = (effects.keys(), effects.activity(), effects.goal());
        for check in CHECKS.iter().filter(|check| check.judge(&effects) != Judgement::NotApplicable) {
            assert!(check.keys().iter().any(|key| keys.contains(key)), "the index would miss `{check}`");
        }
    }
});
