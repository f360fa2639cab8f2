//! Reads the keys of front matter, at any depth. Agents write it with bare colons and stars that a YAML parser
//! refuses, so a value here is whatever stands after its key.

use serde_json::{Map, Value};

use super::fields::Fields;

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn scalar(text: &str) -> String {
    let text = text.trim();
    let double = serde_json::Deserializer::from_str(text).into_iter::<String>().next().and_then(Result::ok);
    let single = text.strip_prefix('\'').and_then(|rest| Some(rest.rsplit_once('\'')?.0.replace("''", "'")));
    double.or(single).unwrap_or_else(|| text.split(" #").next().unwrap_or(text).trim().to_owned())
}

/// Splits at the commas outside braces, which globs use.
pub fn entries(list: &str) -> Vec<String> {
    let mut depth = 0;
    let is_separator = |c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == ',' && depth <= 0
    };
    list.split(is_separator).map(scalar).filter(|entry| !entry.is_empty()).collect()
}

/// Where a key stands twice, the first counts.
pub fn fields(text: &str) -> Fields {
    let is_content = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
    let mut map = Map::new();
    let mut lines = text.lines().filter(is_content).peekable();
    while let Some(line) = lines.next() {
        let Some((key, value)) = line.split_once(':').map(|(key, value)| (key, value.trim())) else { continue };
        let value = if value.is_empty() || value.starts_with('#') {
            let items = std::iter::from_fn(|| lines.next_if(|next| next.trim_start().starts_with('-')));
            let items: Vec<_> = items.map(|item| scalar(&item.trim_start()[1..])).collect();
            if items.is_empty() { Value::Null } else { items.into() }
        } else {
            let first = Some(value).filter(|value| !matches!(value.trim_end_matches(['-', '+']), ">" | "|"));
            let more = std::iter::from_fn(|| lines.next_if(|next| indent(next) > indent(line))).map(str::trim);
            let whole = first.into_iter().chain(more).collect::<Vec<_>>().join(" ");
            match whole.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
                Some(list) => entries(list).into(),
                None if whole == "null" || whole == "~" => Value::Null,
                None => scalar(&whole).into(),
            }
        };
        map.entry(scalar(key)).or_insert(value);
    }
    map.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loose_front_matter_is_read() {
        let mut read = fields(
            "Name: Tests: no mocks # why\nabout: >-\n  two\n  lines\nmetadata:\n  type: 'it''s'\n\
             paths:\n- **/*.rs\n- \"a b\"\nglobs: [\"*.{ts,js}\", c]\nroot: null",
        );
        let texts = ["name", "about", "type", "root"].map(|key| read.text(&[key]).unwrap().unwrap_or_default());
        assert_eq!(texts, ["Tests: no mocks", "two lines", "it's", ""]);
        assert_eq!(read.list(&["paths"]).unwrap(), ["**/*.rs", "a b"]);
        assert_eq!(read.list(&["globs"]).unwrap(), ["*.{ts,js}", "c"]);
    }
}
