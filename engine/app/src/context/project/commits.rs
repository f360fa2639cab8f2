//! Asks git which commits made a file, or one of its lines. Where git cannot tell, there are none.

use sayonce_memory::record::time::Time;

use super::Checkout;
use crate::system::host::Host;

const TIMEOUT_MS: u32 = 20_000;
const LOG: [&str; 5] =
    ["log", "--max-count=200", "--no-show-signature", "--no-color", "--format=%x00%H%x1f%at%x1f%ct%x1f%s%x1f%b%x1f"];

#[derive(Debug, Clone)]
pub struct GitCommit {
    pub hash: String,
    /// When it was first made, to the second. A rebase keeps this.
    pub time: Time,
    pub committed: Time,
    pub subject: String,
    pub body: String,
    /// The file's name in it, if git gave that.
    pub file: Option<String>,
}

fn commit_in(record: &str) -> Option<GitCommit> {
    let mut fields = record.split('\x1f');
    let time = |seconds: &str| Time::from_epoch(seconds.parse().ok()?);
    Some(GitCommit {
        hash: fields.next()?.to_owned(),
        time: time(fields.next()?)?,
        committed: time(fields.next()?)?,
        subject: fields.next()?.to_owned(),
        body: fields.next()?.to_owned(),
        file: fields.next()?.lines().find(|line| !line.is_empty()).map(String::from),
    })
}

impl Checkout {
    fn ask(&self, host: &dyn Host, arguments: &[&str]) -> Option<String> {
        self.git.as_ref()?;
        let plainly = ["--literal-pathspecs", "-c", "core.quotePath=false", "-c", "core.fsmonitor=false"];
        self.run_git(host, &[&plainly, arguments].concat(), TIMEOUT_MS)
    }

    fn log(&self, host: &dyn Host, arguments: &[&str]) -> Vec<GitCommit> {
        let output = self.ask(host, &[&LOG, arguments].concat()).unwrap_or_default();
        output.split('\0').filter_map(commit_in).collect()
    }

    /// Newest first, across renames.
    pub fn commits_of_file(&self, host: &dyn Host, file: &str) -> Vec<GitCommit> {
        self.log(host, &["--follow", "--name-only", "--", file])
    }

    /// Newest first, for a line as the working tree numbers it. One that is not committed has none.
    pub fn commits_of_line(&self, host: &dyn Host, file: &str, line: usize) -> Option<Vec<GitCommit>> {
        let blame =
            self.ask(host, &["blame", "--porcelain", "--no-textconv", "-w", &format!("-L{line},{line}"), "--", file])?;
        let mut words = blame.split(' ');
        let hash = words.next()?;
        let line_then = words.next()?;
        if hash.bytes().all(|digit| digit == b'0') {
            return Some(Vec::new());
        }
        // Git quotes a name with odd characters.
        let named = blame.lines().find_map(|it| it.strip_prefix("filename ")).filter(|name| !name.starts_with('"'));
        let range = format!("-L{line_then},{line_then}:{}", named.unwrap_or(file));
        let commits = self.log(host, &["--no-patch", &range, hash]);
        if commits.is_empty() { None } else { Some(commits) }
    }
}
