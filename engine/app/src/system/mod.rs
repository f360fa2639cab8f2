//! The machine: its files, folders, streams and endpoints. It knows no project and no agent.

pub mod endpoint;
#[cfg(any(test, feature = "fake-host"))]
pub mod fake_host;
pub mod faults;
pub mod finding;
pub mod home;
pub mod host;
pub mod json;
pub mod paths;
pub mod reporter;
pub mod text_file;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
