//! The shared memories as a marked section of an instruction file, for teammates who do not use sayonce.
//!
//! Invariant: no byte outside the marks changes, and no memory can write a mark.

use std::ops::Range;

use anyhow::{Result, bail, ensure};
use sayonce_memory::record::content::{Content, Kind};
use sayonce_text::words::one_line;

use super::Folder;
use crate::context::app::App;
use crate::system::paths::{self, is_within, join};
use crate::system::text_file::{self, Encoding};

const START: &str = "<!-- sayonce:start";
const END: &str = "<!-- sayonce:end -->";
const MAX_FILE_BYTES: u64 = 4 * 1024 * 1024;
/// A section in one of these is kept up to date without being named again.
const USUAL_FILES: &[&str] = &["AGENTS.md", "CLAUDE.md", "GEMINI.md", "QWEN.md", ".github/copilot-instructions.md"];

/// A file that was read, and can take the section.
pub struct Target {
    /// From the project's root.
    pub name: String,
    path: String,
    text: String,
    encoding: Encoding,
    section: Option<Range<usize>>,
}

/// Where the section is in `text`. A mark counts only at the start of a line.
pub fn find(text: &str) -> Result<Option<Range<usize>>> {
    let places = |mark| {
        let all = text.match_indices(mark).map(|(at, _)| at);
        all.filter(|&at| at == 0 || text[..at].ends_with('\n')).collect::<Vec<_>>()
    };
    match (&places(START)[..], &places(END)[..]) {
        ([], []) => Ok(None),
        (&[start], &[end]) if start < end => Ok(Some(start..end + END.len())),
        _ => bail!("its marks do not pair up; leave one `{START}` line and then one `{END}`, or neither"),
    }
}

impl Target {
    pub fn read(app: &App, path: &str) -> Result<Self> {
        let host = app.host();
        let root = &app.project.checkout.root;
        let in_real_folder = || Some(join(&host.real_path(paths::parent(path)?)?, paths::name(path)));
        let real = host.real_path(path).or_else(in_real_folder);
        let real_root = host.real_path(root).unwrap_or_default();
        let Some(path) = real.filter(|real| is_within(real, &real_root)) else {
            bail!("{path} is in no folder of this project; name a file such as AGENTS.md");
        };
        let name = path[real_root.len()..].trim_start_matches(['/', '\\']).replace('\\', "/");
        ensure!(!super::holds(&name), "{name} would be read as a memory; name a file such as AGENTS.md");
        let (text, encoding) = match host.metadata(&path) {
            Some(_) => text_file::read(host, &path, MAX_FILE_BYTES)?,
            None => text_file::decode(&path, Vec::new())?,
        };
        let section = find(&text).map_err(|fault| fault.context(format!("{name} was left as it is")))?;
        Ok(Self { name, path, text, encoding, section })
    }

    /// The usual files that have the section already.
    pub fn marked(app: &App) -> Result<Vec<Self>> {
        let paths = USUAL_FILES.iter().map(|name| join(&app.project.checkout.root, name));
        let has_mark = |path: &String| text_file::glimpse(&app.host().read(path).unwrap_or_default()).contains(START);
        let mut targets = paths.filter(has_mark).map(|path| Self::read(app, &path)).collect::<Result<Vec<_>>>()?;
        targets.retain(|target| target.section.is_some());
        Ok(targets)
    }

    /// Says whether the file had to change.
    pub fn write(&self, app: &App, folder: &Folder) -> Result<bool> {
        let newline = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        let section = lines(app, folder).join(newline);
        let mut text = self.text.clone();
        match self.section.clone() {
            Some(range) => text.replace_range(range, &section),
            None if text.is_empty() => text = section + newline,
            None if text.ends_with('\n') => text.extend([newline, &section, newline]),
            None => text.extend([newline, newline, &section, newline]),
        }
        if text != self.text {
            app.host().write_file(&self.path, &self.encoding.encode(&text))?;
        }
        Ok(text != self.text)
    }
}

fn lines(app: &App, folder: &Folder) -> Vec<String> {
    let mut contents: Vec<_> = folder.files.iter().map(|shared| &shared.offer.content).collect();
    contents.retain(|it| !it.is_expired(app.store.now()) && !it.done && !matches!(it.kind, Kind::Episode | Kind::File));
    contents.sort_by_key(|content| !content.kind.is_standing());
    let start = format!("{START} - written by `sayonce share`; make changes in .sayonce/ -->");
    let heading = [start, "## Team rules and notes".into(), String::new()];
    heading.into_iter().chain(contents.into_iter().map(item)).chain([String::new(), END.into()]).collect()
}

fn item(content: &Content) -> String {
    let reach = if content.paths.is_empty() { String::new() } else { format!("In `{}`: ", content.paths.join("`, `")) };
    format!("- {}", one_line(&format!("{reach}{}", content.sentence())).replace("<!--", "&lt;!--"))
}
