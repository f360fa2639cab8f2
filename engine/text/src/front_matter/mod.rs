//! Reads front matter as people and agents type it. A YAML parser would cut `see #12` short and refuse `*.rs` and
//! bare colons, so a value here is whatever stands after its key.

mod banner;

use serde_json::Value;

pub use self::banner::split;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// A team file: keys do not nest, and only a `#` that starts a line is a comment.
    Team,
    /// Another program's file: nested keys are fields too, and ` #` starts a comment anywhere.
    Foreign,
}

impl Dialect {
    fn is_content(self, line: &str) -> bool {
        let start = if self == Self::Team { line } else { line.trim_start() };
        !line.trim().is_empty() && !start.starts_with('#')
    }

    /// Whether `next` is a part of the value that `line` begins with `first`.
    fn continues(self, line: &str, first: &str, next: &str) -> bool {
        let is_deeper = indent(next) > indent(line);
        match self {
            Self::Team => is_deeper || next.trim_start().starts_with("- "),
            Self::Foreign if is_unsaid(first) => next.trim_start().starts_with('-'),
            Self::Foreign => is_deeper,
        }
    }

    /// A key or a value, without its quotes.
    pub fn scalar(self, text: &str) -> String {
        let text = text.trim();
        match self {
            Self::Team => wholly_quoted(text).unwrap_or_else(|| text.to_owned()),
            Self::Foreign => leading_quoted(text).unwrap_or_else(|| without_comment(text).to_owned()),
        }
    }

    /// The entries of `a, "b, c", *.{d,e}`.
    pub fn entries(self, list: &str) -> Vec<String> {
        let mut depth = 0_u32;
        let mut quote = None;
        let mut is_at_start = true;
        let is_separator = move |c: char| {
            match c {
                _ if quote == Some(c) => quote = None,
                _ if quote.is_some() => {}
                '"' | '\'' if is_at_start => quote = Some(c),
                '{' | '[' => depth += 1,
                '}' | ']' => depth = depth.saturating_sub(1),
                _ => {}
            }
            let separates = c == ',' && depth == 0 && quote.is_none();
            is_at_start = separates || (is_at_start && c.is_whitespace());
            separates
        };
        let mut entries: Vec<_> = list.split(is_separator).map(|entry| self.scalar(entry)).collect();
        if self == Self::Foreign {
            entries.retain(|entry| !entry.is_empty());
        }
        entries
    }
}

/// A line, and those that continue it.
pub struct Field<'a> {
    pub number: usize,
    pub line: &'a str,
    /// `None` if the line has no colon.
    pub key: Option<&'a str>,
    /// The rest of the line, trimmed.
    pub first: &'a str,
    /// The lines that continue it, trimmed.
    pub more: Vec<&'a str>,
}

/// `lines` come with their numbers.
pub fn fields<'a>(dialect: Dialect, lines: impl Iterator<Item = (usize, &'a str)>) -> Vec<Field<'a>> {
    let mut fields: Vec<Field> = Vec::new();
    for (number, line) in lines.filter(|(_, line)| dialect.is_content(line)) {
        if let Some(field) = fields.last_mut()
            && field.key.is_some()
            && dialect.continues(field.line, field.first, line)
        {
            field.more.push(line.trim());
            continue;
        }
        let (key, first) = line.split_once(':').unzip();
        fields.push(Field { number, line, key, first: first.unwrap_or_default().trim(), more: Vec::new() });
    }
    fields
}

/// The keys of another program's file, at any depth and in order. Each value is text, a list of texts, or null.
pub fn foreign_values(text: &str) -> Vec<(String, Value)> {
    let fields = fields(Dialect::Foreign, (1..).zip(text.lines()));
    fields.iter().filter_map(|field| Some((Dialect::Foreign.scalar(field.key?), foreign_value(field)))).collect()
}

fn foreign_value(Field { first, more, .. }: &Field) -> Value {
    if is_unsaid(first) {
        if more.is_empty() {
            return Value::Null;
        }
        return more.iter().map(|item| Dialect::Foreign.scalar(&item[1..])).collect();
    }
    let is_block = matches!(first.trim_end_matches(['-', '+']), ">" | "|");
    let whole = if is_block { more.join(" ") } else { [&[*first], &more[..]].concat().join(" ") };
    match between('[', &whole, ']') {
        Some(list) => Dialect::Foreign.entries(list).into(),
        None if whole == "null" || whole == "~" => Value::Null,
        None => Dialect::Foreign.scalar(&whole).into(),
    }
}

/// `sourceId`, `source_id` and `Source ID` are one name.
pub fn is_same_name(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|byte| !b"_- ".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    letters(a).eq(letters(b))
}

/// What stands inside, if `text` begins with `open` and ends with `close`.
pub fn between(open: char, text: &str, close: char) -> Option<&str> {
    text.strip_prefix(open)?.strip_suffix(close)
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn is_unsaid(value: &str) -> bool {
    value.is_empty() || value.starts_with('#')
}

fn without_comment(text: &str) -> &str {
    text.split_once(" #").map_or(text, |(before, _)| before.trim())
}

fn wholly_quoted(text: &str) -> Option<String> {
    if let Ok(escaped) = serde_json::from_str(text) {
        return Some(escaped);
    }
    if let Some(inside) = between('"', text, '"')
        && !inside.contains('"')
    {
        return Some(inside.to_owned());
    }
    let inside = between('\'', text, '\'')?;
    if inside.replace("''", "").contains('\'') {
        return None;
    }
    Some(inside.replace("''", "'"))
}

fn leading_quoted(text: &str) -> Option<String> {
    if let Some(Ok(escaped)) = serde_json::Deserializer::from_str(text).into_iter().next() {
        return Some(escaped);
    }
    let (inside, _) = text.strip_prefix('\'')?.rsplit_once('\'')?;
    Some(inside.replace("''", "'"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn loose_front_matter_is_read() {
        let read = foreign_values(
            "Name: Tests: no mocks # why\nabout: >-\n  two\n  lines\nmetadata:\n  type: 'it''s'\n\
             paths:\n- **/*.rs\n- \"a b\"\nglobs: [\"*.{ts,js}\", c, 'd, e']\nroot: null",
        );
        let expected = json!({
            "Name": "Tests: no mocks", "about": "two lines", "metadata": null, "type": "it's",
            "paths": ["**/*.rs", "a b"], "globs": ["*.{ts,js}", "c", "d, e"], "root": null,
        });
        assert_eq!(Value::from_iter(read), expected);
    }
}
