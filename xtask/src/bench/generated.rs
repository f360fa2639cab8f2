//! Seeded text whose word frequencies follow Zipf's law, as those of real text do.

use fastrand::Rng;

use super::data::Memory;

const VOCABULARY: f64 = 200_000.0;
/// The most frequent words are real ones, so that stop words take their usual share.
const FREQUENT: [&str; 24] = [
    "the", "to", "a", "in", "of", "and", "is", "for", "it", "when", "with", "not", "on", "this", "that", "be", "from",
    "if", "file", "add", "fix", "use", "test", "error",
];

fn word(dice: &mut Rng) -> String {
    let rank = VOCABULARY.powf(dice.f64()) as usize - 1;
    if let Some(word) = FREQUENT.get(rank) {
        return (*word).to_owned();
    }
    let mut letters = Rng::with_seed(rank as u64);
    let kinds = ["bcdfghklmnprstvw", "aeiou"].into_iter().cycle().take(letters.usize(4..11));
    kinds.map(|kind| char::from(kind.as_bytes()[letters.usize(..kind.len())])).collect()
}

fn sentence(dice: &mut Rng, words: usize) -> String {
    (0..words).map(|_| word(dice)).collect::<Vec<_>>().join(" ")
}

/// Each has 24 words. One in ten is a decision, and the rest are facts.
pub fn memories(count: usize) -> Vec<Memory> {
    let mut dice = Rng::with_seed(1);
    let memory = |at| {
        let kind = Some(if at % 10 == 0 { "decision" } else { "fact" }.to_owned());
        Memory { id: format!("m{at}"), text: sentence(&mut dice, 24), kind, ..Memory::default() }
    };
    (0..count).map(memory).collect()
}

/// Every other prompt quotes a part of a memory, and one in ten is long.
pub fn prompts(memories: &[Memory]) -> Vec<String> {
    let mut dice = Rng::with_seed(2);
    let prompt = |at| {
        let quoted = match dice.choice(memories) {
            Some(memory) if at % 2 == 0 => &memory.text[..memory.text.len() / 3],
            _ => "",
        };
        let words = if at % 10 == 9 { 200 } else { dice.usize(5..20) };
        format!("{} {quoted}", sentence(&mut dice, words))
    };
    (0..100).map(prompt).collect()
}
