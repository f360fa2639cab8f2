//! Gives each file one name, however a client spells its path.
//!
//! Invariant: purely lexical. Links are not followed and no file needs to exist.

/// Where a call happens: the project's root, and the folder that relative paths start from.
#[derive(Clone, Copy, Debug)]
pub struct Place<'a> {
    pub root: &'a str,
    pub cwd: &'a str,
}

impl Place<'_> {
    /// The path with `/` separators: relative to the root when inside it (`.` for the root itself), else absolute.
    pub fn relative(&self, path: &str) -> String {
        let root = resolve("", self.root);
        let full = resolve(&resolve(&root, self.cwd), path);
        let root = root.trim_end_matches('/');
        let inside = full.split_at_checked(root.len()).filter(|(head, _)| {
            // Windows ignores case, and its clients disagree about it.
            *head == root || has_drive(root) && head.eq_ignore_ascii_case(root)
        });
        match inside {
            Some((_, "" | "/")) => ".".to_owned(),
            Some((_, rest)) if rest.starts_with('/') => outside_worktree(&rest[1..]).to_owned(),
            _ => full,
        }
    }
}

/// Claude Code keeps worktrees inside the checkout. A file in one is the project's file of that name.
fn outside_worktree(path: &str) -> &str {
    path.strip_prefix(".claude/worktrees/").and_then(|rest| rest.split_once('/')).map_or(path, |(_, file)| file)
}

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':'] | [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic())
}

pub(super) fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\']) || path == "~" || path.starts_with("~/") || has_drive(path)
}

/// `path` as seen from the already resolved folder `base`, without `.` and `..`.
pub(super) fn resolve(base: &str, path: &str) -> String {
    let mut path = path.strip_prefix(r"\\?\").unwrap_or(path).replace('\\', "/");
    // Git Bash writes `C:\x` as `/c/x`.
    if has_drive(base)
        && let [b'/', letter @ (b'a'..=b'z' | b'A'..=b'Z'), b'/', ..] = path.as_bytes()
    {
        path = format!("{}:{}", char::from(*letter), &path[2..]);
    }
    if !is_absolute(&path) {
        path = format!("{base}/{path}");
    }
    if has_drive(&path) {
        path[..1].make_ascii_lowercase();
    }
    let (anchor, rest) = path.split_once('/').unwrap_or((&path, ""));
    let mut parts = Vec::new();
    for part in rest.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    format!("{anchor}/{}", parts.join("/"))
}
