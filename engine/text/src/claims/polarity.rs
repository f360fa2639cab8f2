//! Tells what a statement asks for from what it warns against.

use crate::words;

/// Further words after which a clause names what must not happen.
const EXTRA_NEGATIONS: &str = "don't without instead rather shouldn't mustn't can't doesn't mai nigdy";
const UNSPACED_NEGATIONS: &[&str] = &["不要", "不用", "不能", "别", "禁止", "ないで", "ではなく", "지 마"];

fn is_negation(word: &str) -> bool {
    let word = word.to_lowercase().replace('’', "'");
    words::is_negation(&word) || EXTRA_NEGATIONS.split(' ').any(|negation| negation == word)
}

/// Splits text into what it asks for and what it warns against.
pub fn wanted_and_unwanted(text: &str) -> (String, String) {
    let mut wanted = String::new();
    let mut unwanted = String::new();
    for clause in text.split([',', ';', '\n', '，', '。', '、']).flat_map(|part| part.split(". ")) {
        let mut is_negated = UNSPACED_NEGATIONS.iter().any(|negation| clause.contains(negation));
        for word in clause.split_whitespace() {
            if is_negation(word) {
                is_negated = true;
            } else if is_negated {
                unwanted.extend([word, " "]);
            } else {
                wanted.extend([word, " "]);
            }
        }
    }
    (wanted, unwanted)
}
