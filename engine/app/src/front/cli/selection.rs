//! The flags that `recall`, `list` and `forget` share.

use sayonce_memory::record::content::{Kind, Scope};

use super::choice;
use crate::ops::selection::Selection;

#[derive(Clone, clap::Args)]
pub struct SelectionArgs {
    /// Only this kind; may be repeated
    #[arg(long = "kind", value_name = "KIND", value_parser = choice::<Kind>(Kind::NAMES), ignore_case = true)]
    kinds: Vec<Kind>,
    /// Only memories about this file
    #[arg(long, value_name = "PATH")]
    file: Option<String>,
    /// Only this project's memories, or only those for every project
    #[arg(long, value_parser = choice::<Scope>(Scope::NAMES), ignore_case = true)]
    scope: Option<Scope>,
    /// Only from this date on: 2026-03-04, yesterday, monday, 3d, "last week"
    #[arg(long, value_name = "DATE")]
    since: Option<String>,
    /// Only up to the end of this date
    #[arg(long, value_name = "DATE")]
    until: Option<String>,
}

impl From<SelectionArgs> for Selection {
    fn from(SelectionArgs { kinds, file, scope, since, until }: SelectionArgs) -> Self {
        Self { kinds, file, scope, since, until }
    }
}
