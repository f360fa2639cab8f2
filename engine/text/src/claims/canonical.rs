//! Reduces a statement to a form that is equal when the same thing was said twice.
//!
//! Invariant: numbers, names, symbols and negation survive, so an update never passes for a repeat.

use unicode_normalization::UnicodeNormalization;

/// `text` without differences of white space, Unicode form, final punctuation or sentence case.
pub fn canonical(text: &str) -> String {
    let plain: String = text.chars().map(plain_form).nfc().collect();
    let mut words = Vec::new();
    let mut starts_sentence = true;
    for word in without_final_stop(plain.trim()).split_whitespace() {
        words.push(if starts_sentence && is_capitalised(word) { word.to_lowercase() } else { word.to_owned() });
        starts_sentence = word.ends_with(['.', '!', '?']);
    }
    words.join(" ")
}

/// Folds width and typography only. Full compatibility folding would turn `10²` into `102`.
fn plain_form(c: char) -> char {
    match c {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '！'..='～' => char::from_u32(u32::from(c) - u32::from('！') + u32::from('!')).unwrap_or(c),
        _ => c,
    }
}

/// A stop that follows a space or a slash is an argument, as in `git add .` and `go test ./...`.
fn without_final_stop(text: &str) -> &str {
    let trimmed = text.trim_end_matches(['.', '!', '。', '…', ';', ',']);
    if trimmed.is_empty() || trimmed.ends_with([' ', '/']) { text } else { trimmed }
}

/// `Deploys`, but not `LoadGuard`, `API` or `Cargo.toml`.
fn is_capitalised(word: &str) -> bool {
    word.trim_end_matches([',', ':', '.']).chars().skip(1).all(|c| c.is_lowercase() || "'-".contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_manner_of_writing_is_folded() {
        for (a, b) in [
            ("The port is 8080.", "the  port is\n8080"),
            ("Don’t push. Ask first!", "don't push. ask first"),
            ("cafe\u{301} menu", "Café menu"),
            ("端口是８０８０。", "端口是8080"),
        ] {
            assert_eq!(canonical(a), canonical(b));
        }
        for (a, b) in [
            ("the port is 8443", "the port is 9443"),
            ("use C++", "use C"),
            ("set DEBUG", "set debug"),
            ("LoadGuard is slow", "loadguard is slow"),
            ("run git add .", "run git add"),
            ("the limit is 10²", "the limit is 102"),
            ("it is cached", "it is cached?"),
        ] {
            assert_ne!(canonical(a), canonical(b));
        }
    }
}
