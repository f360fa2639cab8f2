//! Reads what a command printed: whether it failed, and by which key that error is known again.

mod commit;
mod error_key;
mod failure;

pub use commit::commit_hash;
pub use failure::{Signature, error_signature, looks_failed, tells_of_passing};
