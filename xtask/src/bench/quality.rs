//! Grades `recall` and the prompt hook against labels.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::data::{DataSet, Memory, Query};
use super::product::Product;
use super::{Samples, fts5};

const TOP_MEMORIES: usize = 10;
const TOP_EPISODES: usize = 5;
/// Episodes are ranked by their best memory among this many.
const FETCHED: usize = 100;

#[derive(clap::Args)]
pub struct Args {
    /// LoCoMo's locomo10.json, or a folder with memories.jsonl and queries.jsonl; relative to the repository
    data: PathBuf,
    /// Swap the two middle letters of every long word in the queries
    #[arg(long)]
    misspell: bool,
    /// Run `model use NAME` first
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
}

pub fn run(executable: &Path, args: &Args) -> Result<()> {
    let set = DataSet::read(&args.data)?;
    let mut shares = Samples::default();
    let has_unanswerable = set.queries.iter().any(|query| query.relevant.is_empty());
    for store in set.queries.iter().map(|query| &query.store).collect::<BTreeSet<_>>() {
        let memories: Vec<&Memory> = set.memories.iter().filter(|memory| memory.store == *store).collect();
        ensure!(!memories.is_empty(), "no memory is in the store {store:?}, which a query names");
        let product = Product::new(executable)?;
        if let Some(model) = &args.model {
            product.run(&["model", "use", model])?;
        }
        product.stage(memories.iter().copied())?;
        product.load()?;
        fts5::load(&product, memories.iter().copied())?;
        let episodes: HashMap<_, _> = memories.iter().filter_map(|it| Some((&it.id, it.episode.as_ref()?))).collect();
        let ids = product.ids()?;

        for Query { text, relevant, .. } in set.queries.iter().filter(|query| query.store == *store) {
            let text = &if args.misspell { misspelt(text) } else { text.clone() };
            if has_unanswerable {
                let answer = product.prompt_hook(text)?;
                let mut shown = ids.iter().filter(|(id, _)| answer.contains(id));
                let is_hit = shown.any(|(_, source)| relevant.is_empty() || relevant.contains(source));
                shares.add(if relevant.is_empty() { "injection, false" } else { "injection, true" }, is_hit.into());
            }
            if relevant.is_empty() {
                continue;
            }
            for (system, found) in
                [("sayonce", product.recall(text, FETCHED)?), ("FTS5", fts5::search(&product, text, FETCHED)?)]
            {
                grade(&mut shares, &format!("{system}, by memory"), TOP_MEMORIES, found.iter(), relevant.iter());
                let [found, relevant] =
                    [&found, relevant].map(|ids| ids.iter().filter_map(|id| episodes.get(id).copied()));
                grade(&mut shares, &format!("{system}, by episode"), TOP_EPISODES, found, relevant);
            }
        }
    }
    shares.print_shares();
    Ok(())
}

/// Notes what share of `relevant` is among the first `top` distinct ones of `found`.
fn grade<T: Ord>(
    shares: &mut Samples,
    label: &str,
    top: usize,
    found: impl Iterator<Item = T>,
    relevant: impl Iterator<Item = T>,
) {
    let mut best: BTreeSet<T> = BTreeSet::new();
    let relevant: BTreeSet<T> = relevant.collect();
    for item in found {
        if best.len() < top {
            best.insert(item);
        }
    }
    if !relevant.is_empty() {
        let share = best.intersection(&relevant).count() as f64 / relevant.len() as f64;
        shares.add(&format!("{label}: recall@{top}"), share);
        shares.add(&format!("{label}: recall_any@{top}"), (share > 0.0).into());
        shares.add(&format!("{label}: recall_all@{top}"), (share == 1.0).into());
    }
}

fn misspelt(text: &str) -> String {
    let mut letters: Vec<char> = text.chars().collect();
    for word in letters.split_mut(|c| !c.is_ascii_alphabetic()).filter(|word| word.len() >= 6) {
        word.swap(word.len() / 2 - 1, word.len() / 2);
    }
    String::from_iter(letters)
}
