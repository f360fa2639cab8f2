//! Removes what the writer marked `<private>`.
//!
//! Invariant: a mistake in the markup hides more, never less. An unclosed span runs to the end of the text.

use std::borrow::Cow;

/// Bounds the search for a tag's `<`.
const MAX_TAG_BYTES: usize = 96;

enum Tag {
    Open,
    Close,
}

pub(super) fn strip(text: &str) -> Cow<'_, str> {
    if !memchr::memchr_iter(b'>', text.as_bytes()).any(|at| final_tag(&text[..=at]).is_some()) {
        return Cow::Borrowed(text);
    }
    let mut kept = String::with_capacity(text.len());
    let mut depth = 0_usize;
    for piece in text.split_inclusive('>') {
        if depth > 0 {
            match final_tag(piece) {
                Some((Tag::Open, _)) => depth += 1,
                Some((Tag::Close, _)) => depth -= 1,
                None => {}
            }
            continue;
        }
        // Tags are sought in the output, because removing a span can join two halves of another tag.
        kept.push_str(piece);
        if let Some((Tag::Open, start)) = final_tag(&kept) {
            kept.truncate(start);
            depth = 1;
        }
    }
    if kept.len() == text.len() { Cow::Borrowed(text) } else { Cow::Owned(kept) }
}

/// The `private` tag with which `text` ends, and its byte offset.
fn final_tag(text: &str) -> Option<(Tag, usize)> {
    let text = text.strip_suffix('>')?;
    let window = text.len().saturating_sub(MAX_TAG_BYTES);
    let start = window + memchr::memrchr(b'<', &text.as_bytes()[window..])?;
    let inside = text[start + 1..].trim();
    let (tag, inside) = inside.strip_prefix('/').map_or((Tag::Open, inside), |name| (Tag::Close, name.trim_start()));
    let (name, attributes) = inside.split_once(char::is_whitespace).unwrap_or((inside, ""));
    // `<private key>` is a placeholder, not a tag with an attribute.
    let is_tag = attributes.is_empty() || (attributes.contains('=') && !attributes.contains('>'));
    (is_tag && name.eq_ignore_ascii_case("private")).then_some((tag, start))
}
