//! The globs that limit a memory to some files. One that starts with `!` takes files out again.

use super::glob::Glob;
use crate::words::shorten;

const EVERY_FILE: &[&str] = &["*", "**", "**/*", "*.*", "**/*.*", "./**", "./**/*", "/**", "/**/*"];

/// Refuses a glob that would never match what its writer meant.
pub fn check_paths(paths: &[String]) -> Result<(), String> {
    for path in paths {
        if let Some(fault) = Glob::fault(path.strip_prefix('!').unwrap_or(path)) {
            return Err(format!("the glob `{}` {fault}", shorten(path, 80)));
        }
    }
    Ok(())
}

/// Whether `paths` leave any file of the project out.
pub fn is_limiting(paths: &[String]) -> bool {
    let names_all = paths.is_empty() || paths.iter().any(|path| EVERY_FILE.contains(&path.as_str()));
    !names_all || paths.iter().any(|path| path.starts_with('!'))
}

#[derive(Debug)]
pub(super) struct Paths {
    pub included: Vec<Glob>,
    excluded: Vec<Glob>,
}

impl Paths {
    pub fn new(paths: &[String]) -> Self {
        let mut included: Vec<_> = paths.iter().map(String::as_str).filter(|path| !path.starts_with('!')).collect();
        if included.is_empty() {
            included.push("*");
        }
        Self {
            included: included.into_iter().filter_map(Glob::new).collect(),
            excluded: paths.iter().filter_map(|path| Glob::new(path.strip_prefix('!')?)).collect(),
        }
    }

    pub fn cover(&self, path: &str) -> bool {
        let any_covers = |globs: &[Glob]| globs.iter().any(|glob| glob.covers(path));
        any_covers(&self.included) && !any_covers(&self.excluded)
    }
}
