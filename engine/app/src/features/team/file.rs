//! One shared memory as Markdown: a few fields between `---` lines, and then its text.
//!
//! The fields are written as valid YAML, but read by the simpler rules of [`front_matter`].

use anyhow::{Context, Result, anyhow, bail, ensure};
use sayonce_memory::record::content::Content;
use sayonce_memory::record::examples::{self, Examples};
use sayonce_memory::record::id::Id;
use sayonce_memory::record::time::{Time, Zone};
use sayonce_text::front_matter::{self, Dialect, Field, between};
use sayonce_text::redact::printable;
use sayonce_text::words::shorten;
use serde_json::{Map, Value};

use crate::context::config::parse_flag;
use crate::system::paths;

const FENCE: &str = "---";
const CONFLICT_MARKS: [&str; 2] = ["<<<<<<< ", ">>>>>>> "];
/// A check's examples stand in comments, since release 0.1.0 refuses a file with a field that it does not know.
const MUST_STOP: &str = "must_stop";
const MUST_PASS: &str = "must_pass";

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Text,
    Flag,
    List,
}

/// All that a file can say. Whether the user has confirmed it is not among them.
const FIELDS: &[(&str, Shape)] = &[
    ("id", Shape::Text),
    ("kind", Shape::Text),
    ("date", Shape::Text),
    ("title", Shape::Text),
    ("reason", Shape::Text),
    ("files", Shape::List),
    ("paths", Shape::List),
    ("pinned", Shape::Flag),
    ("done", Shape::Flag),
    ("until", Shape::Text),
    ("check", Shape::Text),
    ("guard", Shape::Text),
    ("task", Shape::Text),
    ("verdict", Shape::Text),
    ("draft", Shape::Text),
    ("corrected_text", Shape::Text),
    ("facts", Shape::List),
    ("signature", Shape::Text),
];

/// A line of the file, with its number.
type Line<'a> = (usize, &'a str);

fn needs_no_quotes(text: &str) -> bool {
    text.starts_with(char::is_alphanumeric)
        && !text.ends_with(':')
        && !text.contains(char::is_control)
        && ![": ", " #"].iter().any(|mark| text.contains(mark))
}

fn spell(value: &Value) -> String {
    match value {
        Value::String(text) if needs_no_quotes(text) => text.clone(),
        _ => value.to_string(),
    }
}

pub fn write(zone: &Zone, id: &Id, content: &Content) -> String {
    let mut fields = serde_json::to_value(content).unwrap_or_default();
    fields["id"] = id.as_str().into();
    fields["date"] = content.time.date(zone).to_string().into();
    let line = |(name, _): &(&str, Shape)| match fields.get(name)? {
        Value::Array(items) => {
            Some(items.iter().fold(format!("{name}:\n"), |lines, item| format!("{lines}  - {}\n", spell(item))))
        }
        value => Some(format!("{name}: {}\n", spell(value))),
    };
    let mut header: String = FIELDS.iter().filter_map(line).collect();
    for (name, list) in [(MUST_STOP, &content.examples.must_stop), (MUST_PASS, &content.examples.must_pass)] {
        header.extend(list.iter().map(|example| format!("# {name}: {example}\n")));
    }
    format!("{FENCE}\n{header}{FENCE}\n\n{}\n", content.text)
}

/// The examples in the comments among the fields that start with `name`.
fn examples_in(header: &[Line], name: &str) -> Result<Vec<Value>> {
    let mut found = Vec::new();
    for (number, line) in header {
        let Some((key, example)) = line.strip_prefix('#').and_then(|comment| comment.split_once(':')) else { continue };
        if key.trim().replace(['-', ' '], "_").eq_ignore_ascii_case(name) {
            let example = examples::typed(&Dialect::Team.scalar(example));
            found.push(example.with_context(|| format!("{name} at line {number}"))?);
        }
    }
    Ok(found)
}

fn unquoted(text: &str) -> String {
    printable(&Dialect::Team.scalar(text)).into_owned()
}

