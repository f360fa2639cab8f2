//! Removes the shell's quoting from a word.
//!
//! Invariant: quoting carries over from one piece of a word to the next, since an expansion may sit inside quotes.

#[derive(Default)]
pub(super) struct Unquoted {
    pub text: String,
    quote: Option<char>,
}

impl Unquoted {
    pub fn push_source(&mut self, source: &str) {
        let mut chars = source.chars();
        while let Some(next) = chars.next() {
            match (self.quote, next) {
                (Some(quote), _) if quote == next => self.quote = None,
                (None, '\'' | '"') => self.quote = Some(next),
                (None | Some('"'), '\\') => match chars.next() {
                    Some('\n') | None => {}
                    Some(escaped) if self.quote.is_none() || "$`\"\\".contains(escaped) => self.text.push(escaped),
                    Some(other) => self.text.extend(['\\', other]),
                },
                _ => self.text.push(next),
            }
        }
    }
}
