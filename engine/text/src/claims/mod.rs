//! Compares two statements: whether they say the same, make the same point, or contradict each other.

mod canonical;
mod contradiction;
mod point;
mod polarity;

pub use canonical::canonical;
pub use contradiction::contradicts;
pub use point::{Likeness, is_akin, is_faithful, likeness};
pub use polarity::wanted_and_unwanted;
