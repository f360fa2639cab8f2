//! Any text is a prompt, a command's output or source code. A correction holds only words that were typed.

#![no_main]

use sayonce_memory::reading;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Some(typed) = reading::typed_text(text)
        && let Some(caught) = reading::Utterance::read(&typed).correction(reading::Setting::AfterWork)
    {
        assert!(caught.words.split_whitespace().all(|word| typed.contains(word)));
    }
    let (newer, older) = text.split_at(text.floor_char_boundary(text.len() / 2));
    std::hint::black_box((
        reading::contradicts(newer, older),
        reading::likeness(newer, older),
        reading::canonical(text),
        reading::is_chatter(text),
        reading::error_signature(text),
        reading::looks_failed(text),
        reading::defined_symbols(text),
        reading::named_symbols(newer).iter().any(|symbol| reading::has_symbol(older, symbol)),
        reading::fingerprint(text.as_bytes()),
    ));
});
