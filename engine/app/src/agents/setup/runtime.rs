//! Chooses the program that clients will start.
//!
//! Invariant: its path is absolute and outlives this process. npx's cache is cleaned and a package manager's
//! versioned folders come and go, so neither is ever registered.

use anyhow::{Context, Result};

use super::command::Program;
use super::ledger::Ledger;
use super::{Site, VERSION};
use crate::agents::machine::{absolute, on_path, portable};
use crate::system::host::{Durability, Host, Process, Runtime};
use crate::system::paths::{self, join, parent};
use crate::system::text_file;

/// How ELF, Windows, Mach-O and universal Mach-O executables begin.
const EXECUTABLE_MARKS: [&[u8]; 4] = [b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
/// Folders whose paths change with each upgrade, while a link on the PATH stays.
const VERSIONED_FOLDERS: [&str; 2] = ["/Cellar/", "/nix/store/"];

pub struct Launcher {
    pub program: Program,
    /// What must be copied before `program` can run.
    pub copy: Option<RuntimeCopy>,
}

pub struct RuntimeCopy {
    from: Original,
    /// A folder.
    pub to: String,
}

enum Original {
    Executable(String),
    /// The folder of the script and its WebAssembly.
    Folder(String),
}

impl Launcher {
    pub fn choose(site: &Site) -> Result<Self> {
        let host = site.host;
        let in_place = |executable: &str| Self { program: vec![lasting(host, executable)], copy: None };
        let runtime = host.runtime();
        if let Runtime::Native { executable } = &runtime
            && !is_npms(host, executable)
        {
            return Ok(in_place(executable));
        }
        if let Some(executable) = on_path(host, "sayonce").iter().find(|path| is_native_twin(host, path)) {
            return Ok(in_place(executable));
        }
        let to = join(&runtimes(site), VERSION);
        let (program, from) = match runtime {
            Runtime::Native { executable } => {
                let executable = portable(host, &executable);
                (vec![join(&to, paths::name(&executable))], Original::Executable(executable))
            }
            Runtime::Node { node, script } => {
                let script = portable(host, &host.real_path(&script).unwrap_or(script));
                let folder =
                    parent(&script).with_context(|| format!("{script} is in no folder; install sayonce again"))?;
                (vec![lasting(host, &node), join(&to, paths::name(&script))], Original::Folder(folder.into()))
            }
        };
        Ok(Self { program, copy: Some(RuntimeCopy { from, to }) })
    }

    pub fn install(&self, site: &Site) -> Result<()> {
        let host = site.host;
        let Some(RuntimeCopy { from, to }) = &self.copy else { return Ok(()) };
        match from {
            Original::Executable(path) => copy_executable(host, path, &join(to, paths::name(path)))?,
            Original::Folder(path) => copy_folder(host, path, to)?,
        }
        // The Claude Code plugin reads this to find a program that is not on the PATH.
        update(host, &join(&runtimes(site), "current"), (self.program.join("\n") + "\n").as_bytes())
    }
}

/// Whether this program came from npm, and so may be on no PATH: it lies in a package, or is setup's copy of one.
pub fn is_from_npm(host: &dyn Host) -> bool {
    let (Runtime::Native { executable: path } | Runtime::Node { script: path, .. }) = host.runtime();
    is_npms(host, &path) || portable(host, &path).contains(&format!("/runtime/{VERSION}/"))
}

fn is_npms(host: &dyn Host, path: &str) -> bool {
    portable(host, path).contains("/node_modules/")
}

/// Removes the copies of other versions that no registered file names any more.
pub fn remove_unused_copies(site: &Site, ledger: &Ledger) -> Result<()> {
    let folder = runtimes(site);
    let mut unused = site.host.list(&folder)?;
    unused.retain(|entry| entry.is_folder && entry.name != VERSION);
    let current = join(&folder, "current");
    for path in ledger.files().chain([current.as_str()]) {
        if !unused.is_empty() && site.host.metadata(path).is_some() {
            let text = text_file::glimpse(&site.host.read(path)?);
            unused.retain(|entry| !text.contains(&format!("runtime/{}/", entry.name)));
        }
    }
    unused.iter().try_for_each(|entry| remove_folder(site.host, &join(&folder, &entry.name)))
}

/// What `program --version` prints after the name.
pub fn version_of(host: &dyn Host, program: &[String]) -> Option<String> {
    let command = program.iter().cloned().chain(["--version".into()]).collect();
    let finished = host.run(&Process { command, timeout_ms: 10_000, ..Process::default() }).ok()?;
    Some(String::from_utf8_lossy(&finished.output).trim().strip_prefix("sayonce ")?.into())
}

fn runtimes(site: &Site) -> String {
    absolute(site.host, &join(site.store_home, "runtime"))
}

/// npm's own `sayonce` is on the PATH under npx and prints the same version, but it is a script.
fn is_native_twin(host: &dyn Host, path: &str) -> bool {
    let start = host.open(path).and_then(|file| file.read(0, 4)).unwrap_or_default();
    EXECUTABLE_MARKS.iter().any(|mark| start.starts_with(mark))
        && !is_npms(host, path)
        && version_of(host, &[path.into()]).as_deref() == Some(VERSION)
}

fn lasting(host: &dyn Host, executable: &str) -> String {
    let is_versioned = |path: &str| VERSIONED_FOLDERS.iter().any(|folder| path.contains(folder));
    let links = if is_versioned(executable) { on_path(host, paths::name(executable)) } else { Vec::new() };
    let link = links.iter().find(|link| !is_versioned(link) && host.real_path(link) == host.real_path(executable));
    absolute(host, link.map_or(executable, String::as_str))
}

fn copy_executable(host: &dyn Host, from: &str, to: &str) -> Result<()> {
    let bytes = host.read(from)?;
    // Windows cannot replace one that is running. A copy that does not start has lost its permission to.
    if host.read(to).as_ref() != Ok(&bytes) || version_of(host, &[to.into()]).is_none() {
        host.publish_executable(to, &bytes)?;
    }
    Ok(())
}

fn copy_folder(host: &dyn Host, from: &str, to: &str) -> Result<()> {
    for entry in host.list(from)? {
        let from = join(from, &entry.name);
        let to = join(to, &entry.name);
        if entry.is_folder { copy_folder(host, &from, &to) } else { update(host, &to, &host.read(&from)?) }?;
    }
    Ok(())
}

fn update(host: &dyn Host, path: &str, bytes: &[u8]) -> Result<()> {
    if host.read(path).as_deref() != Ok(bytes) {
        host.publish(path, bytes, Durability::Durable)?;
    }
    Ok(())
}

fn remove_folder(host: &dyn Host, folder: &str) -> Result<()> {
    // A copy holds no links, so a link here is the user's and leads to files that are not ours.
    let expected =
        parent(folder).and_then(|above| host.real_path(above)).map(|above| join(&above, paths::name(folder)));
    if host.real_path(folder).map(|path| portable(host, &path)) != expected.map(|path| portable(host, &path)) {
        return Ok(());
    }
    for entry in host.list(folder)? {
        let path = join(folder, &entry.name);
        if entry.is_folder { remove_folder(host, &path) } else { Ok(host.remove(&path)?) }?;
    }
    Ok(host.remove(folder)?)
}
