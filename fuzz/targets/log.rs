//! Any bytes are a log file. The store still opens, and packing and indexing it change no memory.

#![no_main]

use std::rc::Rc;

use sayonce_memory::record::id::Id;
use sayonce_memory::shelf::{Effort, Pace};
use sayonce_memory::store::Store;
use sayonce_memory::{Durability, InMemoryStorage, Library, Listing, Scope, Storage};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let storage = Rc::new(InMemoryStorage::new(1, || 1_800_000_000_000));
    let open = || Store::open(storage.clone(), "/home", &Id::derived(&["project"]), Pace::Patient);
    let memories = || Library::from_store(open()).list(Listing::default()).ok();
    let store = open();
    let shelf = store.shelf(Scope::Project);
    storage.publish(&format!("{}/1-a.jsonl", shelf.log_folder()), bytes, Durability::Durable).unwrap();

    let before = memories();
    for memory in before.iter().flatten() {
        let memory = store.get(&memory.id).unwrap();
        std::hint::black_box((store.history(&memory).ok(), store.usage(&memory).ok()));
    }
    // A log from a newer release is refused for writing.
    if shelf.upkeep(Effort::Full).is_ok() {
        assert_eq!(memories(), before);
    }
    std::hint::black_box(Library::from_store(open()).context("use pnpm for the invoices").ok());
});
