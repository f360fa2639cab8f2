//! Reads and writes the files of the remote's branch, through a bare repository that lasts for one exchange.
//!
//! Invariant: no git object stays in the home, so a purge has none to rewrite. Without a working tree, line endings,
//! filters and links in the remote have no effect either.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, bail, ensure};
use sayonce_memory::record::id::Id;
use sayonce_memory::record::time::HOUR;
use sayonce_text::words::shorten;

use super::remote::Remote;
use crate::system::home::Home;
use crate::system::host::{Durability, Finished, Host, Process, Stream};
use crate::system::paths::join;

/// A branch of its own leaves whatever else the repository holds alone.
pub const BRANCH: &str = "sayonce";
const REFERENCE: &str = "refs/heads/sayonce";
const SCRATCH: &str = "sync";
const TIMEOUT_MS: u32 = 10 * 60 * 1000;
const MAX_TREE_BYTES: u64 = 512 * 1024 * 1024;
const MESSAGE_BYTES: usize = 600;

/// These would point git at another repository when sayonce runs inside a git hook.
const REMOVED_VARIABLES: &[&str] = &[
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_QUARANTINE_PATH",
    "GIT_NAMESPACE",
];
/// Settings that the user made for their own repositories, and that would stop a sync or run their scripts.
const OVERRIDES: &[&str] = &[
    "gc.auto=0",
    "maintenance.auto=false",
    "core.hooksPath=/dev/null",
    "push.gpgSign=false",
    "push.pushOption=",
    "push.recurseSubmodules=no",
];
/// Make git, its credential manager and ssh fail where they would ask, whichever ssh command the user has set.
const WITHOUT_PROMPTS: &[(&str, &str)] = &[
    ("GIT_TERMINAL_PROMPT", "0"),
    ("GCM_INTERACTIVE", "never"),
    ("SSH_ASKPASS", "false"),
    ("SSH_ASKPASS_REQUIRE", "force"),
];

/// By path.
pub type Files = BTreeMap<String, Vec<u8>>;

pub enum Push {
    Done,
    /// With git's words. Most often another machine pushed first.
    Rejected(String),
}

pub struct Git<'a> {
    home: &'a Home,
    remote: &'a Remote,
    folder: String,
    has_branch: bool,
}

fn process(host: &dyn Host, folder: &str, arguments: &[&str], input: Vec<u8>) -> Process {
    let start = ["git"].into_iter().chain(OVERRIDES.iter().flat_map(|setting| ["-c", setting]));
    let can_ask = host.is_terminal(Stream::Input) && host.is_terminal(Stream::Errors);
    let mut set = Vec::new();
    if !can_ask {
        set.extend(WITHOUT_PROMPTS.iter());
    }
    // Git's messages are told apart by their English words.
    set.push(&("LC_ALL", "C"));
    let set = set.into_iter().map(|(name, value)| (name.to_string(), Some(value.to_string())));
    Process {
        command: start.chain(arguments.iter().copied()).map(String::from).collect(),
        folder: Some(folder.to_owned()),
        environment: REMOVED_VARIABLES.iter().map(|name| (name.to_string(), None)).chain(set).collect(),
        input,
        timeout_ms: TIMEOUT_MS,
        is_group: false,
    }
}

/// Whether the remote's branch is at `commit`. Any failure is left for a fetch to explain.
pub fn is_at(home: &Home, remote: &Remote, commit: &str) -> bool {
    // A repository around the home, such as one of dotfiles, must not lend its settings.
    let arguments = ["--git-dir=none", "ls-remote", "--", remote.for_git(), REFERENCE];
    let listed = home.host.run(&process(&*home.host, &home.path, &arguments, Vec::new()));
    listed.is_ok_and(|listed| listed.output == format!("{commit}\t{REFERENCE}\n").as_bytes())
}

