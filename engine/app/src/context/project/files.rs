//! The project's files, as memories are compared with them.
//!
//! Invariant: nothing outside the project is read, by `..`, an absolute path or a link.

use std::cell::OnceCell;
use std::rc::Rc;

use sayonce_memory::store::workspace::{FileState, Workspace};

use super::Checkout;
use crate::system::host::Host;
use crate::system::paths::{is_absolute, join, name};

const MAX_FILE_BYTES: u64 = 1024 * 1024;

pub struct Files {
    host: Rc<dyn Host>,
    checkout: Checkout,
    real_root: OnceCell<Option<String>>,
    branch: OnceCell<Option<String>>,
}

impl Files {
    pub fn new(host: Rc<dyn Host>, checkout: Checkout) -> Self {
        Self { host, checkout, real_root: OnceCell::new(), branch: OnceCell::new() }
    }
}

impl Workspace for Files {
    fn file(&self, path: &str) -> FileState {
        let Some(root) = self.real_root.get_or_init(|| self.host.real_path(&self.checkout.root)) else {
            return FileState::Unread;
        };
        if is_absolute(path) || path.split(['/', '\\']).any(|part| part == "..") {
            return FileState::Unread;
        }
        let Some(real) = self.host.real_path(&join(root, path)) else { return FileState::Missing };
        if !real.starts_with(&join(root, "")) {
            return FileState::Unread;
        }
        match self.host.metadata(&real) {
            // A named pipe has this size too, and opening it would wait for ever.
            Some(file) if !file.is_folder && file.size == 0 => FileState::Holds(Vec::new()),
            Some(file) if !file.is_folder && file.size <= MAX_FILE_BYTES => {
                self.host.read(&real).map_or(FileState::Unread, FileState::Holds)
            }
            _ => FileState::Unread,
        }
    }

    fn worktree(&self) -> Option<String> {
        Some(name(&self.checkout.root).to_owned())
    }

    fn has_branch(&self, name: &str) -> bool {
        self.checkout.has_reference(&*self.host, &format!("refs/heads/{name}"))
    }

    fn has_remote_branch(&self, name: &str) -> bool {
        self.checkout.has_reference(&*self.host, &format!("refs/remotes/origin/{name}"))
    }

    fn branch(&self) -> Option<String> {
        self.branch.get_or_init(|| self.checkout.branch(&*self.host)).clone()
    }
}