/// A field's value, from the rest of its line and the lines that continue it.
fn value(shape: Shape, first: &str, rest: &[&str]) -> Result<Value> {
    let folded = [&[first], rest].concat().join(" ");
    Ok(match shape {
        Shape::Text if matches!(first, "|" | "|-" | "|+") => rest.join("\n").into(),
        Shape::Text if matches!(first, ">" | ">-" | ">+") => rest.join(" ").into(),
        Shape::Text => unquoted(&folded).into(),
        Shape::Flag => parse_flag(&unquoted(&folded)).context("write true or false")?.into(),
        Shape::List if first.is_empty() && rest.iter().all(|line| line.starts_with("- ")) => {
            rest.iter().map(|line| unquoted(&line[2..])).collect()
        }
        Shape::List if rest.iter().any(|line| line.starts_with("- ")) => {
            bail!("put each entry on one line of its own, after \"- \"")
        }
        Shape::List => {
            let list = folded.trim();
            let entries = Dialect::Team.entries(between('[', list, ']').unwrap_or(list));
            entries.iter().map(|entry| printable(entry)).collect()
        }
    })
}

fn field_named(name: &str) -> Option<(&'static str, Shape)> {
    let name = unquoted(name).replace(['-', ' '], "_");
    FIELDS.iter().copied().find(|(known, _)| known.eq_ignore_ascii_case(&name))
}

/// A misspelled field, such as `knd: rule`, is refused by name. `Warning: never push` is text.
fn looks_like_field(line: &str) -> bool {
    let Some((name, _)) = line.split_once(": ") else { return false };
    name.trim().chars().all(|c| c.is_ascii_lowercase() || c == '_')
}

fn fields(lines: &[Line]) -> Result<Map<String, Value>> {
    let mut fields = Map::new();
    for Field { number, line, key, first, more } in front_matter::fields(Dialect::Team, lines.iter().copied()) {
        let Some((name, shape)) = key.and_then(field_named) else {
            let names = FIELDS.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
            bail!("line {number}, {:?}, is no field; write \"name: value\" with one of: {names}", shorten(line, 40));
        };
        if !first.is_empty() || !more.is_empty() {
            let value = value(shape, first, &more).with_context(|| format!("{name} at line {number}"))?;
            ensure!(fields.insert(name.into(), value).is_none(), "{name} is given again at line {number}; keep one");
        }
    }
    Ok(fields)
}

fn is_fence((_, line): &Line) -> bool {
    line.trim() == FENCE
}

fn is_field((_, line): &Line) -> bool {
    line.split_once(':').is_some_and(|(name, _)| field_named(name).is_some())
}

fn header_and_body<'a>(lines: &[Line<'a>]) -> Result<(Vec<Line<'a>>, Vec<Line<'a>>)> {
    let mut body = lines.to_vec();
    if let Some((first, rest)) = lines.split_first()
        && is_fence(first)
    {
        let mut parts = rest.splitn(2, is_fence);
        let inside = parts.next().unwrap_or_default();
        if inside.iter().any(|line| is_field(line) || looks_like_field(line.1)) {
            let below = parts.next().context("the fields have no end; put a line of --- after them")?;
            return Ok((inside.to_vec(), below.to_vec()));
        }
        // A banner, which is part of the text.
        body = [inside, parts.next().unwrap_or_default()].concat();
    }
    if let Some(pair) = body.windows(2).find(|pair| pair.iter().any(is_fence) && pair.iter().any(is_field)) {
        bail!("the fields near line {} must come first in the file, between two lines of ---", pair[0].0);
    }
    Ok((Vec::new(), body))
}

/// The file's id and what it says. Without an id it is known by its `name`, and without a date it is of `now`.
pub fn read(zone: &Zone, name: &str, text: &str, now: Time) -> Result<(Id, Content)> {
    let text = if text.contains('\n') { text.to_owned() } else { text.replace('\r', "\n") };
    let text = printable(&text);
    let lines: Vec<_> = (1..).zip(text.lines()).skip_while(|(_, line)| line.trim().is_empty()).collect();
    let marked = |mark| lines.iter().find(|(_, line)| line.starts_with(mark)).map(|(number, _)| number);
    if let [Some(number), Some(_)] = CONFLICT_MARKS.map(marked) {
        bail!("a merge conflict starts at line {number}; settle it");
    }
    let (header, body) = header_and_body(&lines)?;
    let mut fields = fields(&header)?;
    let mut take = |name| fields.remove(name).and_then(|value| value.as_str().map(String::from));
    let id = match take("id") {
        Some(id) => id.parse().unwrap_or(Id::derived(&["name", &id])),
        None => Id::derived(&["file", name]),
    };
    let time = match take("date") {
        Some(date) => Time::span(&date, zone)?.start,
        None => now,
    };
    let text = body.iter().map(|(_, line)| line.trim_end()).collect::<Vec<_>>().join("\n");
    let mut content: Content = serde_json::from_value(fields.into()).map_err(|error| anyhow!("{error}"))?;
    content.files.iter_mut().for_each(|file| *file = file.replace('\\', "/").trim_start_matches("./").to_owned());
    let leaves = |path: &&String| {
        paths::is_absolute(path) || path.starts_with("~/") || path.split(['/', '\\']).any(|part| part == "..")
    };
    if let Some(path) = content.files.iter().chain(&content.paths).find(leaves) {
        bail!("{:?} is outside the project; name files from the project's root", shorten(path, 80));
    }
    let examples =
        Examples { must_stop: examples_in(&header, MUST_STOP)?, must_pass: examples_in(&header, MUST_PASS)? };
    Ok((id, Content { text, time, examples, ..content }))
}

