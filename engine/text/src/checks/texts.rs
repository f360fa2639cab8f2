//! Finds a banned text or import in source code.

/// Code is only mentioned in a comment, whereas a marker such as `TODO` or `@ts-ignore` lives there.
pub(super) fn uses(source: &str, text: &str) -> usize {
    let is_code = !text.starts_with(['/', '#', '@'])
        && (text.contains(['.', '(', '{', '!']) || text.ends_with(" any") || text.ends_with(' '));
    let is_comment = |line: &&str| ["//", "# ", "/*", "* "].iter().any(|mark| line.trim_start().starts_with(mark));
    match is_code && !text.contains('\n') {
        true => source.lines().filter(|line| !is_comment(line)).map(|line| occurrences(line, text)).sum(),
        false => occurrences(source, text),
    }
}

/// Counts the lines that import `package` or a part of it, in JavaScript, Python, Rust, Go, Java or Ruby.
pub(super) fn imports(text: &str, package: &str) -> usize {
    let imports_it = |line: &&str| {
        let line = line.trim_start();
        let quoted = ["from ", "require(", "require ", "import(", "import "]
            .iter()
            .find_map(|keyword| line.split_once(keyword).and_then(|(_, rest)| rest.strip_prefix(['\'', '"'])));
        let is_bare = !line.contains(['\'', '"']);
        let module = if is_bare {
            ["import ", "from ", "use "].iter().find_map(|keyword| line.strip_prefix(keyword))
        } else {
            quoted
        };
        let rest = module.and_then(|module| module.strip_prefix(package));
        !line.starts_with(['/', '#', '*'])
            && rest.is_some_and(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || "-_".contains(c)))
    };
    text.lines().filter(imports_it).count()
}

/// Counts `needle` where it is not part of a longer word: `print(` is not in `pprint(`.
pub(super) fn occurrences(text: &str, needle: &str) -> usize {
    let in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let stands_alone = |&(at, _): &(usize, &str)| {
        !(needle.starts_with(in_word) && text[..at].ends_with(in_word)
            || needle.ends_with(in_word) && text[at + needle.len()..].starts_with(in_word))
    };
    text.match_indices(needle).filter(stands_alone).count()
}
