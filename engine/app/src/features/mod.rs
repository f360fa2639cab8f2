//! One capability each. None knows who called it.

pub mod backup;
pub mod check;
pub mod import;
pub mod model_health;
pub mod summary;
pub mod sync;
pub mod team;
pub mod vectors;
