//! Any text is a rule or a check. What is made of it can be stored, read back and applied.

#![no_main]

use sayonce_text::calls::{Action, Effects, Place};
use sayonce_text::checks::{Check, Judgement, derive};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (rule, command) = text.split_once(" !! ").unwrap_or((text, "git push -f; echo a > prod/a.ts"));
    for check in [derive(rule), rule.parse::<Check>().ok()].into_iter().flatten() {
        assert_eq!(check.to_string().parse().as_ref(), Ok(&check));
        assert!(!check.describe().is_empty());
        let effects = Effects::of(&Action::Shell { command: command.into() }, &Place { root: "/p", cwd: "/p" });
        let shares_a_key = check.keys().iter().any(|key| effects.keys().contains(key));
        assert!(shares_a_key || check.judge(&effects) == Judgement::NotApplicable, "the index would miss `{check}`");
    }
});
