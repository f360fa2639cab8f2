//! Reads a segment.
//!
//! Invariant: opening reads only the header and the meta bytes. All else is read when asked for, in batches.

use std::{cell::OnceCell, ops::Range, rc::Rc};

use super::{
    Damage, Entry, Name, Posting, Row, Source, Traits, dictionary, expand_length,
    header::{Header, Section},
    pages::{self, Pages},
    postings,
};
use crate::vector::{DIMENSIONS, Graph, Vector};

/// So many vectors are read at a time, which keeps them in cache from the read to their use.
const VECTORS_PER_READ: usize = 255;
const ROWS_PER_READ: usize = 1024;

pub struct Segment {
    pages: Pages,
    header: Header,
    meta: Vec<u8>,
    graph: OnceCell<Rc<Graph>>,
}

impl Segment {
    pub fn open(source: Box<dyn Source>) -> Result<Self, Damage> {
        let pages = Pages::new(source);
        let first = pages.read(0..pages.len().min(pages::CONTENT as u64))?;
        let header = Header::parse(&first, pages.len())?;
        let meta = header.section(Section::Meta);
        let meta = if meta.end <= first.len() as u64 {
            first[meta.start as usize..meta.end as usize].to_vec()
        } else {
            pages.read(meta)?
        };
        Ok(Self { pages, header, meta, graph: OnceCell::new() })
    }

    pub fn meta(&self) -> &[u8] {
        &self.meta
    }

