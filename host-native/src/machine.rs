//! The machine as the engine sees it.

use std::fs;
use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use sayonce::FileStorage;
use sayonce_app::host::*;

use crate::{http, model, process, sqlite};

pub struct Machine;

/// The engine writes paths with `/`, and without the prefix that Windows puts on resolved ones.
fn spell(path: &Path) -> String {
    let text = path.to_string_lossy();
    if !cfg!(windows) {
        return text.into_owned();
    }
    text.replace(r"\\?\UNC\", r"\\").replace(r"\\?\", "").replace('\\', "/")
}

/// Says whether it wrote, which it does not if the file holds anything but `old`.
fn replace_users_file(path: &str, old: Option<&[u8]>, bytes: &[u8]) -> Result<bool, StorageError> {
    let write = || {
        Path::new(path).parent().map_or(Ok(()), fs::create_dir_all)?;
        // Made first if it is new, so that it gets the usual permissions and a dangling link gets its target.
        let is_new = fs::metadata(path).is_err();
        let permissions = fs::OpenOptions::new().append(true).create(true).open(path)?.metadata()?.permissions();
        let target = fs::canonicalize(path)?;
        let mut has_changed = false;
        let replaced = FileStorage::replace(&target, bytes, Durability::Durable, |file| {
            file.set_permissions(permissions)?;
            has_changed = old.is_some_and(|old| fs::read(&target).unwrap_or_default() != old);
            if has_changed { Err(io::ErrorKind::Interrupted.into()) } else { Ok(()) }
        });
        if has_changed {
            return Ok(false);
        }
        replaced.map(|()| true).inspect_err(|_| drop(is_new.then(|| fs::remove_file(&target))))
    };
    write().map_err(|error| StorageError::Failed { path: path.to_owned(), cause: error.to_string() })
}

impl Storage for Machine {
    fn list(&self, folder: &str) -> Result<Vec<Entry>, StorageError> {
        FileStorage.list(folder)
    }

    fn open(&self, path: &str) -> Result<Box<dyn File>, StorageError> {
        FileStorage.open(path)
    }

    fn publish(&self, path: &str, bytes: &[u8], durability: Durability) -> Result<(), StorageError> {
        FileStorage.publish(path, bytes, durability)
    }

    fn append(&self, path: &str, bytes: &[u8]) -> Result<(), StorageError> {
        FileStorage.append(path, bytes)
    }

    fn remove(&self, path: &str) -> Result<(), StorageError> {
        FileStorage.remove(path)
    }

    fn now(&self) -> i64 {
        FileStorage.now()
    }

    fn utc_offset(&self, time: i64) -> i32 {
        FileStorage.utc_offset(time)
    }

    fn random(&self, bytes: &mut [u8]) {
        FileStorage.random(bytes);
    }
}

impl Host for Machine {
    fn platform(&self) -> Platform {
        match std::env::consts::OS {
            "windows" => Platform::Windows,
            "macos" => Platform::MacOs,
            _ => Platform::Linux,
        }
    }

    fn runtime(&self) -> Runtime {
        Runtime::Native { executable: std::env::current_exe().map_or("sayonce".into(), |path| spell(&path)) }
    }

    fn variable(&self, name: &str) -> Option<String> {
        std::env::var(name).ok().filter(|value| !value.is_empty())
    }

    fn working_folder(&self) -> Result<String, String> {
        std::env::current_dir().map(|path| spell(&path)).map_err(|error| error.to_string())
    }

    fn is_terminal(&self, stream: Stream) -> bool {
        match stream {
            Stream::Input => io::stdin().is_terminal(),
            // Asking this also turns on escape codes in a Windows console.
            Stream::Output if cfg!(windows) => console::Term::stdout().features().colors_supported(),
            Stream::Output => io::stdout().is_terminal(),
            Stream::Errors => io::stderr().is_terminal(),
        }
    }

    fn print(&self, stream: Stream, text: &str) {
        if stream != Stream::Output {
            return drop(io::stderr().write_all(text.as_bytes()));
        }
        // An export to a full disk must not look as if it had worked.
        if let Err(cause) = self.write_output(text) {
            self.print(Stream::Errors, &format!("error: cannot write the output: {cause}\n"));
            std::process::exit(1);
        }
    }

    fn write_output(&self, text: &str) -> Result<(), String> {
        match io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.to_string()),
            _ => Ok(()),
        }
    }

    fn read_input(&self) -> Vec<u8> {
        let mut bytes = vec![0; 64 * 1024];
        loop {
            match io::stdin().read(&mut bytes) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => self.sleep(1),
                outcome => {
                    bytes.truncate(outcome.unwrap_or(0));
                    return bytes;
                }
            }
        }
    }

    fn read_key(&self) -> Option<char> {
        match console::Term::stderr().read_key_raw().ok()? {
            console::Key::CtrlC | console::Key::Char('\u{4}') | console::Key::Unknown => None,
            console::Key::Char(key) => Some(key),
            console::Key::Enter => Some('\n'),
            _ => Some('\0'),
        }
    }

    fn metadata(&self, path: &str) -> Option<Metadata> {
        let facts = fs::metadata(path).ok()?;
        let since_1970 =
            |time: io::Result<SystemTime>| Some(time.ok()?.duration_since(UNIX_EPOCH).ok()?.as_millis() as i64);
        let [modified, created] = [facts.modified(), facts.created()].map(|time| since_1970(time).unwrap_or(0));
        Some(Metadata { is_folder: facts.is_dir(), size: facts.len(), modified, created })
    }

    fn real_path(&self, path: &str) -> Option<String> {
        fs::canonicalize(path).ok().map(|path| spell(&path))
    }

    fn write_file(&self, path: &str, bytes: &[u8]) -> Result<(), StorageError> {
        replace_users_file(path, None, bytes).map(drop)
    }

    fn write_file_if(&self, path: &str, old: &[u8], bytes: &[u8]) -> Result<bool, StorageError> {
        replace_users_file(path, Some(old), bytes)
    }

    #[cfg(unix)]
    fn publish_executable(&self, path: &str, bytes: &[u8]) -> Result<(), StorageError> {
        let allow_running = |file: &fs::File| file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        FileStorage::replace(Path::new(path), bytes, Durability::Durable, allow_running)
            .map_err(|error| StorageError::Failed { path: path.to_owned(), cause: error.to_string() })
    }

    fn run(&self, process: &Process) -> Result<Finished, String> {
        process::run(process).map_err(|error| error.to_string())
    }

    fn detach(&self, process: &Process) -> Result<(), String> {
        process::detach(process).map_err(|error| error.to_string())
    }

    fn fetch(&self, request: &HttpRequest) -> Result<HttpResponse, String> {
        http::fetch(request).map_err(|error| error.to_string())
    }

    fn query(&self, database: &str, sql: &str) -> Result<Vec<Row>, String> {
        sqlite::query(database, sql).map_err(|error| error.to_string())
    }

    fn rename(&self, from: &str, to: &str) -> Result<(), String> {
        let folders = Path::new(to).parent().map_or(Ok(()), fs::create_dir_all);
        folders.and_then(|()| fs::rename(from, to)).map_err(|error| error.to_string())
    }

    fn prepare_model(&self, files: &ModelFiles, path: &str) -> Result<(), String> {
        model::prepare(files, path).map_err(|error| error.to_string())
    }

    fn verify_model(&self, path: &str) -> Result<String, String> {
        model::verify(path).map_err(|error| error.to_string())
    }

    fn embed(&self, path: &str, texts: &[&str], max_tokens: u32) -> Result<Vec<Vec<f32>>, String> {
        model::embed(path, texts, max_tokens).map_err(|error| error.to_string())
    }

    fn sleep(&self, milliseconds: u32) {
        std::thread::sleep(Duration::from_millis(milliseconds.into()));
    }

    fn exit_after(&self, milliseconds: u32) {
        process::exit_after(milliseconds, || {});
    }
}
