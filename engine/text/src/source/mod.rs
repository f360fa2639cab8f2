//! Reads source files: the symbols that they define, and a fingerprint that ignores formatting.

mod fingerprint;
mod nesting;
mod symbols;

pub use fingerprint::{as_fingerprinted, fingerprint};
pub use nesting::nesting;
pub use symbols::{defined_symbols, has_symbol, named_symbols};
