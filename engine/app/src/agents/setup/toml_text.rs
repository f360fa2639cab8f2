//! Edits TOML by key.
//!
//! Invariant: comments survive every edit, and lines away from the edit keep their endings.

use anyhow::{Result, anyhow, bail};
use serde_json::Value;
use toml_edit::visit_mut::{VisitMut, visit_table_mut};
use toml_edit::{Document, DocumentMut, InlineTable, Item, Table, TableLike};

use super::document::{line_at, newline};

pub fn parse(text: &str) -> Result<Value> {
    Ok(table_to_json(tree(text)?.as_table()))
}

pub fn set(text: &str, keys: &[&str], value: &Value) -> Result<String> {
    let [above @ .., key] = keys else { return Ok(text.into()) };
    let parsed = tree(text)?;
    let mut item = parsed.as_item();
    for (depth, name) in above.iter().enumerate() {
        let Some(next) = item.get(name) else { break };
        if !next.is_table_like() {
            let line = line_at(text, next.span().map_or(0, |span| span.start));
            bail!("line {line}: `{}` must be a table", above[..=depth].join("."));
        }
        item = next;
    }

    let mut document = parsed.into_mut();
    let mut item = document.as_item_mut();
    for (depth, name) in above.iter().enumerate() {
        // As people write it: a header for each server, and inline tables below that.
        let wants_header = item.is_table() && depth < 2;
        item = item[name].or_insert(if wants_header { implicit_table() } else { InlineTable::new().into() });
    }
    let mut new = from_json(value);
    if let Some(old) = item.get(key).and_then(Item::as_value) {
        *new.decor_mut() = old.decor().clone();
    }
    item[key] = new.into();
    Ok(with_line_endings_of(text, &document.to_string()))
}

pub fn remove(text: &str, keys: &[&str]) -> Result<String> {
    let [above @ .., key] = keys else { return Ok(text.into()) };
    let mut document = tree(text)?.into_mut();
    let parent = above.iter().try_fold(document.as_item_mut(), |item, name| item.as_table_like_mut()?.get_mut(name));
    if let Some(Item::Table(removed)) = parent.and_then(|item| item.as_table_like_mut()?.remove(key)) {
        keep_comments_above(&removed, &mut document);
    }
    Ok(with_line_endings_of(text, &document.to_string()))
}

fn tree(text: &str) -> Result<Document<&str>> {
    Document::parse(text).map_err(|error| {
        anyhow!("line {}: {}", line_at(text, error.span().map_or(0, |span| span.start)), error.message().trim())
    })
}

fn implicit_table() -> Item {
    let mut table = Table::new();
    table.set_implicit(true);
    table.into()
}

/// The parser gives a table the comments above its header, though they may close the section before it.
fn keep_comments_above(removed: &Table, document: &mut DocumentMut) {
    struct Headers<F>(F);
    impl<F: FnMut(&mut Table)> VisitMut for Headers<F> {
        fn visit_table_mut(&mut self, table: &mut Table) {
            self.0(table);
            visit_table_mut(self, table);
        }
    }
    let above = |table: &Table| table.decor().prefix().and_then(|raw| raw.as_str()).unwrap_or_default().to_owned();
    let comments = above(removed);
    if !comments.contains('#') {
        return;
    }
    let mut later = Vec::new();
    Headers(|table: &mut Table| later.extend(table.position().filter(|&at| Some(at) > removed.position())))
        .visit_document_mut(document);
    let Some(next) = later.into_iter().min() else {
        let trailing = format!("{comments}{}", document.trailing().as_str().unwrap_or_default());
        return document.set_trailing(trailing);
    };
    Headers(|table: &mut Table| {
        if table.position() == Some(next) {
            let prefix = format!("{comments}{}", above(table));
            table.decor_mut().set_prefix(prefix);
        }
    })
    .visit_document_mut(document);
}

