//! One command line, sorted into program, operands and flags.
//!
//! Invariant: spellings that mean the same compare equal (`/usr/bin/npm i -g` and `npm install --global`). Calls and
//! checks are both read by this code, so they cannot disagree about a spelling.

use super::programs::{
    has_single_dash_words, has_subcommands, listed, takes_value, usual_flag, usual_resource, usual_subcommand,
};

/// No program has more short flags than this in one word; the rest is a value.
const MAX_COMBINED_FLAGS: usize = 12;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Invocation {
    pub program: String,
    pub operands: Vec<String>,
    pub flags: Vec<Flag>,
    /// Written `docker-compose`, and read as `docker compose`.
    pub is_hyphenated: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flag {
    pub name: String,
    pub value: Option<String>,
}

/// The file name of a program, without a Windows extension or an npm version.
pub(super) fn program_name(word: &str) -> &str {
    let name = word.rsplit(['/', '\\']).next().unwrap_or(word);
    let name = name.split_once('@').map_or(name, |(name, _)| name);
    [".exe", ".cmd"].iter().find_map(|extension| name.strip_suffix(extension)).unwrap_or(name)
}

/// `docker container rm` is `docker rm`.
fn is_optional_noun(program: &str, word: &str, next: Option<&str>) -> bool {
    listed("docker podman", program)
        && word == "container"
        && next.is_some_and(|verb| listed("rm run exec kill stop", verb))
}

impl Invocation {
    pub fn new(words: &[String]) -> Self {
        let mut words = words.iter().map(String::as_str);
        let mut this = Self { program: program_name(words.next().unwrap_or("")).to_owned(), ..Self::default() };
        if this.program == "docker-compose" {
            this.is_hyphenated = true;
            this.program = "docker".to_owned();
            this.operands.push("compose".to_owned());
        }
        while let Some(word) = words.next() {
            if word == "--" && listed("cargo npm pnpm yarn bun", &this.program) {
                // What follows is for the tool that these run, and its flags are flags still.
            } else if word == "--" {
                let paths: Vec<_> = words.by_ref().map(str::to_owned).collect();
                // Nothing but a path is spelled `.`, so there the separator says nothing.
                if paths != ["."] {
                    this.push_flag(word, None);
                }
                this.operands.extend(paths);
            } else if word.len() > 1 && word.starts_with('-') {
                this.read_flags(word, &mut words);
            } else if !this.operands.is_empty() {
                this.operands.push(word.to_owned());
            } else if !(this.program == "cargo" && word.starts_with('+')
                || is_optional_noun(&this.program, word, words.clone().next()))
            {
                this.operands.push(usual_subcommand(&this.program, word).to_owned());
            }
        }
        if this.is("git", "push") {
            this.read_refspecs();
        }
        if this.program == "kubectl"
            && let Some(resource) = this.operands.get_mut(1)
        {
            *resource = usual_resource(resource).to_owned();
        }
        // `npm run test` is `npm test`, and `pnpm run build` is `pnpm build`.
        if let [run, script, ..] = this.operands.as_slice()
            && run == "run"
            && listed("npm pnpm yarn", &this.program)
            && listed(if this.program == "npm" { "test start" } else { "test start build dev lint" }, script)
        {
            this.operands.remove(0);
        }
        this
    }

    pub fn subcommand(&self) -> Option<&str> {
        self.operands.first().map(String::as_str)
    }

    /// The subcommand, if the program is known to have any: the first operand of `cat` is none.
    pub fn known_subcommand(&self) -> Option<&str> {
        if has_subcommands(&self.program) { self.subcommand() } else { None }
    }

    pub fn is(&self, program: &str, subcommand: &str) -> bool {
        self.program == program && self.subcommand() == Some(subcommand)
    }

    pub fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|own| own.name == flag)
    }

    pub fn values<'a>(&'a self, flag: &'a str) -> impl Iterator<Item = &'a str> {
        self.flags.iter().filter(move |own| own.name == flag).filter_map(|own| own.value.as_deref())
    }

    /// Whether the call only asks about the program, or rehearses.
    pub fn is_inquiry(&self) -> bool {
        let alone = self.operands.is_empty() && self.flags.len() == 1;
        self.flags.iter().any(|flag| match flag.name.as_str() {
            "--help" | "-help" => true,
            "--dry-run" | "--dryrun" => !matches!(flag.value.as_deref(), Some("none" | "false")),
            "--version" => self.operands.is_empty(),
            "-h" | "-V" => alone,
            "-v" => alone && self.program != "pytest",
            _ => false,
        })
    }

    fn read_flags<'a>(&mut self, word: &'a str, rest: &mut impl Iterator<Item = &'a str>) {
        if word.starts_with("--") || has_single_dash_words(&self.program) {
            let (name, attached) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
            let value = if attached.is_none() && self.takes_value(name) { rest.next() } else { attached };
            // Go's flag parser accepts one dash or two.
            let name = if has_single_dash_words(&self.program) { name.replacen("--", "-", 1) } else { name.to_owned() };
            return self.push_flag(&name, value);
        }
        for (at, letter) in word.char_indices().skip(1).take(MAX_COMBINED_FLAGS) {
            let name = format!("-{letter}");
            let tail = &word[at + letter.len_utf8()..];
            if self.takes_value(&name) {
                let value = if tail.is_empty() { rest.next() } else { Some(tail.strip_prefix('=').unwrap_or(tail)) };
                return self.push_flag(&name, value);
            }
            // What follows is a value, as in `-j4` and `-i.bak`.
            if tail.starts_with(|c: char| !c.is_ascii_alphabetic()) {
                return self.push_flag(&name, Some(tail));
            }
            self.push_flag(&name, None);
        }
    }

    fn takes_value(&self, flag: &str) -> bool {
        takes_value(&self.program, self.subcommand(), flag)
    }

    fn push_flag(&mut self, name: &str, value: Option<&str>) {
        let name = usual_flag(&self.program, self.subcommand(), name).to_owned();
        self.flags.push(Flag { name, value: value.map(str::to_owned) });
    }

    /// Reduces each refspec to the branch that it changes, and its punctuation to flags.
    fn read_refspecs(&mut self) {
        for (prefix, flag) in [('+', "--force"), (':', "--delete")] {
            if self.operands.iter().any(|operand| operand.starts_with(prefix)) {
                self.push_flag(flag, None);
            }
        }
        for refspec in &mut self.operands[1..] {
            let target = refspec.rsplit(':').next().unwrap_or("").trim_start_matches('+');
            *refspec = target.strip_prefix("refs/heads/").unwrap_or(target).to_owned();
        }
    }
}
