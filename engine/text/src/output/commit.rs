/// The hash in git's report of a new commit: `[main 1a2b3c4] Add a cache`.
pub fn commit_hash(output: &str) -> Option<&str> {
    output.lines().rev().find_map(|line| {
        let (place, _) = line.strip_prefix('[')?.split_once("] ")?;
        let (_, hash) = place.rsplit_once(' ')?;
        let is_hash = (7..=64).contains(&hash.len()) && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_hash.then_some(hash)
    })
}
