//! Lists of the documents that hold a term or a key.
//!
//! Invariant: a posting carries all that the first pass of ranking needs, so that pass reads nothing whose size follows
//! the number of documents. Decoded document numbers ascend strictly and exist.

use super::{
    Damage,
    bytes::{Reader, put_varint},
};

/// Lengths up to here are kept exactly, and longer ones in steps.
const EXACT_LENGTHS: u32 = 128;
const LENGTH_STEP: u32 = 16;

pub(super) fn compress_length(terms: u32) -> u8 {
    let code = if terms <= EXACT_LENGTHS { terms } else { EXACT_LENGTHS + (terms - EXACT_LENGTHS) / LENGTH_STEP };
    code.min(255) as u8
}

pub(crate) fn expand_length(code: u8) -> u32 {
    let code = u32::from(code);
    if code <= EXACT_LENGTHS { code } else { EXACT_LENGTHS + (code - EXACT_LENGTHS) * LENGTH_STEP }
}

/// A document's class, whether it is pinned, whether it has any terms, and whether it may be English.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Traits(pub(super) u8);

impl Traits {
    pub(super) fn new(class: u8, pinned: bool, searchable: bool, is_english: bool) -> Self {
        Self(class & 31 | u8::from(pinned) << 5 | u8::from(searchable) << 6 | u8::from(is_english) << 7)
    }

    pub fn is_in(self, classes: u32) -> bool {
        classes >> (self.0 & 31) & 1 == 1
    }

    pub fn searchable(self) -> bool {
        self.0 & 64 != 0
    }

    pub fn is_english(self) -> bool {
        self.0 & 128 != 0
    }

    pub fn pinned(self) -> bool {
        self.0 & 32 != 0
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Posting {
    pub doc: u32,
    /// How often the document has the term.
    pub count: u8,
    /// How many words come before its first use; 255 for that many or more.
    pub first: u8,
    /// The document's length, compressed.
    pub length: u8,
    pub traits: Traits,
}

#[derive(Default)]
pub(super) struct ListWriter {
    pub count: u32,
    pub bytes: Vec<u8>,
    next_doc: u32,
}

impl ListWriter {
    pub fn ends_with(&self, doc: u32) -> bool {
        self.next_doc == doc + 1
    }

    /// Adds a document unless it is the one just added.
    pub fn push_doc(&mut self, doc: u32) {
        if let Some(gap) = doc.checked_sub(self.next_doc) {
            put_varint(&mut self.bytes, gap);
            self.next_doc = doc + 1;
            self.count += 1;
        }
    }

    /// Notes one use of the term. `posting` describes the first use in its document; later ones only add to the count.
    pub fn push_use(&mut self, posting: Posting) {
        if posting.doc < self.next_doc {
            let at = self.bytes.len() - 4;
            self.bytes[at] = self.bytes[at].saturating_add(posting.count);
        } else {
            self.push_doc(posting.doc);
            self.bytes.extend([posting.count, posting.first, posting.length, posting.traits.0]);
        }
    }

    pub fn push_stem(&mut self, stem: &str) {
        self.bytes.push(stem.len() as u8);
        self.bytes.extend(stem.as_bytes());
        self.count += 1;
    }
}

#[inline]
fn next_doc(reader: &mut Reader, next: &mut u32, documents: u32) -> Result<u32, Damage> {
    let doc = next.saturating_add(reader.varint()?);
    if doc >= documents {
        return Err(Damage("a list names a document that does not exist"));
    }
    *next = doc + 1;
    Ok(doc)
}

pub(super) fn decode_docs(bytes: &[u8], count: u32, documents: u32) -> Result<Vec<u32>, Damage> {
    let mut reader = Reader(bytes);
    let mut next = 0;
    (0..count).map(|_| next_doc(&mut reader, &mut next, documents)).collect()
}

pub(super) fn decode_postings(bytes: &[u8], count: u32, documents: u32) -> Result<Vec<Posting>, Damage> {
    let mut reader = Reader(bytes);
    let mut next = 0;
    let mut postings = Vec::with_capacity(count.min(documents) as usize);
    for _ in 0..count {
        let doc = next_doc(&mut reader, &mut next, documents)?;
        let [count, first, length, traits] = reader.array()?;
        postings.push(Posting { doc, count, first, length, traits: Traits(traits) });
    }
    Ok(postings)
}

pub(super) fn for_each_stem(bytes: &[u8], mut visit: impl FnMut(&[u8])) -> Result<(), Damage> {
    let mut reader = Reader(bytes);
    while let Ok([len]) = reader.array() {
        visit(reader.bytes(len.into())?);
    }
    Ok(())
}
