//! A machine for tests, with its files in memory and no network or terminal.

use std::cell::RefCell;

use sayonce_memory::InMemoryStorage;

use super::host::{
    Durability, Entry, File, Finished, Host, HttpRequest, HttpResponse, Metadata, ModelFiles, Platform, Process, Row,
    Runtime, Storage, StorageError, Stream,
};

const ABSENT: &str = "this machine has only files";

pub struct FakeHost {
    pub platform: Platform,
    pub runtime: Runtime,
    pub variables: Vec<(&'static str, &'static str)>,
    /// It always exists. Other folders exist only as the parents of files.
    pub working_folder: &'static str,
    pub files: InMemoryStorage,
    /// Each link, and where it leads.
    pub links: Vec<(&'static str, &'static str)>,
    /// Nothing can be written under this path.
    pub locked: Option<&'static str>,
    /// Files that another program writes, the last first, one whenever a backup is made.
    pub rival_writes: RefCell<Vec<(&'static str, String)>>,
    pub input: RefCell<Vec<u8>>,
    pub output: RefCell<String>,
}

impl Default for FakeHost {
    fn default() -> Self {
        Self {
            platform: Platform::Linux,
            runtime: Runtime::Native { executable: "/bin/sayonce".into() },
            variables: Vec::new(),
            working_folder: "/project",
            files: InMemoryStorage::new(1, || 1_800_000_000_000),
            links: Vec::new(),
            locked: None,
            rival_writes: RefCell::default(),
            input: RefCell::default(),
            output: RefCell::default(),
        }
    }
}

impl FakeHost {
    fn check_writable(&self, path: &str) -> Result<(), StorageError> {
        if self.locked.is_some_and(|locked| path.starts_with(locked)) {
            return Err(StorageError::Failed { path: path.into(), cause: "permission denied".into() });
        }
        Ok(())
    }
}

impl Storage for FakeHost {
    fn list(&self, folder: &str) -> Result<Vec<Entry>, StorageError> {
        self.files.list(folder)
    }

    fn open(&self, path: &str) -> Result<Box<dyn File>, StorageError> {
        self.files.open(path)
    }

    fn publish(&self, path: &str, bytes: &[u8], durability: Durability) -> Result<(), StorageError> {
        self.check_writable(path)?;
        if path.contains("/backups/")
            && let Some((file, text)) = self.rival_writes.borrow_mut().pop()
        {
            self.files.publish(file, text.as_bytes(), durability)?;
        }
        self.files.publish(path, bytes, durability)
    }

    fn append(&self, path: &str, bytes: &[u8]) -> Result<(), StorageError> {
        self.check_writable(path)?;
        self.files.append(path, bytes)
    }

    fn remove(&self, path: &str) -> Result<(), StorageError> {
        self.files.remove(path)
    }

    fn now(&self) -> i64 {
        self.files.now()
    }

    fn random(&self, bytes: &mut [u8]) {
        self.files.random(bytes);
    }
}

impl Host for FakeHost {
    fn platform(&self) -> Platform {
        self.platform
    }

    fn runtime(&self) -> Runtime {
        self.runtime.clone()
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.variables.iter().find(|(known, _)| *known == name).map(|(_, value)| value.to_string())
    }

    fn working_folder(&self) -> Result<String, String> {
        Ok(self.working_folder.into())
    }

    fn is_terminal(&self, _: Stream) -> bool {
        false
    }

    fn write_output(&self, text: &str) -> Result<(), String> {
        self.print(Stream::Output, text);
        Ok(())
    }

    fn print(&self, stream: Stream, text: &str) {
        if stream == Stream::Output {
            self.output.borrow_mut().push_str(text);
        }
    }

    fn read_input(&self) -> Vec<u8> {
        self.input.take()
    }

    fn read_key(&self) -> Option<char> {
        None
    }

    fn metadata(&self, path: &str) -> Option<Metadata> {
        let size = self.open(path).ok().map(|file| file.size());
        let exists = size.is_some() || path == self.working_folder || !self.list(path).ok()?.is_empty();
        exists.then(|| Metadata {
            is_folder: size.is_none(),
            size: size.unwrap_or(0),
            modified: self.now(),
            created: 0,
        })
    }

    fn real_path(&self, path: &str) -> Option<String> {
        if let Some((_, target)) = self.links.iter().find(|(link, target)| path == *link || path == *target) {
            return Some(target.to_string());
        }
        self.metadata(path).is_some().then(|| path.to_owned())
    }

    fn write_file(&self, path: &str, bytes: &[u8]) -> Result<(), StorageError> {
        self.publish(path, bytes, Durability::Durable)
    }

    /// A program prints the last line of its file.
    fn run(&self, process: &Process) -> Result<Finished, String> {
        let program = self.read(&process.command[0]).map_err(|error| error.to_string())?;
        let output = program.rsplit(|&byte| byte == b'\n').next().unwrap_or_default().into();
        Ok(Finished { code: Some(0), output, errors: Vec::new() })
    }

    fn detach(&self, _: &Process) -> Result<(), String> {
        Err(ABSENT.to_owned())
    }

    fn fetch(&self, _: &HttpRequest) -> Result<HttpResponse, String> {
        Err(ABSENT.to_owned())
    }

    fn query(&self, _: &str, _: &str) -> Result<Vec<Row>, String> {
        Err(ABSENT.to_owned())
    }

    fn rename(&self, _: &str, _: &str) -> Result<(), String> {
        Err(ABSENT.to_owned())
    }

    fn prepare_model(&self, _: &ModelFiles, _: &str) -> Result<(), String> {
        Err(ABSENT.to_owned())
    }

    fn verify_model(&self, _: &str) -> Result<String, String> {
        Err(ABSENT.to_owned())
    }

    fn embed(&self, _: &str, _: &[&str], _: u32) -> Result<Vec<Vec<f32>>, String> {
        Err(ABSENT.to_owned())
    }

    fn sleep(&self, _: u32) {}

    fn exit_after(&self, _: u32) {}
}
