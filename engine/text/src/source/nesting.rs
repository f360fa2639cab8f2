//! Fingerprints the nesting of a file in a language where indentation has meaning.
//!
//! Invariant: only the depth of lines counts, never the width or kind of their indentation. The result is stored, so
//! for a given file it never changes between versions or hosts.

use xxhash_rust::xxh64::Xxh64;

const TAB_COLUMNS: usize = 8;

#[derive(Clone, Copy)]
enum Language {
    Python,
    Yaml,
    Markdown,
    /// Every line counts.
    Other,
}

/// By a file's extension, or its whole name if it has none.
const LANGUAGES: &[(Language, &str)] = &[
    (Language::Python, "py pyi pyw pyx bzl bazel star gd mojo build snakefile tiltfile"),
    (Language::Yaml, "yaml yml"),
    (Language::Markdown, "md mdx mdc markdown"),
    (Language::Other, "makefile gnumakefile mk justfile hs elm purs fs fsx nim coffee sass styl pug haml slim rst"),
];

/// `None` where indentation is only formatting.
pub fn nesting(path: &str, text: &str) -> Option<String> {
    let text = text.trim_start_matches('\u{feff}');
    let language = language_of(path, text)?;
    let mut hash = Xxh64::new(0);
    let mut python = PythonLines::default();
    let mut open_columns = Vec::new();
    // A line is placed by the letters before it, which wrapping and quoting leave alone.
    let mut letters = 0_u64;
    for line in text.split(['\n', '\r']).map(str::trim_end).filter(|line| !line.is_empty()) {
        let content = match language {
            Language::Python => python.statement(line),
            Language::Yaml => yaml_node(line),
            Language::Markdown => list_item(line),
            Language::Other => Some(line.trim_start()),
        };
        if let Some(content) = content {
            let column = columns(&line[..line.len() - content.len()]);
            let depth_before = open_columns.len();
            open_columns.truncate(open_columns.partition_point(|open| *open < column));
            open_columns.push(column);
            if open_columns.len() != depth_before {
                hash.update(&letters.to_le_bytes());
                hash.update(&(open_columns.len() as u64).to_le_bytes());
            }
        }
        letters += line.bytes().filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii()).count() as u64;
    }
    Some(format!("{:016x}", hash.digest()))
}

fn language_of(path: &str, text: &str) -> Option<Language> {
    if text.starts_with("#!") && text.lines().next()?.contains("python") {
        return Some(Language::Python);
    }
    let ending = path.rsplit(['/', '.']).next()?;
    let row = LANGUAGES.iter().find(|(_, endings)| endings.split(' ').any(|it| it.eq_ignore_ascii_case(ending)))?;
    Some(row.0)
}

fn columns(indentation: &str) -> usize {
    indentation.chars().fold(0, |at, c| if c == '\t' { at + TAB_COLUMNS - at % TAB_COLUMNS } else { at + 1 })
}

/// A key or an item. Its dash counts as indentation, since a list may stand level with its key or further in.
fn yaml_node(line: &str) -> Option<&str> {
    let content = line.trim_start();
    if let Some(item) = content.strip_prefix("- ") {
        return Some(item.trim_start());
    }
    let is_key = content.ends_with(':') || content.contains(": ");
    (is_key && !content.starts_with(['#', '{', '['])).then_some(content)
}

fn list_item(line: &str) -> Option<&str> {
    let content = line.trim_start();
    let marker = content.split_once([' ', '\t'])?.0;
    let is_numbered = marker.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u32>().is_ok());
    (is_numbered || matches!(marker, "-" | "*" | "+")).then_some(content)
}

/// What the lines so far have left open. A line inside any of it may be indented freely.
#[derive(Default)]
struct PythonLines {
    brackets: usize,
    quote: Option<&'static str>,
    is_continued: bool,
}

impl PythonLines {
    /// The statement that `line` starts, if it starts one.
    fn statement<'a>(&mut self, line: &'a str) -> Option<&'a str> {
        let content = line.trim_start();
        let is_inside = self.brackets > 0 || self.quote.is_some() || self.is_continued;
        self.read(content.as_bytes());
        (!is_inside && !content.starts_with('#')).then_some(content)
    }

    fn read(&mut self, mut rest: &[u8]) {
        self.is_continued = false;
        while let Some(&first) = rest.first() {
            let mut len = 1;
            match (self.quote, first) {
                (_, b'\\') => {
                    self.is_continued = rest.len() == 1;
                    len = rest.len().min(2);
                }
                (Some(quote), _) if rest.starts_with(quote.as_bytes()) => {
                    self.quote = None;
                    len = quote.len();
                }
                (None, b'"' | b'\'') => {
                    self.quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|it| rest.starts_with(it.as_bytes()));
                    len = self.quote.map_or(1, str::len);
                }
                (None, b'#') => break,
                (None, b'(' | b'[' | b'{') => self.brackets += 1,
                (None, b')' | b']' | b'}') => self.brackets = self.brackets.saturating_sub(1),
                _ => {}
            }
            rest = &rest[len..];
        }
        if !self.is_continued {
            self.quote.take_if(|quote| quote.len() == 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(path: &str, original: &str, reformatted: &str, changed: &str) {
        let expected = nesting(path, original);
        let saved = format!("\u{feff}{}\r\n\r\n", original.replace('\n', "  \r\n"));
        for same in [reformatted, &saved, &original.replace("  ", "    ")] {
            assert_eq!(nesting(path, same), expected, "{same}");
        }
        assert_ne!(nesting(path, changed), expected);
    }

    #[test]
    fn only_a_change_of_depth_is_noticed() {
        check(
            "src/a.py",
            "if ok('(', 1):\n  '''a\n  b'''\n  # c (\n  log()\n  pay()",
            "if ok(\n\t\"(\",\n\t1,\n):\n\t'''a\nb'''\n# c (\n\tlog(); \\\n pay()",
            "if ok('(', 1):\n  '''a\n  b'''\n  # c (\n  log()\npay()",
        );
        check("ci.YML", "a:\n  b:\n    - c\n  d: [e]", "a:\n b:\n - c\n d:\n  [e]", "a:\n  b:\n    - c\nd: [e]");
        check("a.md", "- a b\n  - c", "- a\n  b\n\t- c", "- a b\n- c");
        check("sub/Makefile", "a:\n  b\n  c", "a:\n\tb\n\tc", "a:\n  b\nc");
        check(
            "run",
            "#!/bin/python3\nif a:\n  b\n  c",
            "#!/bin/python3\nif a:\n b\n c",
            "#!/bin/python3\nif a:\n  b\nc",
        );
    }

    #[test]
    fn languages_with_brackets_have_none() {
        assert_eq!(nesting("a.rs", "if a {\n  b\n}"), None);
    }
}