#[cfg(test)]
mod tests {
    use sayonce_memory::Kind;

    use super::*;

    fn content(text: &str) -> Content {
        read(Zone::UTC, "a.md", text, Time(0)).unwrap().1.screened().unwrap()
    }

    #[test]
    fn any_text_comes_back_as_it_was_written() {
        let pieces = ["a", " ", "\n", ": ", " #", "\"", "'", "---", "- ", "[", "]", ",", "|", ">", "\\", "缓", "kind"];
        let mut state = 1_u64;
        let mut words = || {
            let mut next = || {
                state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
                pieces[(state >> 33) as usize % pieces.len()]
            };
            (0..5).map(|_| next()).collect::<String>().lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
        };
        for _ in 0..2000 {
            let text = format!("{}.", words());
            let reason = Some(words());
            let facts = vec![words(), words()];
            let examples =
                Examples { must_stop: vec![words().into()], must_pass: vec![serde_json::json!({ "read": words() })] };
            let given =
                Content { text, reason, facts, examples, pinned: true, ..Content::default() }.screened().unwrap();
            let file = write(Zone::UTC, &Id::derived(&[]), &given);
            assert_eq!(content(&file), given, "{file}");
        }
    }

    #[test]
    fn fields_are_read_as_people_type_them() {
        let clean = content("---\nkind: rule\nreason: \"see #12: slow\"\npaths:\n  - \"*.{a,b}\"\n  - c\n---\nText");
        assert_eq!((clean.kind, clean.paths.len()), (Kind::Rule, 2));
        for header in [
            "Kind : RULE\r\n\r\n# why\r\nreason: see #12: slow\r\npaths: [*.{a,b}, 'c']",
            "kind: 'rule'\nreason: >\n  see #12:\n  slow\npaths:\n- *.{a,b}\n- c\ntitle:",
            "  kind: rule\n  reason: see #12:\n    slow\n  paths: \"*.{a,b}\", c",
        ] {
            assert_eq!(content(&format!("\n--- \n{header}\n---\n\nText  \n\n")), clean, "{header}");
        }
        assert_eq!(content("One\r\rTwo\r"), content("One\n\nTwo"));
    }

    #[test]
    fn a_banner_is_part_of_the_text() {
        for banner in ["# Read this first", "WARNING: generated\nDo not edit"] {
            assert_eq!(content(&format!("---\n{banner}\n---\nText")).text, format!("{banner}\nText"));
        }
        assert_eq!(content("---\nText").text, "Text");
    }

    #[test]
    fn what_is_unclear_is_refused_with_its_cause() {
        for (file, cause) in [
            ("---\nconfirmed: true\n---\nText", "line 2"),
            ("---\nkind: rule\nText", "no end"),
            ("# Title\n---\nkind: rule\n---\nText", "must come first"),
            ("---\nkind: rule\nkind: fact\n---\nText", "again at line 3"),
            ("---\nkind: law\n---\nText", "use one of"),
            ("---\ndate: 03/04/2026\n---\nText", "not a clear date"),
            ("---\nfiles: a/../../b\n---\nText", "outside the project"),
            ("<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs", "merge conflict"),
        ] {
            let error = format!("{:#}", read(Zone::UTC, "a.md", file, Time(0)).unwrap_err());
            assert!(error.contains(cause), "{file}: {error}");
        }
    }
}
