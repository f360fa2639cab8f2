//! Tells programs, paths and code apart by how they look.
//!
//! Invariant: a name that could be ordinary prose, or either of two things, is none of them.

pub(super) use crate::calls::is_shell;
use crate::calls::{family, has_subcommands, listed};

/// Programs put to so many uses that a rule about one use says nothing of the others.
const VERSATILE: &str = "git gh docker podman kubectl make node deno python ruby perl php java go cargo bash sh zsh \
    powershell sudo curl wget ssh scp rsync sed awk cat head tail echo ls cd cp mv rm dd find xargs sleep jq kill psql \
    mysql sqlite3 aws gcloud az";

const PROGRAMS: &str = "npx bunx pnpx uvx nodemon ts-node tsx tsc jest vitest mocha jasmine karma ava cypress eslint \
    prettier biome webpack rollup parcel esbuild babel gulp grunt husky lefthook pre-commit pytest unittest nose tox \
    nox mypy pyright black yapf autopep8 isort flake8 pylint virtualenv twine easy_install rustc rustfmt gofmt \
    goimports golangci-lint gcc clang cmake meson ninja ant sbt rspec rubocop phpunit docker-compose ansible \
    ansible-playbook su mkdir tar unzip doas rmdir shred mkfs fdisk chmod chown pkill killall nc telnet ftp grep \
    egrep ack rg ag fd tree vim vi nano emacs mongo mongosh redis-cli dropdb pg_dump pg_restore reboot shutdown \
    crontab xcodebuild nvm fnm volta asdf mise pyenv rbenv lerna tmux nohup pm2 vagrant minikube kustomize terragrunt \
    ngrok gsutil choco winget snap pacman corepack ifconfig netstat iptables storybook jupyter ipython knex sequelize \
    flyway liquibase";

/// Programs whose names are everyday verbs and nouns.
const ALSO_VERBS: &str = "make go find kill sleep head tail task next mix bundle fly hatch swift black tree snap echo \
    ant nose parcel pod gem";

/// Packages that code imports, and no shell runs.
const LIBRARIES: &str = "lodash underscore moment moment.js momentjs dayjs jquery axios request requests httpx redux \
    mobx yup joi zod ramda rxjs enzyme sinon chai styled-components bootstrap express node-fetch pandas numpy pickle \
    pytz urllib urllib3 anyhow chrono lazy_static openssl";

/// Short words of programming languages and shells, which are never programs worth banning.
const KEYWORDS: &str = "any unknown never void null nil none undefined true false var let const static class enum \
    interface type namespace function def fn lambda async await yield new this self super import export default from \
    as require use using with if else for while do switch case try catch except finally throw raise return break \
    continue goto unsafe panic unwrap expect assert print eval exec alert debugger global select delete test time set \
    object string int float double number mut pub public private it describe only skip noqa main master id data temp \
    foo";

/// Words that continue a command written without backticks.
const ARGUMENTS: &str = "install i ci add remove uninstall update upgrade publish run exec test build dev start clean \
    check fmt format clippy audit fix link sync lock freeze get mod tidy vet generate nextest push pull fetch commit \
    reset rebase merge checkout switch restore stash drop clear pop tag branch cherry-pick revert filter-branch \
    config rm mv diff log status submodule worktree init plan apply destroy import state delete create edit deploy \
    release rollback compose up down system volume image prune pr repo db migrate seed restart stop pip venv origin \
    upstream s3 gc lint serve watch downgrade flush scale drain patch login unpublish version eject dlx";

const EXTENSIONS: &str = "json jsonc yaml yml toml lock lockb xml ini cfg conf env sum mod md txt csv sql prisma proto \
    graphql tf tfvars tfstate js jsx mjs cjs ts tsx py pyi rs go java kt swift rb php c h cc cpp cs dart css scss html \
    vue svelte sh gradle properties plist pbxproj snap pem key db sqlite ipynb nix";

/// Folders that projects keep at any depth, and of those the ones that a tool makes and may be deleted to make again.
const NESTED_FOLDERS: &str = "migrations vendor third_party fixtures testdata snapshots __snapshots__ secrets";
const REBUILT_FOLDERS: &str = "node_modules dist build target out generated __generated__ gen .venv .next coverage";

pub(super) fn is_program(word: &str) -> bool {
    listed(PROGRAMS, word) || is_versatile(word) || has_subcommands(word)
}

