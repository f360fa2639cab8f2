//! Tells commands, paths and code apart by how they look.

use super::tokens::Reading;
use super::words::{self, is};
use crate::calls::{family, has_subcommands};
use crate::checks::syntax::quote;

/// The classes of `words.txt` that a phrase keeps in backticks.
const QUOTABLE: [&str; 8] = ["rivals", "installs", "manager", "lease", "sudo", "push", "commit", "moment"];

/// Keywords, and the text that shows one in use rather than in a name or a sentence.
const KEYWORD_USES: [(&str, &[&str]); 5] = [
    ("any", &[": any", "as any", "<any>"]),
    ("var", &["var "]),
    ("enum", &["enum "]),
    ("unsafe", &["unsafe {", "unsafe fn"]),
    ("panic", &["panic(", "panic!"]),
];

/// Every class of `forms.txt` that the name may belong to, each with the name as a check would spell it.
pub(super) fn readings(name: &str, quoted: bool) -> Vec<Reading> {
    let pieces: Vec<_> = name.split('/').collect();
    let all = |test: fn(&str) -> bool| pieces.len() > 1 && pieces.iter().all(|piece| test(piece));
    if all(is_program) || all(|piece| is("trunk", piece)) || all(|piece| piece.find('.') > Some(0) && is_path(piece)) {
        return pieces.iter().flat_map(|piece| readings(piece, quoted)).collect();
    }
    let mut found = commands(name, quoted);
    let mut add = |class, holds: bool, value: &str| found.extend(holds.then(|| (class, quote(value).into_owned())));
    if is_path(name) {
        let glob = glob(name.trim_start_matches("./"));
        add("path", true, &glob);
        add("rebuilt", is_rebuilt(name), &glob);
        add("outside", name.starts_with(['/', '~']), &glob);
        add("anywhere", true, &format!("**/{}", glob.trim_start_matches("**/")));
        add("directory", glob.ends_with("/**") || !name.contains(['.', '*']), name.trim_end_matches(['/', '*']));
    }
    if let Some(code) = code(name, quoted) {
        add("code", true, &code);
    }
    add("library", is("library", &name.to_lowercase()), name.trim_end_matches(".js"));
    add("trailer", is_trailer(name), name);
    let is_thing = quoted || !found.is_empty();

    let is_word = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    let is_package = !name.contains([' ', '*', '(']) && (!is_path(name) || name.starts_with('@'));
    let mut add = |class, holds: bool, value: &str| found.extend(holds.then(|| (class, quote(value).into_owned())));
    add("thing", is_thing, name);
    add("package", quoted && is_package || is("library", name), name);
    add("name", is_word && (quoted || is("folder", name)), &glob(&format!("{name}/")));
    let is_proper = name.starts_with(|letter: char| letter.is_ascii_uppercase()) && words::phrase(name).0 == 0;
    add("text", quoted && name.len() > 2 || is_proper, name);
    add("trunk", is("trunk", name), name);
    add("number", name.parse::<u8>().is_ok(), name);
    if (quoted || name.ends_with('/'))
        && let Some(prefix) = prefix(name)
    {
        found.push(("prefix", prefix.to_owned()));
    }
    if quoted {
        let uses = KEYWORD_USES.iter().filter(|(keyword, _)| *keyword == name).flat_map(|(_, uses)| *uses);
        found.extend(uses.map(|text| ("keyword", quote(text).into_owned())));
        let (length, listed) = words::phrase(name);
        let listed = listed.into_iter().filter(|(class, _)| QUOTABLE.contains(class));
        found.extend(listed.take_while(|_| length == name.len()));
    }
    found
}

fn commands(name: &str, quoted: bool) -> Vec<Reading> {
    if let Some((from, into)) = name.split_once('|') {
        let program = |side: &'_ str| side.split_whitespace().next().filter(|word| is_program(word)).map(str::to_owned);
        let pair = program(from).zip(program(into));
        return pair.map(|(from, into)| ("pipeline", format!("{from}, into {into}"))).into_iter().collect();
    }
    if name.contains(" && ") {
        let steps = name.split(" && ").filter(|step| !step.starts_with("cd "));
        return steps.flat_map(|step| commands(step, quoted)).filter(|(class, _)| *class == "task").collect();
    }
    let is_placeholder = |word: &&str| word.starts_with('<') && word.ends_with('>') || matches!(*word, "..." | "$");
    let words: Vec<_> = name.split_whitespace().filter(|word| !is_placeholder(word)).collect();
    let line = words.join(" ");
    let Some(&first) = words.first() else { return Vec::new() };
    if line.contains(|letter| "&;,<>(){}[]$\"'".contains(letter)) {
        return Vec::new();
    }
    if is_flag(first) {
        let is_rare = first.starts_with("--") && !is("common-flag", first);
        return ["flag"].into_iter().chain(is_rare.then_some("rareflag")).map(|class| (class, line.clone())).collect();
    }
    let is_unknown = quoted && is_plain(first) && !is("keyword", first) && code(first, false).is_none();
    let has_arguments = words.len() > 1;
    let is_command = is_program(first) || is_script(first) || is_unknown && has_arguments;
    let is_runnable = is_command || is_unknown || may_be_executable(first);
    let classes = [
        ("command", is_command),
        ("specific", is_command && (has_arguments || !is("versatile", family(first)))),
        ("exact", is_command && has_arguments),
        ("flagged", is_command && words.iter().any(|word| is_flag(word)) && !words.contains(&"-m")),
        ("runnable", is_runnable),
        ("stranger", is_unknown && !is_command),
    ];
    let mut found: Vec<_> = classes.iter().filter(|class| class.1).map(|class| (class.0, line.clone())).collect();
    // What must be run counts however it is launched, and on whichever files.
    let task = line.trim_start_matches("npx ").trim_end_matches(" .");
    found.extend(is_runnable.then(|| ("task", task.to_owned())));
    found
}

