//! Finds the command inside a command that only launches it: `sudo`, `npx`, `uv run`, `bash -c`.
//!
//! Invariant: only launchers that run their command here are followed. `ssh` and `docker exec` act somewhere else.

use super::invocation::program_name;
use super::programs::{family, is_shell, listed};

pub(super) enum Inner<'a> {
    Words(&'a [String]),
    Script(String),
    /// A shell that reads its script from standard input.
    Stdin,
}

/// Programs, the subcommands that launch (empty if they always do), flags with a value, operands before the command.
const LAUNCHERS: &[(&str, &str, &str, usize)] = &[
    ("sudo doas", "", "-u -g -h -p -C -D -U --user --group", 0),
    ("env cross-env", "", "-u -C --unset --chdir", 0),
    ("command builtin exec nohup time setsid stdbuf caffeinate corepack xvfb-run", "", "", 0),
    ("nice ionice watch", "", "-n -c", 0),
    ("timeout gtimeout", "", "-s -k --signal --kill-after", 1),
    ("flock", "", "-w", 1),
    ("xargs", "", "-I -n -P -L -d -a -s -E", 0),
    ("npx bunx pnpx uvx", "", "-p --package --from --with --python", 0),
    ("npm pnpm yarn bun", "exec dlx x", "-p --package -F --filter -C --dir --prefix -w --workspace --cwd", 0),
    (
        "uv poetry pipenv pdm hatch pipx rye",
        "run",
        "--with -p --python --project --directory --group --extra --env-file --package",
        0,
    ),
    ("conda mamba micromamba", "run", "-n --name -p --prefix", 0),
    ("bundle asdf fnm rbenv pyenv", "exec", "", 0),
    ("nvm direnv", "exec", "", 1),
    ("volta doppler op infisical", "run", "--node -p -c", 0),
    ("dotenv", "", "-e -c", 0),
];

/// Installed programs that pnpm, yarn and bun run by name, where any other word is a subcommand or a script.
const PACKAGE_PROGRAMS: &str =
    "tsc tsx ts-node jest vitest mocha cypress eslint prettier biome prisma playwright vite webpack next drizzle-kit";

/// The command that these words come down to, without its launchers.
pub fn launched(mut words: &[String]) -> &[String] {
    while let Some(Inner::Words(inner @ [_, ..])) = inner(words) {
        words = inner;
    }
    words
}

pub(super) fn inner(words: &[String]) -> Option<Inner<'_>> {
    let (program, arguments) = words.split_first()?;
    let program = family(program_name(program));
    let first = arguments.first().map_or("", String::as_str);
    match program {
        "command" if listed("-v -V", first) => None,
        "eval" => Some(Inner::Script(arguments.join(" "))),
        _ if is_shell(program) => shell(arguments),
        "python" | "py" | "php" | "node" => {
            let options = arguments.iter().take_while(|word| word.starts_with('-') && *word != "-c").count();
            match arguments[..options].last().map(String::as_str) {
                Some("-m") => Some(Inner::Words(&arguments[options..])),
                None if !first.starts_with('-') && is_script(first) => Some(Inner::Words(arguments)),
                _ => None,
            }
        }
        "find" => {
            let start = arguments.iter().position(|word| listed("-exec -execdir", word))? + 1;
            arguments[start..].split(|word| word == ";" || word == "+").next().map(Inner::Words)
        }
        "mise" if listed("exec x", first) => arguments.split(|word| word == "--").nth(1).map(Inner::Words),
        "pnpm" | "yarn" | "bun" if listed(PACKAGE_PROGRAMS, first) => Some(Inner::Words(arguments)),
        _ => {
            let &(_, subcommands, value_flags, skipped) = LAUNCHERS.iter().find(|row| listed(row.0, program))?;
            let mut rest = skip_options(arguments, value_flags);
            if !subcommands.is_empty() {
                let (_, after) = rest.split_first().filter(|(word, _)| listed(subcommands, word))?;
                rest = skip_options(after, value_flags);
            }
            rest.get(skipped..).filter(|rest| !rest.is_empty()).map(Inner::Words)
        }
    }
}

fn is_script(word: &str) -> bool {
    word == "artisan" || [".py", ".js", ".mjs", ".php"].iter().any(|extension| word.ends_with(extension))
}

fn shell(arguments: &[String]) -> Option<Inner<'_>> {
    let operands = skip_options(arguments, "-o -O -euo -eo");
    let options = &arguments[..arguments.len() - operands.len()];
    let has =
        |letter| options.iter().any(|word| word.starts_with('-') && !word.starts_with("--") && word.contains(letter));
    match operands.first() {
        _ if has('n') => None,
        Some(script) if has('c') => Some(Inner::Script(script.clone())),
        Some(_) => Some(Inner::Words(operands)),
        None => Some(Inner::Stdin),
    }
}

fn skip_options<'a>(mut words: &'a [String], value_flags: &str) -> &'a [String] {
    while let Some(word) =
        words.first().filter(|word| word.starts_with('-') || word.contains('=') && !word.contains(' '))
    {
        words = words.get(if listed(value_flags, word) { 2 } else { 1 }..).unwrap_or(&[]);
    }
    words
}