/// `toml_edit` writes line feeds only, so the lines before and after the change are taken from the old text.
fn with_line_endings_of(old: &str, new: &str) -> String {
    let old_lines: Vec<&str> = old.split_inclusive('\n').collect();
    let new_lines: Vec<&str> = new.lines().collect();
    let same = |(old, new): &(&&str, &&str)| old.ends_with('\n') && old.lines().next() == Some(**new);
    let head = old_lines.iter().zip(&new_lines).take_while(same).count();
    let tail = old_lines[head..].iter().rev().zip(new_lines[head..].iter().rev()).take_while(same).count();
    let changed = new_lines[head..new_lines.len() - tail].iter().flat_map(|line| [*line, newline(old)]);
    (old_lines[..head].iter().copied())
        .chain(changed)
        .chain(old_lines[old_lines.len() - tail..].iter().copied())
        .collect()
}

fn table_to_json(table: &dyn TableLike) -> Value {
    let convert = |item: &Item| match item.as_table_like() {
        Some(table) => table_to_json(table),
        None => item.as_value().map_or(Value::Null, to_json),
    };
    table.iter().map(|(key, item)| (key, convert(item))).collect()
}

/// Setup reads and writes only text, flags and lists of them, so any other value is null.
fn to_json(value: &toml_edit::Value) -> Value {
    match value {
        toml_edit::Value::String(text) => text.value().as_str().into(),
        toml_edit::Value::Boolean(flag) => (*flag.value()).into(),
        toml_edit::Value::Array(items) => items.iter().map(to_json).collect(),
        _ => Value::Null,
    }
}

fn from_json(value: &Value) -> toml_edit::Value {
    match value {
        Value::Bool(flag) => (*flag).into(),
        Value::Array(items) => items.iter().map(from_json).collect(),
        other => other.as_str().unwrap_or_default().into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SERVER: [&str; 2] = ["mcp_servers", "sayonce"];

    fn add(text: &str) -> Result<String> {
        set(text, &[SERVER[0], SERVER[1], "command"], &"x".into())
    }

    #[track_caller]
    fn check(before: &str, after: &str) {
        assert_eq!(add(before).unwrap(), after);
        assert_eq!(remove(after, &SERVER).unwrap(), before);
    }

    #[test]
    fn a_server_is_added_and_removed_without_a_trace() {
        check("", "[mcp_servers.sayonce]\ncommand = \"x\"\n");
        check("a = 1 # one\r\nb = 2\n", "a = 1 # one\r\nb = 2\n\r\n[mcp_servers.sayonce]\r\ncommand = \"x\"\r\n");
        check(
            "[mcp_servers.a]\nb = 1\n\n# look\n[tui]\n",
            "[mcp_servers.a]\nb = 1\n\n[mcp_servers.sayonce]\ncommand = \"x\"\n\n# look\n[tui]\n",
        );
    }

    #[test]
    fn inline_and_dotted_tables_are_extended() {
        for text in ["mcp_servers = { a = { b = true } }\n", "mcp_servers.a.b = true\n"] {
            let both = serde_json::json!({ "mcp_servers": { "a": { "b": true }, "sayonce": { "command": "x" } } });
            assert_eq!(parse(&add(text).unwrap()).unwrap(), both);
        }
    }

    #[test]
    fn comments_above_a_removed_table_stay() {
        assert_eq!(remove("a = 1\n# b = 2\n[mcp_servers.sayonce]\n", &SERVER).unwrap(), "a = 1\n# b = 2\n");
        assert_eq!(remove("# b = 2\n[mcp_servers.sayonce]\n[c]\n", &SERVER).unwrap(), "# b = 2\n[c]\n");
    }

    #[test]
    fn faults_name_their_line() {
        assert!(add("a = 1\nb = \n").unwrap_err().to_string().starts_with("line 2: "));
        assert_eq!(add("\nmcp_servers = 1\n").unwrap_err().to_string(), "line 2: `mcp_servers` must be a table");
    }
}
