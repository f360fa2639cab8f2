//! One opened project, with its settings and its model. It knows no feature.

pub mod app;
pub mod background;
pub mod config;
pub mod model;
pub mod project;
pub mod view;
