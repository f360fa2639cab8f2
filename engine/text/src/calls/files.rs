//! Which of a command's words are files that it reads, writes or removes.
//!
//! Invariant: only programs whose job is to touch the named files count. What a build or a package manager
//! regenerates is not an edit.

use super::invocation::Invocation;
use super::programs::listed;
use super::wrappers::{self, Inner};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Read,
    Write,
    Remove,
    Revert,
}

pub(super) fn touched(call: &Invocation, words: &[String]) -> Vec<(Access, String)> {
    let operands: Vec<&str> = call.operands.iter().map(String::as_str).filter(|word| !word.is_empty()).collect();
    let each = |access, paths: &[&str]| paths.iter().map(|path| (access, (*path).to_owned())).collect();
    let after_first = operands.get(1..).unwrap_or(&[]);
    // The first operand is a script or a pattern, unless a flag gave one.
    let inputs = if call.has("-e") || call.has("-f") { &operands } else { after_first };
    match call.program.as_str() {
        "cat" | "bat" | "head" | "tail" | "less" | "more" | "nl" | "xxd" | "strings" => each(Access::Read, &operands),
        "sed" | "perl" | "yq" if call.has("-i") => each(Access::Write, inputs),
        "sed" | "awk" | "jq" | "yq" | "grep" | "egrep" | "rg" => each(Access::Read, inputs),
        "tee" | "touch" | "truncate" | "vi" | "vim" | "nano" => each(Access::Write, &operands),
        "rm" | "rmdir" | "unlink" | "shred" | "trash" | "rimraf" => each(Access::Remove, &operands),
        "cp" | "ln" | "install" | "rsync" => transfer(call, &operands, None),
        "mv" => transfer(call, &operands, Some(Access::Remove)),
        "git" if call.is("git", "mv") => transfer(call, after_first, Some(Access::Remove)),
        "git" if call.is("git", "rm") && !call.has("--cached") => each(Access::Remove, after_first),
        "git" if call.is("git", "restore") && (!call.has("--staged") || call.has("--worktree")) => {
            each(Access::Revert, after_first)
        }
        // Without the separator, a path cannot be told from a branch.
        "git" if call.is("git", "checkout") => {
            let paths = words.iter().skip_while(|word| *word != "--").skip(1);
            paths.map(|path| (Access::Revert, path.clone())).collect()
        }
        "dd" => each(Access::Write, &operands.iter().filter_map(|word| word.strip_prefix("of=")).collect::<Vec<_>>()),
        "curl" => each(Access::Write, &call.values("-o").collect::<Vec<_>>()),
        "wget" => each(Access::Write, &call.values("-O").collect::<Vec<_>>()),
        "find" => changed_by_find(call, words),
        _ => Vec::new(),
    }
}

/// What `find` deletes, or hands to a program that changes it.
fn changed_by_find(call: &Invocation, words: &[String]) -> Vec<(Access, String)> {
    let access = match wrappers::inner(words) {
        _ if call.has("-delete") => Some(Access::Remove),
        Some(Inner::Words(inner)) => {
            let program = Some(Invocation::new(inner)).filter(|it| it.program != "find");
            let touched = program.map(|it| touched(&it, inner)).unwrap_or_default();
            touched.into_iter().find(|(access, path)| path == "{}" && *access != Access::Read).map(|it| it.0)
        }
        _ => None,
    };
    let Some(access) = access else { return Vec::new() };
    // A name that is negated, or has an alternative, may be the very one that is spared.
    let is_plain = !words.iter().any(|word| listed("! -not -o -or", word));
    let named = words.iter().skip_while(|word| !listed("-name -iname", word)).nth(1);
    let name = match named {
        Some(name) if is_plain || call.has("-delete") => name.as_str(),
        _ => "*",
    };
    let roots = words.iter().skip(1).take_while(|word| !word.starts_with(['-', '(', '!']));
    roots.take(8).map(|root| (access, format!("{root}/{name}"))).collect()
}

fn transfer(call: &Invocation, operands: &[&str], of_sources: Option<Access>) -> Vec<(Access, String)> {
    let folder = call.values("-t").next();
    let (target, sources) = match (folder, operands.split_last()) {
        (Some(folder), _) => (folder, operands),
        (None, Some((target, sources))) => (*target, sources),
        (None, None) => return Vec::new(),
    };
    if target.len() > super::script::MAX_PATH_BYTES {
        return Vec::new();
    }
    let into_folder = folder.is_some() || sources.len() > 1 || target.ends_with(['/', '.']);
    let mut touched = Vec::new();
    for source in sources {
        let name = source.trim_end_matches('/').rsplit('/').next().unwrap_or(source);
        touched.extend(of_sources.map(|access| (access, (*source).to_owned())));
        touched.push((Access::Write, if into_folder { format!("{target}/{name}") } else { target.to_owned() }));
    }
    touched
}