impl<'a> Git<'a> {
    /// Fetches the branch's latest commit, if there is one.
    pub fn fetch(home: &'a Home, remote: &'a Remote) -> Result<Self> {
        remove_scratch(home, home.host.now() - HOUR).ok();
        let folder = join(&home.file(SCRATCH), Id::random(&*home.host).as_str());
        let mut git = Self { home, remote, folder, has_branch: true };
        // This makes the folder, private to the user.
        home.host.publish(&join(&git.folder, "made"), b"", Durability::Disposable)?;
        let clone =
            ["clone", "-q", "--bare", "--template=", "--no-local", "--no-tags", "--depth=1", "--branch", BRANCH];
        let cloned = git.attempt(&[&clone[..], &["--", remote.for_git(), "git"]].concat(), Vec::new())?;
        if String::from_utf8_lossy(&cloned.errors).contains(&format!("Remote branch {BRANCH} not found")) {
            git.has_branch = false;
            git.start_empty("--object-format=sha1")?;
        } else if cloned.code != Some(0) {
            let mend = "Check the address, and that git itself can reach it; a new remote must be created first";
            bail!("cannot reach {remote}: {}. {mend}", git.words(&cloned));
        }
        Ok(git)
    }

    /// The commit that was fetched, or pushed since.
    pub fn commit(&self) -> Result<String> {
        let output = self.run(&["--git-dir=git", "rev-parse", REFERENCE], Vec::new())?;
        Ok(String::from_utf8_lossy(&output).trim().to_owned())
    }

    fn start_empty(&self, hash: &str) -> Result<()> {
        self.run(&["init", "-q", "--bare", "--template=", hash, "git"], Vec::new()).map(drop)
    }

    fn commit_and_push(&self, script: Vec<u8>) -> Result<Finished> {
        self.run(&["--git-dir=git", "fast-import", "--quiet"], script)?;
        let refspec = format!("{REFERENCE}:{REFERENCE}");
        self.attempt(&["--git-dir=git", "push", "--porcelain", "--", self.remote.for_git(), &refspec], Vec::new())
    }

    fn attempt(&self, arguments: &[&str], input: Vec<u8>) -> Result<Finished> {
        let host = &*self.home.host;
        let finished = host.run(&process(host, &self.folder, arguments, input));
        ensure!(host.metadata(&self.folder).is_some(), "a purge interrupted the sync; run it again");
        finished.map_err(|cause| anyhow!("cannot run git: {cause}; sync needs git on the PATH"))
    }

    fn run(&self, arguments: &[&str], input: Vec<u8>) -> Result<Vec<u8>> {
        let finished = self.attempt(arguments, input)?;
        ensure!(finished.code == Some(0), "git failed: {}", self.words(&finished));
        Ok(finished.output)
    }

    fn words(&self, finished: &Finished) -> String {
        if finished.code.is_none() {
            return format!("git was stopped, or did not finish in {} minutes", TIMEOUT_MS / 60_000);
        }
        let errors = String::from_utf8_lossy(&finished.errors);
        let lines: Vec<_> = errors.lines().filter(|line| !line.starts_with("hint:")).collect();
        shorten(&self.remote.censor(&lines.join("\n")), MESSAGE_BYTES).trim_end_matches('.').to_owned()
    }

    /// The branch's plain files whose paths are `wanted`; `None` if there is no branch yet.
    pub fn files(&self, wanted: impl Fn(&str) -> bool) -> Result<Option<Files>> {
        if !self.has_branch {
            return Ok(None);
        }
        let listing = self.run(&["--git-dir=git", "ls-tree", "-r", "-l", "-z", REFERENCE], Vec::new())?;
        let listing = String::from_utf8_lossy(&listing);
        let blobs: Vec<_> = listing.split('\0').filter_map(Blob::parse).filter(|blob| wanted(blob.path)).collect();
        let bytes: u64 = blobs.iter().map(|blob| blob.size).sum();
        ensure!(
            bytes <= MAX_TREE_BYTES,
            "{} holds {bytes} bytes, past the limit of {MAX_TREE_BYTES}; use a new remote, and leave projects out",
            self.remote
        );
        let names = blobs.iter().flat_map(|blob| [blob.object, "\n"]).collect::<String>();
        let output = self.run(&["--git-dir=git", "cat-file", "--batch=-"], names.into())?;
        let mut rest = output.as_slice();
        let next = |blob: &Blob| {
            let (bytes, after) = rest.strip_prefix(b"-\n")?.split_at_checked(blob.size as usize)?;
            rest = after.strip_prefix(b"\n")?;
            Some((blob.path.to_owned(), bytes.to_vec()))
        };
        blobs.iter().map(next).collect::<Option<_>>().context("git gave the files incompletely; try again").map(Some)
    }

