//! Finds the repository that a folder is in, by reading its files. Only its commits take a run of git.

use crate::system::host::{Host, Process};
use crate::system::paths::{is_absolute, is_within, join, parent, resolve};

const MAX_GIT_FILE_BYTES: u64 = 1024 * 1024;
/// Walking the history of a very large repository takes longer than a hook has. Its remote names it anyway.
const GIT_TIMEOUT_MS: u32 = 1500;
/// These would point git at another repository when sayonce runs inside a git hook.
const GIT_VARIABLES: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE"];

/// A working tree, or outside git a plain folder.
#[derive(Debug, Clone)]
pub struct Checkout {
    /// Spelled as the caller spelled its folder, since the paths of files will be too.
    pub root: String,
    pub git: Option<GitFolders>,
}

#[derive(Debug, Clone)]
pub struct GitFolders {
    /// Holds this working tree's `HEAD`.
    own: String,
    /// Shared by all worktrees.
    common: String,
}

/// Checks the size first, since opening a named pipe would wait for ever.
fn read_text(host: &dyn Host, path: &str) -> Option<String> {
    host.metadata(path).filter(|file| (1..=MAX_GIT_FILE_BYTES).contains(&file.size))?;
    Some(String::from_utf8_lossy(&host.read(path).ok()?).into_owned())
}

impl GitFolders {
    fn at(host: &dyn Host, root: &str) -> Option<Self> {
        let dot_git = join(root, ".git");
        if host.metadata(&dot_git)?.is_folder {
            return Some(Self { own: dot_git.clone(), common: dot_git });
        }
        let own = resolve(root, read_text(host, &dot_git)?.strip_prefix("gitdir:")?.trim());
        let common = read_text(host, &join(&own, "commondir")).map_or(own.clone(), |it| resolve(&own, it.trim()));
        Some(Self { own, common })
    }
}

impl Checkout {
    pub fn around(host: &dyn Host, folder: &str) -> Self {
        let search = |folder: &str| {
            let mut ancestors = std::iter::successors(Some(folder), |folder| parent(folder));
            ancestors.find_map(|root| Some(Self { git: Some(GitFolders::at(host, root)?), root: root.to_owned() }))
        };
        // A link may lead into the middle of a repository.
        let found = search(folder).or_else(|| search(&host.real_path(folder).filter(|real| real != folder)?));
        found.unwrap_or_else(|| Self { root: folder.to_owned(), git: None })
    }

    /// The checkout of someone who set out from `start` and is now in `folder`. A repository inside the one that they
    /// began in is part of it, and so is a subfolder outside git.
    pub fn reached_from(host: &dyn Host, start: &str, folder: &str) -> Self {
        let here = Self::around(host, folder);
        if is_within(start, &here.root) {
            return here;
        }
        let first = Self::around(host, start);
        if !is_within(folder, &first.root) || (first.git.is_none() && here.git.is_some()) {
            return here;
        }
        // A worktree may lie inside its own repository, and has its own root and branch.
        let location = first.location(host);
        let outwards = std::iter::successors(Some(here), |inner| Some(Self::around(host, parent(&inner.root)?)));
        let mut between = outwards.take_while(|it| it.git.is_some() && !is_within(&first.root, &it.root));
        between.find(|it| it.location(host) == location).unwrap_or(first)
    }

    /// The same for every worktree of a repository, and however it was reached.
    pub fn location(&self, host: &dyn Host) -> String {
        let folder = self.git.as_ref().map_or(&self.root, |git| &git.common);
        let real = host.real_path(folder).unwrap_or_else(|| folder.clone());
        real.strip_suffix("/.git").map(String::from).unwrap_or(real)
    }

    /// When the repository or folder was made, which a move keeps and a new one at the same path does not.
    pub fn birth(&self, host: &dyn Host) -> i64 {
        host.metadata(self.git.as_ref().map_or(&self.root, |git| &git.common)).map_or(0, |folder| folder.created)
    }

    pub fn branch(&self, host: &dyn Host) -> Option<String> {
        let head = read_text(host, &join(&self.git.as_ref()?.own, "HEAD"))?;
        // A repository in the reftable format keeps a placeholder here.
        head.trim().strip_prefix("ref: refs/heads/").filter(|name| *name != ".invalid").map(String::from)
    }