pub(super) fn is_versatile(program: &str) -> bool {
    listed(VERSATILE, family(program))
}

pub(super) fn is_also_a_verb(word: &str) -> bool {
    listed(ALSO_VERBS, word)
}

pub(super) fn is_library(word: &str) -> bool {
    listed(LIBRARIES, &word.to_lowercase())
}

pub(super) fn is_argument(word: &str) -> bool {
    listed(ARGUMENTS, word)
}

/// One lower-case word, as programs and their subcommands are spelled.
pub(super) fn is_plain(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_lowercase())
        && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"-:".contains(&byte))
}

pub(super) fn may_be_program(word: &str) -> bool {
    is_plain(word) && word.len() > 1 && !word.contains(':') && !listed(KEYWORDS, word) && code(word, false).is_none()
}

/// Ends as only the names of tools do.
pub(super) fn is_tool_like(word: &str) -> bool {
    ["ctl", "-cli", "lint", "fmt", "env"].iter().any(|end| word.len() > end.len() + 1 && word.ends_with(end))
}

/// Whether running it destroys or publishes something, so that no rule would offer it as the remedy.
pub(super) fn is_drastic(command: &[String]) -> bool {
    const WORDS: &str = "force hard rf rm reset drop delete destroy prune purge flush wipe clean publish deploy apply \
        push amend rebase verify kill pkill killall sudo";
    command.iter().flat_map(|word| word.split(['-', ':', '/', '.'])).any(|part| listed(WORDS, part))
}

pub(super) fn is_flag(word: &str) -> bool {
    word.strip_prefix('-')
        .is_some_and(|name| name.trim_start_matches('-').starts_with(|c: char| c.is_ascii_alphanumeric()))
}

/// Whether many programs have the flag, each in its own sense.
pub(super) fn is_common_flag(flag: &str) -> bool {
    !flag.starts_with("--") || listed("--force --all --yes --global --verbose --release --watch --debug --quiet", flag)
}

/// What an unquoted `word` adds to the command that has these words so far. A word taken by mistake only narrows it.
pub(super) fn argument<'a>(command: &[String], word: &'a str, is_unknown: bool, is_run: bool) -> Option<&'a str> {
    let last = command.last().map_or("", String::as_str);
    let takes_words = command.iter().any(|word| has_subcommands(word) || word == "docker-compose");
    let wants_word = has_subcommands(last) || listed("run compose db delete pr migrate", last);
    let is_adverb = word.ends_with("ly") || super::scope::limits(word);
    let belongs = is_flag(word)
        || !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
        || (takes_words || !is_program(&command[0])) && is_argument(word)
        || takes_words && is_unknown && (word.contains(':') || is_run && wants_word && !is_adverb)
        || listed("sudo npx bunx uvx run exec -m", last) && is_program(word)
        || listed("python python3 php", last) && listed("manage.py setup.py artisan", word)
        || listed("origin upstream", last) && is_branch(word);
    let singular = word.strip_suffix('s').filter(|word| last == "git" && listed("submodule worktree tag", word));
    singular.or(belongs.then_some(word))
}

pub(super) fn is_branch(word: &str) -> bool {
    listed("main master develop dev trunk production prod staging release stable", word)
}

pub(super) fn is_script(word: &str) -> bool {
    word.ends_with(".sh") || word.starts_with("./") && !word.ends_with('/')
}

/// The words of a command line, less placeholders. `None` if it has shell syntax, which one command cannot express.
pub(super) fn command_words(text: &str) -> Option<Vec<String>> {
    let is_placeholder =
        |word: &&str| word.starts_with('<') && word.ends_with('>') || matches!(*word, "..." | "…" | "$");
    let words: Vec<_> = text.split_whitespace().filter(|word| !is_placeholder(word)).map(str::to_owned).collect();
    let has_syntax = words.iter().any(|word| word.contains(|c| "|&;<>(){}[]$\"'".contains(c)));
    (!has_syntax && !words.is_empty()).then_some(words)
}

