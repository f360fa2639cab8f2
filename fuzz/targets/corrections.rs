//! Any text is a prompt, a command's output or source code. A correction holds only words that were typed.

#![no_main]

use sayonce_text::{claims, output, prompts, source};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Some(typed) = prompts::typed_text(text)
        && let Some(caught) = prompts::Utterance::read(&typed).correction(prompts::Setting::AfterWork)
    {
        assert!(caught.words.split_whitespace().all(|word| typed.contains(word)));
    }
    let (newer, older) = text.split_at(text.floor_char_boundary(text.len() / 2));
    std::hint::black_box((
        claims::contradicts(newer, older),
        claims::likeness(newer, older),
        claims::canonical(text),
        prompts::is_chatter(text),
        output::error_signature(text),
        output::looks_failed(text),
        source::defined_symbols(text),
        source::named_symbols(newer).iter().any(|symbol| source::has_symbol(older, symbol)),
        source::fingerprint(text.as_bytes()),
    ));
});
