//! Writes a segment.
//!
//! Invariant: the bytes depend on the set of documents, not on the order in which they are given.

use rustc_hash::FxHashMap;

use super::{
    Name, Posting, Row, Traits, dictionary, expand_length,
    header::{Header, Section},
    pages,
    postings::{ListWriter, compress_length},
    rows::MAX_ID_BYTES,
};
use crate::{
    text::{self, Rarity, spelling},
    vector::{Features, Sum},
};

#[derive(Clone, Debug, Default)]
pub struct Document {
    /// Unique among the visible documents of a search. It breaks ties, for which its first 64 bytes count.
    pub id: String,
    /// A document with no terms is never a hit and takes no part in statistics.
    pub text: String,
    /// Exact keys for [`Segment::lookup`](super::Segment::lookup).
    pub keys: Vec<String>,
    /// Unix milliseconds.
    pub time: i64,
    /// Documents of one episode lend each other context.
    pub episode: Option<String>,
    /// Orders documents whose times tie.
    pub position: u32,
    /// Less than 32; a bit of [`Query::classes`](crate::Query::classes).
    pub class: u8,
    pub pinned: bool,
    pub payload: Vec<u8>,
}

/// The bytes of a segment in which documents are numbered by ascending time, position and id.
pub fn build(mut documents: Vec<Document>, meta: &[u8]) -> Vec<u8> {
    documents.sort_unstable_by(|a, b| (a.time, a.position, &a.id).cmp(&(b.time, b.position, &b.id)));
    let id_width = documents.iter().map(|document| document.id.len()).max().unwrap_or(0).min(MAX_ID_BYTES);
    let mut builder = Builder { id_width, ..Builder::default() };
    for document in &mut documents {
        builder.add(document);
        // Their room is reused by the lists.
        document.text = String::new();
        document.keys = Vec::new();
    }
    let table = builder.lists.into_dictionary();
    let mut header = Header {
        documents: documents.len() as u32,
        searchable: builder.lengths.iter().filter(|&&length| length > 0).count() as u32,
        id_width: id_width as u32,
        buckets: table.buckets,
        max_probe: table.max_probe,
        total_length: builder.lengths.iter().map(|&length| u64::from(expand_length(length))).sum(),
        oldest: documents.first().map_or(0, |document| document.time),
        newest: documents.last().map_or(0, |document| document.time),
        ..Header::default()
    };

    let sections =
        [meta.to_vec(), table.table, table.lists, builder.lengths, builder.traits, builder.rows, builder.vectors];
    let len = Header::LEN + sections.iter().map(Vec::len).sum::<usize>() + builder.payload_bytes as usize;
    let mut bytes = Vec::with_capacity(pages::sealed_len(len));
    bytes.resize(Header::LEN, 0);
    for (section, end) in sections.into_iter().zip(&mut header.ends) {
        bytes.extend(section);
        *end = bytes.len() as u64;
    }
    for document in documents {
        bytes.extend(document.payload);
    }
    header.ends[Section::Payloads as usize] = bytes.len() as u64;
    bytes[..Header::LEN].copy_from_slice(&header.to_bytes());
    pages::seal(bytes)
}

#[derive(Default)]
struct Builder {
    id_width: usize,
    lists: Lists,
    lengths: Vec<u8>,
    traits: Vec<u8>,
    rows: Vec<u8>,
    vectors: Vec<u8>,
    payload_bytes: u64,
}

impl Builder {
    fn add(&mut self, document: &Document) {
        let doc = self.lengths.len() as u32;
        let mut uses = Vec::new();
        let mut half_words = 0u32;
        let mut englishness = 0;
        // Place 0 is kept for a label.
        let mut words = u32::from(!text::opens_with_label(&document.text));
        text::for_each_word(&document.text, |word| {
            englishness += text::englishness(&word);
            if let Some(list) = self.lists.of_word(word.text) {
                uses.push((list, words.min(255) as u8));
                words += u32::from(word.form.takes_a_place());
                half_words += word.form.half_words();
            }
        });
        let length = compress_length(half_words.div_ceil(2).max(u32::from(!uses.is_empty())));
        let traits = Traits::new(document.class, document.pinned, length > 0, englishness >= 0);
        let mut embedding = Sum::new();
        for &(list, first) in &uses {
            if !self.lists.writers[list].ends_with(doc)
                && let Some((features, weight)) = self.lists.stems.get(&list)
            {
                embedding.add(features, *weight);
            }
            self.lists.writers[list].push_use(Posting { doc, count: 1, first, length, traits });
        }
        self.vectors.extend(embedding.finish());

        let episode = if length > 0 { document.episode.as_deref().map(Name::episode) } else { None };
        for name in document.keys.iter().map(|key| Name::key(key)).chain(episode) {
            let list = self.lists.named(name);
            self.lists.writers[list].push_doc(doc);
        }

        let payload = self.payload_bytes..self.payload_bytes + document.payload.len() as u64;
        self.payload_bytes = payload.end;
        let id = document.id.bytes().take(MAX_ID_BYTES).collect();
        let row = Row { time: document.time, position: document.position, episode, length, traits, payload, id };
        row.write(self.id_width, &mut self.rows);
        self.lengths.push(length);
        self.traits.push(traits.0);
    }
}

#[derive(Default)]
struct Lists {
    writers: Vec<ListWriter>,
    /// For each list of a stem, what the stem adds to an embedding.
    stems: FxHashMap<usize, (Features, f32)>,
    by_name: FxHashMap<Name, usize>,
    /// Stemming is the dearest step, so each spelling is stemmed once.
    by_word: FxHashMap<Name, Option<usize>>,
}

impl Lists {
    fn named(&mut self, name: Name) -> usize {
        *self.by_name.entry(name).or_insert_with(|| {
            self.writers.push(ListWriter::default());
            self.writers.len() - 1
        })
    }

    /// The list of the word's stem, or `None` for a stop word.
    fn of_word(&mut self, word: &str) -> Option<usize> {
        let spelling = Name::term(word);
        if let Some(&list) = self.by_word.get(&spelling) {
            return list;
        }
        let list = text::stem(word).map(|stem| self.of_stem(&stem));
        self.by_word.insert(spelling, list);
        list
    }

    fn of_stem(&mut self, stem: &str) -> usize {
        let known = self.writers.len();
        let list = self.named(Name::term(stem));
        if list < known {
            return list;
        }
        let weight = match text::rarity(stem, stem) {
            Rarity::Filler | Rarity::Common => 0.4,
            Rarity::Familiar => 0.7,
            Rarity::Telling => 1.0,
        };
        self.stems.insert(list, (Features::of(stem), weight));
        if let Some(letters) = spelling::shelf(stem) {
            let shelf = self.named(Name::shelf(letters));
            self.writers[shelf].push_stem(stem);
        }
        list
    }

    fn into_dictionary(self) -> dictionary::Writer {
        let mut names: Vec<(Name, usize)> = self.by_name.into_iter().collect();
        names.sort_unstable();
        let mut table = dictionary::Writer::new(names.len());
        for (name, list) in names {
            table.add(name, self.writers[list].count, &self.writers[list].bytes);
        }
        table.finish();
        table
    }
}
