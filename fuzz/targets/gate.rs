//! What has passed the gate has nothing left to take out.

#![no_main]

use sayonce_text::redact::{printable, screen};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let screened = screen(text);
    assert_eq!(screen(&screened), screened);
    assert!(!screened.to_ascii_lowercase().contains("<private>"));
    let shown = printable(text);
    assert!(!shown.contains(|c: char| c.is_control() && c != '\n' && c != '\t'));
});
