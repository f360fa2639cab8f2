//! A regular expression in a check.
//!
//! Invariant: matching takes linear time, and `^` and `$` hold at the ends of every line.

use std::fmt;

use regex_lite::{Regex, RegexBuilder};

use super::syntax::CheckError;

/// Of the compiled form, which each byte of the text is run through.
const MAX_COMPILED_BYTES: usize = 64 * 1024;
const MAX_COUNTED: usize = 256;

#[derive(Clone, Debug)]
pub(super) struct Pattern(Regex);

impl Pattern {
    pub fn new(pattern: &str) -> Result<Self, CheckError> {
        // A quote needs no escape, and is printed with one.
        let pattern = &pattern.split("\\\\").map(|part| part.replace("\\\"", "\"")).collect::<Vec<_>>().join("\\\\");
        let built = RegexBuilder::new(pattern).multi_line(true).crlf(true).size_limit(MAX_COMPILED_BYTES).build();
        built.map(Self).map_err(|cause| CheckError::Pattern { pattern: pattern.to_owned(), cause: cause.to_string() })
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.0.is_match(text)
    }

    pub fn count(&self, text: &str) -> usize {
        // Each search may run to the end of the text, so their number is bounded.
        self.0.find_iter(text).take(MAX_COUNTED).count()
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_str() == other.0.as_str()
    }
}

impl Eq for Pattern {}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0.as_str())
    }
}
