//! What a caller can ask for. It knows no command line, MCP or HTTP.

pub mod change;
pub mod health;
pub mod report;
pub mod selection;
pub mod upkeep;