    /// The number of documents.
    pub fn len(&self) -> u32 {
        self.header.documents
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The documents that have `key`, ascending. Keys are compared by their 64-bit hashes.
    pub fn lookup(&self, key: &str) -> Result<Vec<u32>, Damage> {
        Ok(self.docs_named(&[Name::key(key)])?.swap_remove(0))
    }

    /// [`lookup`](Self::lookup) for each key, with fewer reads.
    pub fn lookups(&self, keys: &[impl AsRef<str>]) -> Result<Vec<Vec<u32>>, Damage> {
        self.docs_named(&keys.iter().map(|key| Name::key(key.as_ref())).collect::<Vec<_>>())
    }

    pub fn payload(&self, doc: u32) -> Result<Vec<u8>, Damage> {
        Ok(self.payloads(&[doc])?.swap_remove(0))
    }

    /// The payloads of `docs`, in that order. Those that lie close together share a read.
    pub fn payloads(&self, docs: &[u32]) -> Result<Vec<Vec<u8>>, Damage> {
        let places = self.rows(docs)?.into_iter().map(|row| row.payload);
        self.read_each(Section::Payloads, places, |_, bytes| Ok(bytes.to_vec()))
    }

    /// Calls `visit` with each document and the first 64 bytes of its id, in order.
    pub fn for_each_id(&self, mut visit: impl FnMut(u32, &[u8])) -> Result<(), Damage> {
        let Range { start, end } = self.header.section(Section::Rows);
        let width = self.header.row_width() as usize;
        let step = ROWS_PER_READ * width;
        for (first, from) in (0..self.len()).step_by(ROWS_PER_READ).zip((start..end).step_by(step)) {
            let bytes = self.pages.read(from..end.min(from + step as u64))?;
            for (doc, row) in (first..self.len()).zip(bytes.chunks_exact(width)) {
                visit(doc, Row::id_in(row)?);
            }
        }
        Ok(())
    }

    /// The bytes of a [`Graph`] over the hashed embeddings of the documents that can be hits. This is slow.
    pub fn build_graph(&self) -> Result<Vec<u8>, Damage> {
        let vectors = self.pages.read(self.header.section(Section::Vectors))?;
        let traits = self.traits()?;
        let all = (0..).zip(vectors.chunks(DIMENSIONS));
        Ok(Graph::build(all.filter(|&(doc, _)| traits[doc as usize].searchable())))
    }

    /// Makes searches ask `graph`, from [`build_graph`](Self::build_graph), before they scan every embedding.
    pub fn attach(&self, graph: Rc<Graph>) {
        self.graph.get_or_init(|| graph);
    }

    pub(crate) fn graph(&self) -> Option<&Graph> {
        self.graph.get().map(Rc::as_ref)
    }

    /// Checks every page.
    pub fn verify(&self) -> Result<(), Damage> {
        self.pages.verify()
    }

    /// The documents with `since <= time < until`.
    pub fn between(&self, since: Option<i64>, until: Option<i64>) -> Result<Range<u32>, Damage> {
        let start = since.map_or(Ok(0), |time| self.count_before(time))?;
        let end = until.map_or(Ok(self.len()), |time| self.count_before(time))?;
        Ok(start..end.max(start))
    }

    fn count_before(&self, time: i64) -> Result<u32, Damage> {
        if time <= self.header.oldest {
            return Ok(0);
        }
        let mut low = if time > self.header.newest { self.len() } else { 0 };
        let mut high = self.len();
        while low < high {
            let middle = low.midpoint(high);
            if self.rows(&[middle])?[0].time < time { low = middle + 1 } else { high = middle }
        }
        Ok(low)
    }

    /// How many documents have terms, and their total length, leaving out `hidden`.
    pub(crate) fn size_without(&self, hidden: &[u32]) -> Result<(u64, u64), Damage> {
        let lengths = self.read_each(Section::Lengths, cells(hidden, 1), |_, bytes| Ok(bytes[0]))?;
        let count = lengths.iter().filter(|&&length| length > 0).count() as u64;
        let total = lengths.iter().map(|&length| u64::from(expand_length(length))).sum();
        Ok((u64::from(self.header.searchable).saturating_sub(count), self.header.total_length.saturating_sub(total)))
    }

    pub(crate) fn traits(&self) -> Result<Vec<Traits>, Damage> {
        Ok(self.pages.read(self.header.section(Section::Traits))?.into_iter().map(Traits).collect())
    }

    pub(crate) fn rows(&self, docs: &[u32]) -> Result<Vec<Row>, Damage> {
        self.read_each(Section::Rows, cells(docs, self.header.row_width()), |_, bytes| Row::parse(bytes))
    }

    pub(crate) fn vectors(&self, docs: &[u32]) -> Result<Vec<Vector>, Damage> {
        self.read_each(Section::Vectors, cells(docs, DIMENSIONS as u64), |_, bytes| {
            bytes.try_into().map_err(|_| Damage("a vector is cut short"))
        })
    }

    pub(crate) fn for_each_vector(&self, mut visit: impl FnMut(u32, &Vector)) -> Result<(), Damage> {
        let Range { start, end } = self.header.section(Section::Vectors);
        let step = VECTORS_PER_READ * DIMENSIONS;
        for (first, from) in (0..self.len()).step_by(VECTORS_PER_READ).zip((start..end).step_by(step)) {
            let bytes = self.pages.read(from..end.min(from + step as u64))?;
            (first..).zip(bytes.as_chunks().0).for_each(|(doc, vector)| visit(doc, vector));
        }
        Ok(())
    }

    pub(crate) fn entries(&self, names: &[Name]) -> Result<Vec<Entry>, Damage> {
        let windows = names.iter().map(|name| name.window(self.header.buckets, self.header.max_probe));
        self.read_each(Section::Dictionary, windows, |at, window| dictionary::find(names[at], window))
    }

    pub(crate) fn docs_named(&self, names: &[Name]) -> Result<Vec<Vec<u32>>, Damage> {
        let entries = self.entries(names)?;
        self.read_lists(&entries, |at, bytes| postings::decode_docs(bytes, entries[at].count, self.len()))
    }

    pub(crate) fn postings(&self, entries: &[Entry]) -> Result<Vec<Vec<Posting>>, Damage> {
        self.read_lists(entries, |at, bytes| postings::decode_postings(bytes, entries[at].count, self.len()))
    }

    /// Calls `visit` with the index of each shelf and each stem on it.
    pub(crate) fn for_each_stem(&self, shelves: &[Name], mut visit: impl FnMut(usize, &[u8])) -> Result<(), Damage> {
        let entries = self.entries(shelves)?;
        self.read_lists(&entries, |at, bytes| postings::for_each_stem(bytes, |stem| visit(at, stem))).map(drop)
    }

    fn read_lists<T>(
        &self,
        entries: &[Entry],
        parse: impl FnMut(usize, &[u8]) -> Result<T, Damage>,
    ) -> Result<Vec<T>, Damage> {
        let places = entries.iter().map(|entry| entry.bytes.start.into()..entry.bytes.end.into());
        self.read_each(Section::Lists, places, parse)
    }

    fn read_each<T>(
        &self,
        section: Section,
        places: impl Iterator<Item = Range<u64>>,
        parse: impl FnMut(usize, &[u8]) -> Result<T, Damage>,
    ) -> Result<Vec<T>, Damage> {
        let Range { start, end } = self.header.section(section);
        let locate = |place: Range<u64>| {
            if place.end > end - start {
                return Err(Damage("a record lies outside its section"));
            }
            Ok(start + place.start..start + place.end)
        };
        self.pages.read_each(&places.map(locate).collect::<Result<Vec<_>, _>>()?, parse)
    }
}

fn cells(docs: &[u32], width: u64) -> impl Iterator<Item = Range<u64>> {
    docs.iter().map(move |&doc| u64::from(doc) * width..(u64::from(doc) + 1) * width)
}
