//! The project as a replay sees it: today's files, on the branch that the session was on.

use std::cell::RefCell;
use std::rc::Rc;

use sayonce_memory::store::workspace::{FileState, Workspace};

pub struct Past {
    files: Option<Rc<dyn Workspace>>,
    branch: RefCell<Option<String>>,
    worktree: RefCell<Option<String>>,
}

impl Past {
    pub fn new(files: Option<Rc<dyn Workspace>>) -> Self {
        Self { files, branch: RefCell::default(), worktree: RefCell::default() }
    }

    pub fn begin_in(&self, root: &str) {
        self.worktree.replace(Some(crate::system::paths::name(root).to_owned()));
        self.branch.take();
    }

    /// Clients write nothing, or `HEAD`, where there is no branch.
    pub fn switch_to(&self, branch: &str) {
        self.branch.replace((!branch.is_empty() && branch != "HEAD").then(|| branch.to_owned()));
    }
}

impl Workspace for Past {
    fn file(&self, path: &str) -> FileState {
        self.files.as_ref().map_or(FileState::Unread, |files| files.file(path))
    }

    fn worktree(&self) -> Option<String> {
        self.worktree.borrow().clone()
    }

    fn branch(&self) -> Option<String> {
        self.branch.borrow().clone()
    }
}
