//! Asks git for a change.
//!
//! Invariant: only plumbing commands run, which write nothing and pay no heed to the user's colours, prefixes and
//! diff programs. The environment is kept, since in a git hook it names the index that is being committed.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Error, Result, ensure};
use sayonce_text::checks::{Commit, Diff, Edit, Fate, FileDiff};
use sayonce_text::decode::decode;
use sayonce_text::words::one_line;

use super::patch;
use crate::context::project::Checkout;
use crate::system::host::{Host, Process};
use crate::system::paths::join;

const TIMEOUT_MS: u32 = 300_000;
const PATCH: [&str; 6] = ["--patch", "--unified=0", "--find-renames", "--no-color", "--no-ext-diff", "--no-textconv"];
/// Git takes a file for binary if it has a zero among so many of its first bytes.
const SNIFFED_BYTES: u64 = 8000;
const DEEPEN: &str = "in a shallow clone, run `git fetch --unshallow` first";

pub struct Git<'a> {
    host: &'a dyn Host,
    root: &'a str,
}

impl<'a> Git<'a> {
    pub fn of(host: &'a dyn Host, checkout: &'a Checkout) -> Result<Self> {
        ensure!(checkout.git.is_some(), "{} is in no git repository; name a diff to check", checkout.root);
        Ok(Self { host, root: &checkout.root })
    }

    fn output(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        let git = ["git", "-c", "core.quotePath=true", "-c", "core.fsmonitor=false"];
        let command = git.iter().chain(arguments).copied().map(String::from).collect();
        let process = Process { command, folder: Some(self.root.into()), timeout_ms: TIMEOUT_MS, ..Process::default() };
        let done = self.host.run(&process).map_err(Error::msg).context("git cannot be run")?;
        let errors = one_line(&String::from_utf8_lossy(&done.errors));
        ensure!(done.code == Some(0), "`git {}` failed. {errors}", arguments[0]);
        Ok(done.output)
    }

    fn text(&self, arguments: &[&str]) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.output(arguments)?).trim_end().to_owned())
    }

    fn commit(&self, name: &str) -> Result<String> {
        let name = if name.is_empty() { "HEAD" } else { name };
        let found = self.text(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")]);
        found.ok().with_context(|| format!("{name} is no commit here; fetch it, or {DEEPEN}"))
    }

    /// What `command` shows against every one of `parents`: a merge adds only what none of them has.
    fn against(&self, parents: &[String], command: &[&str], tip: Option<&str>) -> Result<Vec<FileDiff>> {
        let against = |parent: &str| {
            let output = self.output(&[command, &PATCH, &[parent], tip.as_slice(), &["--"]].concat())?;
            patch::parse(&output)
        };
        let Some((first, others)) = parents.split_first() else {
            return against(&self.text(&["hash-object", "-t", "tree", "--stdin"])?);
        };
        let mut files = against(first)?;
        for other in others {
            keep_common(&mut files, &against(other)?);
        }
        Ok(files)
    }

    /// Of the commit that is being made. A first one has none.
    fn coming_parents(&self) -> Vec<String> {
        ["HEAD", "MERGE_HEAD"].into_iter().flat_map(|name| self.commit(name)).collect()
    }

    pub fn staged(&self) -> Result<Diff> {
        ensure!(self.output(&["ls-files", "--unmerged"])?.is_empty(), "a merge has conflicts; settle them first");
        let command = ["diff-index", "--cached", "--ita-invisible-in-index"];
        Ok(Diff { files: self.against(&self.coming_parents(), &command, None)?, commits: None })
    }

    pub fn working_tree(&self) -> Result<Diff> {
        let mut files = self.against(&self.coming_parents(), &["diff-index"], None)?;
        let untracked = self.text(&["ls-files", "--others", "--exclude-standard", "-z"])?;
        // A repository inside this one is listed as a folder.
        for path in untracked.split('\0').filter(|path| !path.is_empty() && !path.ends_with('/')) {
            let added = (1..).zip(self.untracked_text(path)?.lines().map(String::from)).collect();
            let edits = vec![Edit { added, removed: Vec::new() }];
            files.push(FileDiff { path: path.to_owned(), fate: Fate::Created, edits });
        }
        Ok(Diff { files, commits: None })
    }

    /// A link and a binary file have none.
    fn untracked_text(&self, name: &str) -> Result<String> {
        let path = join(&self.host.real_path(self.root).unwrap_or_else(|| self.root.into()), name);
        let is_plain =
            self.host.real_path(&path).is_some_and(|real| real.replace('\\', "/") == path.replace('\\', "/"));
        if !is_plain || self.host.metadata(&path).is_none_or(|it| it.size == 0) {
            return Ok(String::new());
        }
        let file = self.host.open(&path)?;
        if file.read(0, file.size().min(SNIFFED_BYTES) as usize)?.contains(&0) {
            return Ok(String::new());
        }
        let limit = patch::MAX_BYTES;
        ensure!(file.size() <= limit as u64, "{name} is past the limit of {limit} bytes; have git ignore it");
        Ok(decode(&file.read(0, file.size() as usize)?).text.into_owned())
    }

    /// What the tip has gained since it left the base, as a pull request shows it; or else one commit.
    pub fn range(&self, range: &str) -> Result<Diff> {
        let Some((base, tip)) = range.split_once("...").or(range.split_once("..")) else {
            let commit = self.commit(range)?;
            return self.history(&self.parents(&commit)?, &commit, &format!("{commit}^!"));
        };
        let base = self.commit(base)?;
        let tip = self.commit(tip)?;
        let fork = self.text(&["merge-base", &base, &tip]).ok();
        let fork = fork.with_context(|| format!("the two ends of {range} share no history here; {DEEPEN}"))?;
        self.history(&[fork], &tip, &format!("{base}..{tip}"))
    }

    /// From the commit itself, since at the edge of a shallow clone git otherwise shows none.
    fn parents(&self, commit: &str) -> Result<Vec<String>> {
        let object = self.text(&["cat-file", "commit", commit])?;
        let header = object.lines().take_while(|line| !line.is_empty());
        header.filter_map(|line| line.strip_prefix("parent ")).map(|parent| self.commit(parent)).collect()
    }

    /// Git or a forge words the message of a merge, so those are left out.
    fn history(&self, parents: &[String], tip: &str, commits: &str) -> Result<Diff> {
        let list =
            ["rev-list", "--no-merges", "--reverse", "--encoding=UTF-8", "--format=%x00%H%x1f%B%x00", commits, "--"];
        let listed = self.text(&list)?;
        let commits = listed.split('\0').filter_map(|record| record.split_once('\x1f'));
        let commits = commits.map(|(hash, message)| Commit { hash: hash.into(), message: message.trim().into() });
        Ok(Diff { files: self.against(parents, &["diff-tree", "-r"], Some(tip))?, commits: Some(commits.collect()) })
    }
}

/// Leaves in `files` only what `others` shows too. Both lead to one tree, so their lines have the same numbers.
fn keep_common(files: &mut Vec<FileDiff>, others: &[FileDiff]) {
    let others: BTreeMap<_, _> = others.iter().map(|file| (&file.path, file)).collect();
    files.retain_mut(|file| {
        let Some(other) = others.get(&file.path) else { return false };
        let lines: BTreeSet<_> = other.edits.iter().flat_map(|edit| &edit.added).map(|(number, _)| number).collect();
        file.edits.iter_mut().for_each(|edit| edit.added.retain(|(number, _)| lines.contains(number)));
        if file.fate != other.fate {
            file.fate = Fate::Modified;
        }
        true
    });
}