pub(super) fn is_path(name: &str) -> bool {
    let is_dotfile = name.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    let has_extension = name.rsplit_once('.').is_some_and(|(_, extension)| listed(EXTENSIONS, extension));
    let is_well_known = listed(
        "Dockerfile Makefile Gemfile Jenkinsfile Procfile Podfile Pipfile LICENSE CODEOWNERS node_modules",
        name,
    );
    // Braces without a comma hold a placeholder, as in `/users/{id}`.
    !name.contains(|c| " ()<>@:=!$".contains(c))
        && (name.contains(',') || !name.contains(['{', '}']))
        && name.contains(char::is_alphanumeric)
        && (name.contains(['/', '*']) || is_dotfile || has_extension || is_well_known)
}

pub(super) fn is_extension(name: &str) -> bool {
    let Some(ending) = name.strip_prefix('.') else { return false };
    let (kind, extension) = ending.split_once('.').unwrap_or(("", ending));
    let is_a_kind = kind.is_empty() || listed("d g pb gen generated min test spec freezed stories", kind);
    is_a_kind && extension != "env" && listed(EXTENSIONS, extension)
}

pub(super) fn is_file_type(word: &str) -> bool {
    listed("sql json yaml yml toml xml csv html proto svg", &word.to_lowercase())
}

/// Whether the path stands for many files.
pub(super) fn is_folder_or_glob(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    path.contains('*') || path.contains('/') && !name.contains('.') || name == "node_modules"
}

/// A word that names a folder without saying so. Migrations do not: a new one is written there.
pub(super) fn is_folder_word(word: &str) -> bool {
    listed("vendor third_party dist __snapshots__ __generated__", word)
}

/// A word that names a folder where files are said to be in it.
pub(super) fn is_usual_folder(word: &str) -> bool {
    listed("src lib tests docs scripts config public assets legacy infra", word)
        || listed(NESTED_FOLDERS, word)
        || listed(REBUILT_FOLDERS, word)
}

/// A noun for things that are whole files, unlike "signatures" or "imports".
pub(super) fn is_kind_of_file(word: &str) -> bool {
    const KINDS: &str = "migrations fixtures snapshots templates assets docs configs output artifacts workflows \
        manifests scripts translations images schemas stubs bindings sources data charts binaries bundles stuff";
    listed(KINDS, &word.to_lowercase())
}

pub(super) fn glob(path: &str) -> String {
    match path.strip_suffix("/**").or(path.strip_suffix('/')) {
        Some(folder) if listed(NESTED_FOLDERS, folder) || listed(REBUILT_FOLDERS, folder) => format!("**/{folder}/**"),
        Some(folder) => format!("{folder}/**"),
        None if is_extension(path) => format!("*{path}"),
        None if listed(".zshrc .bashrc .bash_profile .zprofile .gitconfig", path) => format!("~/{path}"),
        None => path.to_owned(),
    }
}

/// Whether deleting the path is an ordinary way to have it made again.
pub(super) fn is_rebuilt(path: &str) -> bool {
    let name = path.trim_end_matches(['/', '*']).rsplit('/').next().unwrap_or(path);
    listed(REBUILT_FOLDERS, name) || name.contains("-lock.") || name.ends_with(".lock") || name == "go.sum"
}

pub(super) fn is_trailer(name: &str) -> bool {
    let key = name.split(':').next().unwrap_or(name).to_lowercase();
    (key.ends_with("-by") || key == "change-id") && !key.contains(' ') || key.starts_with("generated with")
}

/// The text that shows `name` being used in source code.
pub(super) fn code(name: &str, quoted: bool) -> Option<String> {
    if listed("print eval exec alert breakpoint unwrap", name) {
        return (quoted || listed("print eval unwrap", name)).then(|| format!("{name}("));
    }
    let is_method = listed(".only .skip .unwrap .forEach .then", name);
    let has_syntax = name.contains(|c| ".@(!#_:".contains(c)) || quoted && name.contains(['-', '*']);
    let is_camel_case = name.starts_with(char::is_lowercase) && name.contains(char::is_uppercase);
    let is_idiom = matches!(name, "as any" | "export default" | "SELECT *");
    let is_keyword = listed("debugger TODO FIXME noqa eslint-disable ts-ignore goto", name) || is_idiom;
    let is_distinct = name.len() >= 4 && name.contains(char::is_alphabetic) && !name.contains("...");
    let is_file = is_path(name) && name != "process.env";
    (is_method || is_keyword || is_distinct && !is_file && (has_syntax || is_camel_case))
        // A call is banned whatever its arguments.
        .then(|| name.strip_suffix("()").map_or_else(|| name.to_owned(), |function| format!("{function}(")))
}