    /// Commits the change from `before` to `after` on top of what was fetched, and pushes it without force.
    pub fn push(&self, before: &Files, after: &Files) -> Result<Push> {
        let message = "Sync memories\n";
        let seconds = self.home.host.now().max(0) / 1000;
        let parent = if self.has_branch { format!("from {REFERENCE}^0\n") } else { String::new() };
        let committer = format!("committer sayonce <sayonce@localhost> {seconds} +0000");
        let mut script =
            format!("commit {REFERENCE}\n{committer}\ndata {}\n{message}{parent}", message.len()).into_bytes();
        for path in before.keys().filter(|path| !after.contains_key(*path)) {
            script.extend(format!("D {path}\n").as_bytes());
        }
        for (path, bytes) in after.iter().filter(|(path, bytes)| before.get(*path) != Some(bytes)) {
            script.extend(format!("M 100644 inline {path}\ndata {}\n", bytes.len()).as_bytes());
            script.extend(bytes);
        }
        let mut pushed = self.commit_and_push(script.clone())?;
        // An empty remote tells which hash it uses only by refusing the other.
        if !self.has_branch && String::from_utf8_lossy(&pushed.errors).contains("repository's hash algorithm") {
            remove_folder(&*self.home.host, &join(&self.folder, "git"))?;
            self.start_empty("--object-format=sha256")?;
            pushed = self.commit_and_push(script)?;
        }
        let report = String::from_utf8_lossy(&pushed.output);
        match report.lines().find(|line| line.starts_with('!')).and_then(|line| line.rsplit('\t').next()) {
            Some(cause) => Ok(Push::Rejected(format!("{} {}", self.remote.censor(cause), self.words(&pushed)))),
            None if pushed.code == Some(0) => Ok(Push::Done),
            None => bail!("cannot push to {}: {}. Check that you may write to it", self.remote, self.words(&pushed)),
        }
    }
}

impl Drop for Git<'_> {
    fn drop(&mut self) {
        remove_folder(&*self.home.host, &self.folder).ok();
        self.home.host.remove(&self.home.file(SCRATCH)).ok();
    }
}

struct Blob<'a> {
    object: &'a str,
    size: u64,
    path: &'a str,
}

impl<'a> Blob<'a> {
    /// From an entry of `git ls-tree -l`, if it is a plain file.
    fn parse(entry: &'a str) -> Option<Self> {
        let (facts, path) = entry.split_once('\t')?;
        let ["100644" | "100755", _, object, size] = facts.split_whitespace().collect::<Vec<_>>()[..] else {
            return None;
        };
        Some(Self { object, size: size.parse().ok()?, path })
    }
}

/// Removes the repositories of syncs that began before `time`, which were killed or are to be interrupted.
pub fn remove_scratch(home: &Home, time: i64) -> Result<()> {
    let host = &*home.host;
    let folder = home.file(SCRATCH);
    let entries = host.list(&folder)?;
    let mut old = entries.iter().filter(|entry| entry.is_folder && entry.modified < time);
    old.try_for_each(|entry| remove_folder(host, &join(&folder, &entry.name)))
}

fn remove_folder(host: &dyn Host, folder: &str) -> Result<()> {
    for entry in host.list(folder)? {
        let path = join(folder, &entry.name);
        // Removing comes first, so that a link to a folder goes without being followed.
        if host.remove(&path).is_err() && entry.is_folder {
            remove_folder(host, &path)?;
        }
    }
    Ok(host.remove(folder)?)
}
