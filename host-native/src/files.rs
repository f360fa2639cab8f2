//! Storage on the real file system.

use std::fs::{self, DirBuilder, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use sayonce_memory::{Durability, Entry, File, Storage, StorageError};

/// The machine's files, clock, time zone and randomness.
#[derive(Debug, Clone, Copy, Default)]
pub struct FileStorage;

struct OpenFile {
    file: fs::File,
    path: String,
    size: u64,
}

fn failure(path: &str) -> impl Fn(io::Error) -> StorageError {
    move |error| match error.kind() {
        ErrorKind::NotFound => StorageError::NotFound(path.to_owned()),
        _ => StorageError::Failed { path: path.to_owned(), cause: error.to_string() },
    }
}

fn milliseconds(time: SystemTime) -> i64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as i64)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Makes a change to a folder's entries durable. Windows has no such call, and journals them.
fn flush_folder(folder: &Path) -> io::Result<()> {
    match cfg!(unix).then(|| fs::File::open(folder)?.sync_all()) {
        // Some network and shared file systems cannot.
        Some(Err(error)) if !matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => Err(error),
        _ => Ok(()),
    }
}

/// Every new folder is flushed, since a durable file may be put in it later.
fn create_folders(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    let created = builder.create(folder).or_else(|error| match folder.parent() {
        Some(parent) if error.kind() == ErrorKind::NotFound => {
            create_folders(parent).and_then(|()| builder.create(folder))
        }
        _ => Err(error),
    });
    match created {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
        _ => flush_folder(folder_of(folder)),
    }
}

fn create(path: &Path, options: &mut OpenOptions) -> io::Result<fs::File> {
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(options, 0o600);
    options.open(path).or_else(|error| match error.kind() {
        ErrorKind::NotFound => create_folders(folder_of(path)).and_then(|()| options.open(path)),
        _ => Err(error),
    })
}

impl FileStorage {
    #[doc(hidden)]
    pub fn read_at(file: &fs::File, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        #[cfg(unix)]
        return std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset);
        #[cfg(not(unix))]
        io::Seek::seek(&mut &*file, io::SeekFrom::Start(offset)).and_then(|_| io::Read::read_exact(&mut &*file, bytes))
    }

    /// Writes `bytes` beside `path` and renames them over it. `approve` sees the temporary file just before.
    #[doc(hidden)]
    pub fn replace(
        path: &Path,
        bytes: &[u8],
        durability: Durability,
        approve: impl FnOnce(&fs::File) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut temporary = path.as_os_str().to_owned();
        temporary.push(format!(".{:016x}.tmp", getrandom::u64().map_err(io::Error::other)?));
        let (temporary, is_durable) = (PathBuf::from(temporary), durability == Durability::Durable);
        let write = || {
            let mut file = create(&temporary, OpenOptions::new().write(true).create_new(true))?;
            file.write_all(bytes)?;
            if is_durable {
                file.sync_all()?;
            }
            approve(&file)?;
            drop(file);
            fs::rename(&temporary, path)
        };
        write().inspect_err(|_| drop(fs::remove_file(&temporary)))?;
        if is_durable { flush_folder(folder_of(path)) } else { Ok(()) }
    }
}

impl File for OpenFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn read(&self, offset: u64, len: usize) -> Result<Vec<u8>, StorageError> {
        if offset.saturating_add(len as u64) > self.size {
            return Err(failure(&self.path)(ErrorKind::UnexpectedEof.into()));
        }
        let mut bytes = vec![0; len];
        FileStorage::read_at(&self.file, offset, &mut bytes).map(|()| bytes).map_err(failure(&self.path))
    }
}

impl Storage for FileStorage {
    fn list(&self, folder: &str) -> Result<Vec<Entry>, StorageError> {
        let entries = match fs::read_dir(folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            other => other.map_err(failure(folder))?,
        };
        let describe = |entry: fs::DirEntry| {
            let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
            // One that has just vanished is still listed, so that its reader notices and starts again.
            let facts = if is_link { fs::metadata(entry.path()) } else { entry.metadata() }.ok();
            Entry {
                name: entry.file_name().to_string_lossy().into_owned(),
                size: facts.as_ref().map_or(0, fs::Metadata::len),
                modified: facts.as_ref().and_then(|it| it.modified().ok()).map_or(0, milliseconds),
                is_folder: facts.is_some_and(|it| it.is_dir()),
            }
        };
        entries.map(|entry| entry.map(describe).map_err(failure(folder))).collect()
    }

    fn open(&self, path: &str) -> Result<Box<dyn File>, StorageError> {
        let file = fs::File::open(path).map_err(failure(path))?;
        let facts = file.metadata().map_err(failure(path))?;
        if facts.is_dir() {
            return Err(failure(path)(ErrorKind::IsADirectory.into()));
        }
        Ok(Box::new(OpenFile { file, path: path.to_owned(), size: facts.len() }))
    }

    fn publish(&self, path: &str, bytes: &[u8], durability: Durability) -> Result<(), StorageError> {
        Self::replace(Path::new(path), bytes, durability, |_| Ok(())).map_err(failure(path))
    }

    fn append(&self, path: &str, bytes: &[u8]) -> Result<(), StorageError> {
        let file = create(Path::new(path), OpenOptions::new().append(true).create(true));
        file.and_then(|mut file| file.write_all(bytes)).map_err(failure(path))
    }

    fn remove(&self, path: &str) -> Result<(), StorageError> {
        let is_missing = |error: &io::Error| error.kind() == ErrorKind::NotFound;
        match fs::remove_file(path) {
            Err(error) if !is_missing(&error) && Path::new(path).is_dir() => fs::remove_dir(path),
            other => other,
        }
        .or_else(|error| if is_missing(&error) { Ok(()) } else { Err(failure(path)(error)) })
    }

    fn now(&self) -> i64 {
        milliseconds(SystemTime::now())
    }

    fn utc_offset(&self, time: i64) -> i32 {
        chrono::DateTime::from_timestamp_millis(time)
            .map_or(0, |time| time.with_timezone(&chrono::Local).offset().local_minus_utc())
    }

    fn random(&self, bytes: &mut [u8]) {
        getrandom::fill(bytes).expect("the system gives random bytes");
    }
}