    pub fn has_reference(&self, host: &dyn Host, reference: &str) -> bool {
        if reference.contains("..") {
            return false;
        }
        let Some(git) = &self.git else { return false };
        let is_packed = |all: String| all.lines().any(|line| line.split_once(' ').is_some_and(|it| it.1 == reference));
        host.metadata(&join(&git.common, reference)).is_some()
            || read_text(host, &join(&git.common, "packed-refs")).is_some_and(is_packed)
    }

    /// The address of `origin`, or else of the first remote.
    pub fn remote(&self, host: &dyn Host) -> Option<Remote> {
        let url = remote_url(&read_text(host, &join(&self.git.as_ref()?.common, "config"))?)?;
        let path = url.strip_prefix("file://").unwrap_or(&url);
        if is_absolute(path) || !path.contains(':') {
            let path = resolve(&self.root, path);
            return Some(Remote::Folder(host.real_path(&path).unwrap_or(path)));
        }
        Some(Remote::Address(normal_address(&url)))
    }

    /// Whether the history reaches back to a root commit, as far as the files show.
    pub fn has_whole_history(&self, host: &dyn Host) -> bool {
        let has = |name| self.git.as_ref().is_some_and(|git| host.metadata(&join(&git.common, name)).is_some());
        ["logs", "packed-refs", "reftable"].into_iter().any(has) && !has("shallow")
    }

    pub fn root_commit(&self, host: &dyn Host) -> Option<String> {
        let arguments = ["rev-list", "--max-parents=0", "--first-parent", "HEAD", "--"];
        self.run_git(host, &arguments, GIT_TIMEOUT_MS)?.lines().next().map(String::from)
    }

    /// What git printed, if it succeeded.
    pub(super) fn run_git(&self, host: &dyn Host, arguments: &[&str], timeout_ms: u32) -> Option<String> {
        let command = ["git"].iter().chain(arguments).copied().map(String::from).collect();
        let environment = GIT_VARIABLES.map(|name| (name.to_owned(), None)).into();
        let folder = Some(self.root.clone());
        let done = host.run(&Process { command, folder, environment, timeout_ms, ..Process::default() }).ok()?;
        (done.code == Some(0)).then(|| String::from_utf8_lossy(&done.output).into_owned())
    }
}

pub enum Remote {
    /// `host/owner/name`, the same over SSH and HTTPS, and with no credentials.
    Address(String),
    Folder(String),
}

fn remote_url(config: &str) -> Option<String> {
    let mut section = "";
    let mut urls = Vec::new();
    for line in config.lines().map(str::trim) {
        if line.starts_with('[') {
            section = line;
        } else if let Some((key, value)) = line.split_once('=')
            && section.starts_with("[remote ")
            && key.trim().eq_ignore_ascii_case("url")
        {
            urls.push((!section.contains("\"origin\""), value.trim().trim_matches('"').replace("\\\\", "/")));
        }
    }
    urls.into_iter().min_by_key(|(is_other, _)| *is_other).map(|(_, url)| url)
}

fn normal_address(url: &str) -> String {
    let (authority, path) = match url.split_once("://") {
        Some((_, rest)) => rest.split_once('/').unwrap_or((rest, "")),
        None => url.split_once(':').unwrap_or((url, "")),
    };
    let host = authority.rsplit('@').next().and_then(|host| host.split(':').next()).unwrap_or_default();
    let path = path.split('?').next().unwrap_or_default().trim_matches('/');
    format!("{host}/{}", path.strip_suffix(".git").unwrap_or(path)).to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_repository_has_one_address() {
        for url in [
            "git@example.com:Acme/shop.git",
            "https://user:secret@example.com/acme/shop/",
            "ssh://git@example.com:2222/acme/shop.git",
            "https://example.com/acme/shop?token=secret",
        ] {
            assert_eq!(normal_address(url), "example.com/acme/shop", "{url}");
        }
    }

    #[test]
    fn origin_is_preferred() {
        let config = "[remote \"upstream\"]\r\n\turl = a:b\r\n[remote \"origin\"]\r\n\tURL = \"c:d\"\r\n[x]\r\nurl = e";
        assert_eq!(remote_url(config).unwrap(), "c:d");
    }
}
