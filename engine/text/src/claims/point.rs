//! Tells whether two statements make the same point in other words.
//!
//! Invariant: in doubt they differ. Two lines for one point cost a little room, and one line for two points loses one.

use std::collections::BTreeSet;

use sayonce_search::terms;

use super::{contradicts, wanted_and_unwanted};

/// These say that something is wished, and not what.
const MODAL_WORDS: &str = "always never use using make sure ensure every prefer want wants user instead rather avoid \
    remember need told said dont stop";
/// Each parts a statement into sides that must not change places: "lint before tests", "tabs over spaces".
const PIVOTS: &[&str] = &[" before ", " after ", " over ", " unless "];
/// Statements that each have words of their own need this many in common, and most of the shorter one's.
const MIN_SHARED: usize = 3;

/// How a newer statement stands to an older one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Likeness {
    Different,
    /// It adds nothing that matters.
    Same,
    /// It says all that the older says, and more.
    Fuller,
}

type Terms = BTreeSet<String>;

fn telling_terms(text: &str) -> Terms {
    let modal = terms(MODAL_WORDS);
    terms(text).into_iter().filter(|term| !modal.contains(term)).collect()
}

/// Whether one wants what the other warns against.
fn is_reversal(newer: &str, older: &str) -> bool {
    let sides = |text| {
        let (wanted, unwanted) = wanted_and_unwanted(text);
        (telling_terms(&wanted), telling_terms(&unwanted))
    };
    let (new_wanted, new_unwanted) = sides(newer);
    let (old_wanted, old_unwanted) = sides(older);
    let is_turned = |wanted: &Terms, unwanted: &Terms, other_wanted: &Terms, other_unwanted: &Terms| {
        wanted.difference(unwanted).any(|term| other_unwanted.contains(term) && !other_wanted.contains(term))
    };
    is_turned(&new_wanted, &new_unwanted, &old_wanted, &old_unwanted)
        || is_turned(&old_wanted, &old_unwanted, &new_wanted, &new_unwanted)
}

/// The pivot in `text`, with the rest of its clause.
fn pivot_of(text: &str) -> Option<(&'static str, Terms)> {
    let text = format!(" {}", text.to_lowercase());
    PIVOTS.iter().find_map(|pivot| {
        let (_, rest) = text.split_once(pivot)?;
        Some((*pivot, telling_terms(rest.split([',', ';']).next().unwrap_or_default())))
    })
}

fn is_reordered(newer: &str, older: &str) -> bool {
    match (pivot_of(newer), pivot_of(older)) {
        (Some((new_pivot, new_side)), Some((old_pivot, old_side))) => {
            new_pivot != old_pivot || new_side.is_disjoint(&old_side)
        }
        _ => false,
    }
}

/// Whether the two are one sentence with other words in one place: "never log passwords", "never log addresses".
fn is_substitution(newer: &str, older: &str, shared: usize) -> bool {
    let in_order = |text: &str| {
        let telling = telling_terms(text);
        terms(text).into_iter().filter(|term| telling.contains(term)).collect::<Vec<_>>()
    };
    let new = in_order(newer);
    let old = in_order(older);
    let opening = new.iter().zip(&old).take_while(|(a, b)| a == b).count();
    let closing = new.iter().rev().zip(old.iter().rev()).take_while(|(a, b)| a == b).count();
    opening + closing >= shared
}

/// Whether the two are on one subject and agree, so that where room is short one can speak for both.
pub fn is_akin(a: &str, b: &str) -> bool {
    let (share, shared) = crate::words::overlap(a, b);
    shared > MIN_SHARED && share >= 0.4 && !is_reversal(a, b) && !contradicts(a, b) && !contradicts(b, a)
}

/// Whether `wording` may stand for `original`: it has half of its terms, and does not turn it around.
pub fn is_faithful(wording: &str, original: &str) -> bool {
    crate::words::overlap(wording, original).0 >= 0.5
        && !is_reversal(wording, original)
        && !contradicts(wording, original)
}

pub fn likeness(newer: &str, older: &str) -> Likeness {
    let new = telling_terms(newer);
    let old = telling_terms(older);
    let shared = new.intersection(&old).count();
    let has_number = |terms: &Terms, other| terms.difference(other).any(|it| it.contains(|c: char| c.is_ascii_digit()));
    if shared == 0 || shared * 2 < new.len() || has_number(&new, &old) {
        return Likeness::Different;
    }
    if is_reversal(newer, older) || is_reordered(newer, older) || contradicts(newer, older) {
        return Likeness::Different;
    }
    match (shared == new.len(), shared == old.len()) {
        (true, _) if shared * 2 >= old.len() => Likeness::Same,
        (false, true) if shared >= 2 => Likeness::Fuller,
        _ if shared < MIN_SHARED || shared * 5 < new.len().min(old.len()) * 3 => Likeness::Different,
        _ if shared < new.len() && is_substitution(newer, older, shared) => Likeness::Different,
        _ => Likeness::Same,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_words_for_one_point_are_alike() {
        for (older, newer, expected) in [
            ("Use pnpm, never npm", "Always use pnpm instead of npm.", Likeness::Same),
            ("Use pnpm, never npm", "No! I told you not to use npm", Likeness::Same),
            ("Run the linter before committing", "Before every commit, always run the linter", Likeness::Same),
            ("Post plans on the ticket as a comment", "A plan goes in a comment on the ticket", Likeness::Same),
            ("Run the tests before a commit", "Run the linter and the tests before a commit", Likeness::Fuller),
        ] {
            assert_eq!(likeness(newer, older), expected, "{newer:?} after {older:?}");
        }
    }

    #[test]
    fn a_reversal_or_another_object_is_another_point() {
        for (a, b) in [
            ("Always squash commits on merge", "Never squash commits on merge"),
            ("Use pnpm, not npm", "Use npm, not pnpm"),
            ("Prefer tabs over spaces", "Prefer spaces over tabs"),
            ("Run the linter before the tests", "Run the tests before the linter"),
            ("Tag the release before merging", "Tag the release after merging"),
            ("Run the linter before committing", "Run the tests before committing"),
            ("Never log passwords in the auth service handlers", "Never log addresses in the auth service handlers"),
            ("Wrap lines at 80 columns", "Wrap lines at 100 columns"),
        ] {
            assert_eq!([likeness(a, b), likeness(b, a)], [Likeness::Different; 2], "{a:?} and {b:?}");
        }
    }
}