pub(super) fn is_program(word: &str) -> bool {
    is("program", word) || is("versatile", family(word)) || has_subcommands(word)
}

pub(super) fn is_script(word: &str) -> bool {
    let is_executable = word.starts_with("./") || word.starts_with("bin/");
    !word.contains('*') && (word.ends_with(".sh") || is_executable && !word.ends_with('/'))
}

fn may_be_executable(path: &str) -> bool {
    if path.starts_with('/') {
        return false;
    }
    let Some((_, name)) = path.rsplit_once('/') else { return false };
    name.rsplit_once('.').map_or(is_plain(name), |(_, extension)| is("interpreted", extension))
}

/// One lower-case word, as programs and their subcommands are spelled.
fn is_plain(word: &str) -> bool {
    word.len() > 1
        && word.starts_with(|letter: char| letter.is_ascii_lowercase())
        && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-')
}

fn is_flag(word: &str) -> bool {
    word.starts_with('-') && word.trim_start_matches('-').starts_with(|letter: char| letter.is_ascii_alphanumeric())
}

/// Whether a word goes on with a command that has no backticks. A word taken by mistake only narrows a ban.
pub(super) fn continues(command: &str, word: &str, is_unlisted: bool) -> bool {
    let last = command.rsplit(' ').next().unwrap_or(command);
    let takes_words = command.split(' ').any(|word| has_subcommands(word) || word == "docker-compose");
    is_flag(word)
        || word.parse::<u16>().is_ok()
        || matches!(word, "--" | "." | "/" | "~" | "*" | "./...") && (command.contains(' ') || command == "rm")
        || takes_words && (is("argument", word) || word.contains(':'))
        || takes_words && is_unlisted && is_plain(word) && !word.ends_with("ly") && is("wants-word", last)
        || is("launcher", last) && is_program(word)
        || last == "origin" && is("trunk", word)
}

fn is_path(name: &str) -> bool {
    let is_dotfile = name.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    let has_extension = name.rsplit_once('.').is_some_and(|(_, extension)| is("extension", extension));
    // Braces without a comma hold a placeholder, as in `/users/{id}`.
    !name.contains(|letter| " ()<>@:=!$".contains(letter))
        && !name.starts_with("//")
        && (name.contains(',') || !name.contains(['{', '}']))
        && name.contains(char::is_alphanumeric)
        && (name.contains(['/', '*']) || is_dotfile || has_extension || is("file", name))
}

fn glob(path: &str) -> String {
    let is_extension = path.strip_prefix('.').is_some_and(|ending| {
        let (kind, extension) = ending.split_once('.').unwrap_or(("d", ending));
        is("infix", kind) && extension != "env" && is("extension", extension)
    });
    match path.strip_suffix("/**").or(path.strip_suffix('/')) {
        Some(folder) if is("nested", folder) || is("rebuilt", folder) => format!("**/{folder}/**"),
        Some(folder) => format!("{folder}/**"),
        None if is_extension => format!("*{path}"),
        None if is("home", path) => format!("~/{path}"),
        None => path.to_owned(),
    }
}

/// Whether deleting the path is an ordinary way to have it made again.
fn is_rebuilt(path: &str) -> bool {
    let name = path.trim_end_matches(['/', '*']).rsplit('/').next().unwrap_or(path);
    is("rebuilt", name) || name.contains("-lock.") || name.ends_with(".lock")
}

fn is_trailer(name: &str) -> bool {
    let key = name.split(':').next().unwrap_or(name).to_lowercase();
    (key.ends_with("-by") || key == "change-id") && !key.contains(' ') || key.contains("generated with")
}

/// The fixed start of a branch's name, as in `fix/` or `fix/<topic>`.
fn prefix(name: &str) -> Option<&str> {
    let (start, rest) = name.split_once('/')?;
    (is_plain(start) && (rest.is_empty() || rest.starts_with(['<', '{', '*', '[', '.']))).then_some(start)
}

/// The text that shows `name` in use in source code, if it would not turn up by chance.
fn code(name: &str, quoted: bool) -> Option<String> {
    if is("function", name) {
        return (quoted || name != "alert").then(|| format!("{name}("));
    }
    let is_member = name.split_once('.').is_some_and(|(object, _)| is("object", object));
    let has_syntax = name.contains(|letter| "@(!#_".contains(letter))
        || quoted && (name.contains(['.', ':', '*']) || name.starts_with("//"));
    let is_camel_case = name.starts_with(char::is_lowercase) && name.contains(char::is_uppercase);
    let is_distinct = name.len() >= 4 && name.contains(char::is_alphabetic) && !name.contains("...");
    let is_other = is_path(name) || is_flag(name) || name.split(' ').next().is_some_and(is_program);
    let is_idiom = is("idiom", &name.replace(' ', "+"));
    (is_idiom || is_member || is_distinct && !is_other && (has_syntax || is_camel_case))
        // A call is banned whatever its arguments.
        .then(|| name.strip_suffix("()").map_or_else(|| name.to_owned(), |function| format!("{function}(")))
}
