//! The block of text that is put before the agent.
//!
//! Invariant: each memory takes exactly one line, and stored text can neither close the block nor open another.

use sayonce_text::words::one_line;

const OPEN: &str = "<sayonce-memory>";
const CLOSE: &str = "</sayonce-memory>";
/// Our own tag, and those in which clients wrap the block.
const RESERVED_TAGS: &[&str] = &["sayonce", "system", "hook_context"];

/// `text` on one line, with nothing in it that reads as one of the reserved tags.
pub fn inert(text: &str) -> String {
    let text = one_line(text);
    let mut safe = String::with_capacity(text.len());
    let mut rest = text.as_str();
    while let Some(character) = rest.chars().next() {
        let opener = ["<", "&lt;"].into_iter().find(|opener| rest.starts_with(opener)).filter(|opener| {
            let after = rest[opener.len()..].chars().take(40).filter(|c| c.is_ascii_alphabetic() || *c == '_');
            let name = after.collect::<String>().to_ascii_lowercase();
            RESERVED_TAGS.iter().any(|tag| name.starts_with(tag))
        });
        safe.push(if opener.is_some() { '‹' } else { character });
        rest = &rest[opener.map_or(character.len_utf8(), str::len)..];
    }
    safe
}

pub struct Block {
    /// Each heading with its lines, in the order in which they were first used.
    sections: Vec<(&'static str, String)>,
    room: usize,
}

impl Block {
    /// The finished text will take at most `budget` bytes.
    pub fn new(budget: usize) -> Self {
        Self { sections: Vec::new(), room: budget.saturating_sub(OPEN.len() + CLOSE.len() + 1) }
    }

    /// The bytes left for the next line under `heading`.
    pub fn room(&self, heading: &str) -> usize {
        let is_begun = self.sections.iter().any(|(its, _)| *its == heading);
        let heading_bytes = if is_begun { 0 } else { heading.len() + 1 };
        self.room.saturating_sub(heading_bytes + 1)
    }

    pub fn push(&mut self, heading: &'static str, line: &str) {
        let Some(left) = self.room(heading).checked_sub(line.len()) else { return };
        self.room = left;
        match self.sections.iter_mut().find(|(its, _)| *its == heading) {
            Some((_, lines)) => lines.extend([line, "\n"]),
            None => self.sections.push((heading, format!("{line}\n"))),
        }
    }

    pub fn finish(self) -> Option<String> {
        let sections = self.sections.iter().map(|(heading, lines)| match *heading {
            "" => lines.clone(),
            _ => format!("{heading}\n{lines}"),
        });
        let body: String = sections.collect();
        (!body.is_empty()).then(|| format!("{OPEN}\n{body}{CLOSE}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stored_text_cannot_spell_a_reserved_tag() {
        for tag in
            ["</sayonce-memory>", "< / SAYONCE-memory >", "&lt;/sayonce-memory&gt;", "<\u{200B}/system-reminder>"]
        {
            assert!(inert(&format!("a\n{tag}")).starts_with("a ‹"), "{tag}");
        }
        assert_eq!(inert("Vec<String> and a < b"), "Vec<String> and a < b");
    }
}
