//! Holds the order inside each engine crate: a top-level module uses only those before it, so none is in a cycle.
//! Modules and files named `tests` may use anything.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// Each crate's top-level modules, the lowest first.
const LAYERS: &[(&str, &str)] = &[
    ("search", "damage text vector index rank"),
    ("model", "error source blocks shape kernel tokenizer encoder manifest model prepare"),
    ("text", "decode redact words front_matter calls prompts claims output source checks"),
    ("memory", "record storage shelf store session library"),
    ("app", "system agents context features ops front"),
];

fn tokens(source: &str) -> Vec<TokenTree> {
    source.parse::<TokenStream>().unwrap().into_iter().collect()
}

fn is(token: &TokenTree, text: &str) -> bool {
    !matches!(token, TokenTree::Group(_)) && token.to_string() == text
}

/// What follows `word::`, if `tokens` begin with that.
fn after<'a>(word: &str, tokens: &'a [TokenTree]) -> Option<&'a [TokenTree]> {
    match tokens {
        [first, colon, second_colon, rest @ ..] if is(first, word) && is(colon, ":") && is(second_colon, ":") => {
            Some(rest)
        }
        _ => None,
    }
}

/// Follows a path that has come to `depth` modules below the root, and notes the names that it takes from the root.
fn follow(path: &[TokenTree], depth: usize, names: &mut BTreeSet<String>) {
    if let Some(rest) = after("super", path) {
        return follow(rest, depth.saturating_sub(1), names);
    }
    match path.first() {
        Some(TokenTree::Group(list)) => {
            let list: Vec<_> = list.stream().into_iter().collect();
            list.split(|token| is(token, ",")).for_each(|branch| follow(branch, depth, names));
        }
        Some(name) if depth == 0 => {
            names.insert(name.to_string());
        }
        _ => {}
    }
}

/// The names that code `depth` modules below the root takes from the root.
fn names_from_root(code: &[TokenTree], depth: usize) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for (at, token) in code.iter().enumerate() {
        if let Some(path) = after("crate", &code[at..]) {
            follow(path, 0, &mut names);
        } else if after("super", &code[at..]).is_some() {
            follow(&code[at..], depth, &mut names);
        } else if let TokenTree::Group(group) = token {
            let is_module = at >= 2 && is(&code[at - 2], "mod") && group.delimiter() == Delimiter::Brace;
            if is_module && is(&code[at - 1], "tests") {
                continue;
            }
            let inner: Vec<_> = group.stream().into_iter().collect();
            names.extend(names_from_root(&inner, depth + usize::from(is_module)));
        }
    }
    names
}

/// For each name that `lib.rs` takes from a module, that module.
fn reexports<'a>(root: &str, layers: &[&'a str]) -> BTreeMap<String, &'a str> {
    let mut modules = BTreeMap::new();
    for item in tokens(root).split(|token| is(token, ";")) {
        let Some(start) = item.iter().position(|token| is(token, "use")) else { continue };
        let path = item[start + 1..].iter().cloned().collect::<TokenStream>().to_string();
        let words = path.split(|c: char| !c.is_alphanumeric() && c != '_');
        let mut words = words.filter(|word| !["", "self", "crate"].contains(word));
        let first = words.next();
        if let Some(module) = layers.iter().find(|layer| Some(**layer) == first) {
            modules.extend(words.map(|name| (name.to_owned(), *module)));
        }
    }
    modules
}

/// Each source file under `folder`, as its path from there and its text.
fn sources(folder: &Path) -> Vec<(String, String)> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_string_lossy();
        if name == "tests" || name == "tests.rs" {
            continue;
        }
        if path.is_dir() {
            files.extend(sources(&path).into_iter().map(|(inner, text)| (format!("{name}/{inner}"), text)));
        } else if name.ends_with(".rs") {
            files.push((name.into_owned(), fs::read_to_string(&path).unwrap()));
        }
    }
    files
}

/// An exported macro stands at the root as if `lib.rs` had these lines.
fn macro_reexports(file: &str, source: &str) -> String {
    let module = file.split(['/', '.']).next().unwrap();
    let names = source
        .split("#[macro_export]")
        .skip(1)
        .filter_map(|rest| rest.split_once("macro_rules!")?.1.split_whitespace().next());
    names.map(|name| format!("use {module}::{name};")).collect()
}

fn breaches(layers: &str, root: &str, file: &str, source: &str) -> Vec<String> {
    let layers: Vec<_> = layers.split(' ').collect();
    let rank = |module: &str| layers.iter().position(|layer| *layer == module);
    let modules: Vec<_> = file.trim_end_matches(".rs").trim_end_matches("/mod").split('/').collect();
    let Some(own_rank) = rank(modules[0]) else { return vec![format!("{file} has no place in LAYERS")] };
    let reexports = reexports(root, &layers);
    let mut breaches = Vec::new();
    for name in names_from_root(&tokens(source), modules.len()) {
        // What `lib.rs` defines itself belongs to the top layer.
        let used_rank = rank(&name).or_else(|| rank(reexports.get(&name)?)).unwrap_or(layers.len() - 1);
        if used_rank > own_rank {
            breaches.push(format!("{file} uses {name}, of the higher layer {}", layers[used_rank]));
        }
    }
    breaches
}

#[test]
fn every_module_uses_only_those_before_it() {
    let engine = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let mut found = Vec::new();
    for folder in fs::read_dir(engine).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()) {
        let (name, layers) = LAYERS.iter().find(|(name, _)| folder.ends_with(name)).expect("each crate is in LAYERS");
        let files = sources(&folder.join("src"));
        let mut root: String = files.iter().map(|(file, source)| macro_reexports(file, source)).collect();
        root += &fs::read_to_string(folder.join("src/lib.rs")).unwrap();
        for (file, source) in files.iter().filter(|(file, _)| file != "lib.rs") {
            found.extend(breaches(layers, &root, file, source).iter().map(|it| format!("engine/{name}/src/{it}")));
        }
    }
    assert!(found.is_empty(), "move what both need to the lower layer:\n{}", found.join("\n"));
}

#[test]
fn an_upward_path_is_seen_however_it_is_written() {
    for (file, source, is_upward) in [
        ("low/a.rs", "use crate::high::Thing;", true),
        ("low/a.rs", "use crate::{low::b, high::{self, Thing}};", true),
        ("low/a.rs", "fn f() { g(crate::Thing::new()) }", true),
        ("low/a.rs", "use super::super::high;", true),
        ("low/a.rs", "use super::{b, super::high};", true),
        ("low/mod.rs", "use super::high;", true),
        ("low.rs", "use super::*;", true),
        ("unlisted.rs", "", true),
        ("low/a.rs", "use super::high; use crate::Base;", false),
        ("low.rs", "mod inner { use super::high; } mod tests { use crate::high; }", false),
        ("low.rs", "/// [`crate::high`]\npub(crate) const A: &str = \"crate::high\";", false),
        ("high.rs", "use crate::low;", false),
    ] {
        let found = breaches("low high", "pub use high::Thing; pub use self::low::{Base};", file, source);
        assert_eq!(!found.is_empty(), is_upward, "{file}: {source}");
    }
}
