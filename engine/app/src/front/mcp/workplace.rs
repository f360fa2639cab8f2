//! Tells which folder the server works for: its own, or one that the client has open.
//!
//! Invariant: the home folder, the top of a disk and a folder that is gone never become a project.

use std::cell::RefCell;

use percent_encoding::percent_decode_str;

use crate::context::project::Checkout;
use crate::system::host::{Host, Platform};
use crate::system::{home, paths};

pub struct Workplace {
    started_in: String,
    roots: RefCell<Roots>,
}

enum Roots {
    Unknown,
    /// They hold the server's own folder, or none of them can be a project.
    Needless,
    Chosen(String),
    /// The client named the folder when it started the server.
    Given(String),
}

impl Workplace {
    pub fn new(started_in: String, given: Option<String>) -> Self {
        Self { started_in, roots: RefCell::new(given.map_or(Roots::Unknown, Roots::Given)) }
    }

    pub fn folder(&self, host: &dyn Host) -> String {
        match &*self.roots.borrow() {
            Roots::Chosen(root) | Roots::Given(root) => root.clone(),
            Roots::Unknown | Roots::Needless => home::followed_folder(host, &self.started_in),
        }
    }

    /// A server that was started in a repository was meant for it, as the hooks there are.
    pub fn wants_roots(&self, host: &dyn Host) -> bool {
        if !matches!(*self.roots.borrow(), Roots::Unknown) {
            return false;
        }
        let checkout = Checkout::around(host, &self.folder(host));
        checkout.git.is_none() || why_no_project(host, &checkout.root).is_some()
    }

    pub fn forget_roots(&self) {
        if !matches!(*self.roots.borrow(), Roots::Given(_)) {
            self.roots.replace(Roots::Unknown);
        }
    }

    pub fn take_roots(&self, host: &dyn Host, uris: &[String]) {
        let folders = uris.iter().filter_map(|uri| host.real_path(&path_of(uri, host.platform())?));
        let is_folder = |path: &str| host.metadata(path).is_some_and(|it| it.is_folder);
        let roots: Vec<String> = folders.filter(|it| is_folder(it) && why_no_project(host, it).is_none()).collect();
        let own = home::followed_folder(host, &self.started_in);
        if why_no_project(host, &own).is_none() && roots.iter().any(|root| paths::is_within(&own, root)) {
            self.roots.replace(Roots::Needless);
            return;
        }
        self.roots.replace(roots.into_iter().next().map_or(Roots::Needless, Roots::Chosen));
    }
}

/// What keeps `folder` from being a project, with the mend.
pub fn why_no_project(host: &dyn Host, folder: &str) -> Option<String> {
    let Some(real) = host.real_path(folder) else {
        // A removed worktree or subfolder may leave its repository standing.
        let checkout = Checkout::around(host, folder);
        if checkout.git.is_some() && why_no_project(host, &checkout.root).is_none() {
            return None;
        }
        return Some(format!(
            "The project's folder, {folder}, is gone. Tell the user to restart this server where the project is now."
        ));
    };
    let user = home::user_folder(host).ok().and_then(|user| host.real_path(&user));
    if paths::parent(&real).is_some() && user.as_ref() != Some(&real) {
        return None;
    }
    Some(format!(
        "This server was started outside any project, in {folder}. Tell the user to open their project's folder in \
         this client, or to run `sayonce setup --scope project` there."
    ))
}

fn path_of(uri: &str, platform: Platform) -> Option<String> {
    let (scheme, rest) = uri.split_once("://")?;
    if !scheme.eq_ignore_ascii_case("file") {
        return None;
    }
    let rest = percent_decode_str(rest).decode_utf8().ok()?;
    let path = rest.strip_prefix("localhost").filter(|path| path.starts_with('/')).unwrap_or(&rest);
    if platform != Platform::Windows {
        return path.starts_with('/').then(|| path.to_owned());
    }
    let path = path.trim_start_matches('/');
    // Without a drive, the first part names a server.
    Some(if paths::is_absolute(path) { path.to_owned() } else { format!("//{path}") })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_root_is_read_as_clients_spell_it() {
        for (platform, uri, path) in [
            (Platform::Linux, "file:///home/a/my%20caf%C3%A9", Some("/home/a/my café")),
            (Platform::MacOs, "file://localhost/Users/a b/", Some("/Users/a b/")),
            (Platform::Linux, "file://server/share", None),
            (Platform::Linux, "vscode-remote://ssh/home/a", None),
            (Platform::Windows, "file:///c%3A/Users/a", Some("c:/Users/a")),
            (Platform::Windows, r"file://C:\Users\a", Some(r"C:\Users\a")),
            (Platform::Windows, "file://server/share/a", Some("//server/share/a")),
        ] {
            assert_eq!(path_of(uri, platform).as_deref(), path, "{uri}");
        }
    }
}
