//! One import in progress: where rows go, and what is said about them.

use std::collections::BTreeMap;
use std::fmt::Display;

use anyhow::Result;
use sayonce_memory::record::content::{Content, Kind, Origin, Scope};
use sayonce_memory::record::time::Time;
use sayonce_memory::shelf::Pace;
use sayonce_memory::store::import::{Arrival, Import, Row};
use sayonce_text::calls::Place;
use sayonce_text::words::one_line;

use super::sources::STANDARD_INPUT;
use super::tally::Skip;
use super::{Routes, Tally};
use crate::context::app::App;
use crate::system::reporter::Reporter;
use crate::system::text_file;

pub struct Run<'a> {
    pub app: &'a App,
    pub reporter: &'a dyn Reporter,
    pub routes: Routes<'a>,
    pub tally: Tally,
    /// The time of rows that have none.
    pub now: Time,
    has_many_files: bool,
}

/// The rows for one project. Unless they are very many, they are written together or not at all.
pub struct Batch<'b, 'a> {
    pub run: &'b mut Run<'a>,
    pub app: &'b App,
    import: Import<'b>,
    position: u32,
    added: BTreeMap<(Scope, Kind), usize>,
}

/// A row of this project that is live.
pub fn row(content: Content) -> Row {
    Row { content, scope: Scope::Project, is_retired: false }
}

impl<'a> Run<'a> {
    pub fn new(app: &'a App, reporter: &'a dyn Reporter, routes: Routes<'a>, tally: Tally, files: usize) -> Self {
        Self { app, reporter, routes, tally, now: app.store.now(), has_many_files: files > 1 }
    }

    pub fn each(&mut self, files: &[String], read: fn(&mut Self, &str) -> Result<()>) -> Result<()> {
        files.iter().try_for_each(|file| self.attempt(file, |run| read(run, file)))
    }

    /// Among many files, one that cannot be read costs only itself. A store that cannot be written ends the run.
    pub fn attempt(&mut self, file: &str, read: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        match read(self) {
            Err(error) if self.has_many_files && !error.is::<sayonce_memory::Error>() => {
                self.skip(file, format!("{error:#}"));
                Ok(())
            }
            outcome => outcome,
        }
    }

    /// A text file, with `\n` for every kind of line end.
    pub fn text(&self, path: &str, max_bytes: u64) -> Result<String> {
        let text = match path {
            STANDARD_INPUT => text_file::read_input(self.app.host(), max_bytes as usize)?,
            _ => text_file::read(self.app.host(), path, max_bytes)?.0,
        };
        Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
    }

    /// Names a place in `file`, and the file too if there are several.
    pub fn at(&self, file: &str, place: impl Display) -> String {
        if self.has_many_files { format!("{file}, {place}") } else { place.to_string() }
    }

    pub fn skip(&mut self, at: impl Display, reason: impl Display) {
        self.skip_many(1, at, reason);
    }

    /// Rows or sessions that are skipped for one reason get one line.
    pub fn skip_many(&mut self, number: usize, at: impl Display, reason: impl Display) {
        let at = at.to_string();
        let reason = one_line(&sayonce_text::redact::screen(&reason.to_string()));
        self.reporter.remark(&format!("skipped {at}: {reason}"));
        self.tally.skipped += number;
        self.tally.skips.push(Skip { at, reason });
    }

    pub fn warn(&mut self, warning: String) {
        self.reporter.remark(&format!("warning: {warning}"));
        self.tally.warnings.push(warning);
    }

    /// Writes the rows that `fill` gives to the project at `folder`, unless this is a dry run.
    pub fn write_to(&mut self, folder: &str, fill: impl FnOnce(&mut Batch) -> Result<()>) -> Result<()> {
        let opened = (folder != self.app.folder).then(|| App::open(self.app.home.clone(), folder, Pace::Patient));
        let app = opened.as_ref().unwrap_or(self.app);
        let import = Import::new(&app.store);
        let mut batch = Batch { run: self, app, import, position: 0, added: BTreeMap::new() };
        fill(&mut batch)?;
        let Batch { run, import, added, .. } = batch;
        for (&(scope, kind), &number) in &added {
            run.tally.add(kind, if scope == Scope::User { "user" } else { &app.project.checkout.root }, number);
        }
        if run.tally.dry_run || run.tally.is_empty() {
            return Ok(());
        }
        if added.keys().any(|(scope, _)| *scope == Scope::Project) {
            app.register();
        }
        run.reporter.announce("Writing and indexing…");
        Ok(import.finish()?)
    }

    pub fn write_here(&mut self, fill: impl FnOnce(&mut Batch) -> Result<()>) -> Result<()> {
        self.write_to(&self.app.folder, fill)
    }
}

impl Batch<'_, '_> {
    /// Adds a row, or reports why it is none. `at` says where in `file` it stands.
    pub fn add(&mut self, file: &str, at: impl Display, row: Result<Row>) -> Result<()> {
        self.position += 1;
        self.run.reporter.progress(&|| format!("Read {} rows…", self.position));
        let mut row = match row {
            Ok(row) => row,
            Err(error) => {
                self.run.skip(self.run.at(file, at), format!("{error:#}"));
                return Ok(());
            }
        };
        let root = &self.app.project.checkout.root;
        let sort = (row.scope, row.content.kind);
        row.content.origin = Origin::Imported;
        row.content.position = self.position;
        row.content.files.iter_mut().for_each(|file| *file = Place { root, cwd: root }.relative(file));
        match self.import.add(row) {
            Ok(Arrival::Added(_)) => *self.added.entry(sort).or_default() += 1,
            Ok(Arrival::Known(_)) => self.run.tally.known += 1,
            Err(sayonce_memory::Error::Invalid(reason)) => self.run.skip(self.run.at(file, at), reason),
            Err(error) => return Err(error.into()),
        }
        if !self.run.tally.dry_run {
            self.import.write_if_full()?;
        }
        Ok(())
    }
}
