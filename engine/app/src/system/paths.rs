//! Paths as text, since the engine has no platform of its own. They are written with `/`, and read with either slash.

const SEPARATORS: [char; 2] = ['/', '\\'];

pub fn join(folder: &str, name: &str) -> String {
    format!("{}/{name}", folder.trim_end_matches(SEPARATORS))
}

/// `None` at the top.
pub fn parent(path: &str) -> Option<&str> {
    let path = path.trim_end_matches(SEPARATORS);
    let at = path.rfind(SEPARATORS)?;
    Some(if at == 0 || path[..at].ends_with(':') { &path[..=at] } else { &path[..at] })
}

pub fn name(path: &str) -> &str {
    path.trim_end_matches(SEPARATORS).rsplit(SEPARATORS).next().unwrap_or(path)
}

pub fn is_absolute(path: &str) -> bool {
    path.starts_with(SEPARATORS)
        || matches!(path.as_bytes(), [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic())
}

/// `c:/a` for `/c:/a`, as editors on Windows spell a folder.
pub fn without_uri_slash(path: &str) -> &str {
    match path.as_bytes() {
        [b'/', drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic() => &path[1..],
        _ => path,
    }
}

/// Whether `path` is `folder` or lies in it.
pub fn is_within(path: &str, folder: &str) -> bool {
    join(path, "").replace('\\', "/").starts_with(&join(folder, "").replace('\\', "/"))
}

/// `path` as seen from `folder`.
pub fn resolve(folder: &str, path: &str) -> String {
    if is_absolute(path) { path.to_owned() } else { join(folder, path) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parents_end_at_the_top() {
        let ancestors = |path: &'static str| std::iter::successors(Some(path), |path| parent(path)).collect::<Vec<_>>();
        assert_eq!(ancestors("/a/b/"), ["/a/b/", "/a", "/"]);
        assert_eq!(ancestors(r"C:\a b\c"), [r"C:\a b\c", r"C:\a b", r"C:\"]);
    }
}
