//! A machine with files in memory, and no processes, network or terminal.

use std::cell::RefCell;

use sayonce_app::system::host::{
    Durability, Entry, File, Finished, Host, HttpRequest, HttpResponse, Metadata, ModelFiles, Platform, Process, Row,
    Runtime, Storage, StorageError, Stream,
};
use sayonce_memory::InMemoryStorage;

pub const HOME: &str = "/home/me/.sayonce";
const ABSENT: &str = "this machine has only files";

pub struct Machine {
    files: InMemoryStorage,
    input: RefCell<Vec<u8>>,
    pub output: RefCell<String>,
}

impl Machine {
    pub fn new(files: InMemoryStorage, input: &[u8]) -> Self {
        Self { files, input: input.to_vec().into(), output: RefCell::default() }
    }
}

impl Storage for Machine {
    fn list(&self, folder: &str) -> Result<Vec<Entry>, StorageError> {
        self.files.list(folder)
    }

    fn open(&self, path: &str) -> Result<Box<dyn File>, StorageError> {
        self.files.open(path)
    }

    fn publish(&self, path: &str, bytes: &[u8], durability: Durability) -> Result<(), StorageError> {
        self.files.publish(path, bytes, durability)
    }

    fn append(&self, path: &str, bytes: &[u8]) -> Result<(), StorageError> {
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

impl Host for Machine {
    fn platform(&self) -> Platform {
        Platform::Linux
    }

    fn runtime(&self) -> Runtime {
        Runtime::Native { executable: "/bin/sayonce".to_owned() }
    }

    fn variable(&self, name: &str) -> Option<String> {
        (name == "HOME").then(|| "/home/me".to_owned())
    }

    fn working_folder(&self) -> Result<String, String> {
        Ok("/p".to_owned())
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
        let exists = size.is_some() || path == "/p" || !self.list(path).ok()?.is_empty();
        exists.then(|| Metadata {
            is_folder: size.is_none(),
            size: size.unwrap_or(0),
            modified: self.now(),
            created: 0,
        })
    }

    fn real_path(&self, path: &str) -> Option<String> {
        self.metadata(path).map(|_| path.to_owned())
    }

    fn write_file(&self, path: &str, bytes: &[u8]) -> Result<(), StorageError> {
        self.publish(path, bytes, Durability::Durable)
    }

    fn run(&self, _: &Process) -> Result<Finished, String> {
        Err(ABSENT.to_owned())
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
