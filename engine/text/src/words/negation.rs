//! The words that negate in any kind of sentence. A reader that needs more keeps its own extras.

const NEGATIONS: &str = "not no never dont cannot avoid stop nicht nie kein keine pas jamais nunca não non niet nooit \
    не никогда không đừng";

/// `word` is in lower case.
pub(crate) fn is_negation(word: &str) -> bool {
    NEGATIONS.split(' ').any(|negation| negation == word)
}
