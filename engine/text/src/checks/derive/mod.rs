//! Derives a check from a rule's own words.
//!
//! The text becomes [`tokens`], which are [`tidy`]ed and grouped into [`statement`]s. A statement that nothing around
//! it limits ([`scope`]) is cut down to its [`gist`], and a [`reading`] turns that into clauses.
//!
//! Invariant: an unknown word is judged by where it stands. In a reason, an aside or a description of the thing named
//! it is dropped. Anywhere else it may be a condition, a scope or a second negative ("never forget to…"), and its
//! statement yields nothing.

mod clauses;
mod context;
mod disambiguate;
mod gist;
mod lexicon;
mod names;
mod phrases;
mod recast;
mod scope;
mod statement;
mod tokens;

use self::context::Context;
use super::{Check, Clause};

/// A longer text is a document, whose parts may qualify each other in any way.
const MAX_RULE_BYTES: usize = 2000;
const MAX_CLAUSES: usize = 32;

/// The check that `rule` plainly states, if there is one.
pub fn derive(rule: &str) -> Option<Check> {
    if rule.len() > MAX_RULE_BYTES {
        return None;
    }
    let mut sentences = statement::sentences(disambiguate::rule(tokens::tokens(rule)));
    recast::implied_bans(&mut sentences);
    if scope::has_exception(&sentences) {
        return None;
    }
    let context = Context::of(sentences.iter().flatten());
    let mut clauses: Vec<Clause> = Vec::new();
    for statement in scope::unlimited(&sentences) {
        for clause in clauses::clauses(&gist::of(statement, &context), &context).into_iter().flatten() {
            if !clauses.contains(&clause) {
                clauses.push(clause);
            }
        }
        if clauses.len() > MAX_CLAUSES {
            return None;
        }
    }
    // Going through the text form refuses what could not be stored, no clauses included.
    Check(clauses).to_string().parse().ok()
}
