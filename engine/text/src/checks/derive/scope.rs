//! Finds what limits a statement from outside it: a heading, a condition beside it, an exception anywhere.
//!
//! Invariant: limits are recognised by their grammar (a preposition, a conjunction) or by naming a part of the
//! project. Whatever else surrounds a statement is a reason, an aside or emphasis.

use super::lexicon::Role::*;
use super::statement::{Statement, VERBS};
use super::tokens::Token;
use crate::calls::listed;

/// Places and times to which a rule may be confined.
const PARTS: &str = "frontend front-end backend back-end client server api web mobile ios android desktop docs site \
    service services app apps module modules library libraries lib sdk worker workers legacy production prod staging \
    dev development ci pipeline pipelines windows macos mac linux container containers tests scripts examples release \
    releases hotfix hotfixes weekend weekends friday fridays night offline root top-level";

/// Words that pick out some cases and leave the rest.
const SOME: &str = "existing applied merged pushed published released committed shipped old older previous past other \
    others others' shared public new large big huge long small trivial minor major full whole entire complete multiple \
    several many much too unnecessary needless unneeded unrelated random arbitrary unknown untrusted unused untested \
    broken failing twice often repeatedly first last next yet now later early certain some most same own parallel \
    simple complex quick usually normally generally mostly sometimes rarely try maybe perhaps probably";

pub(super) fn is_part(word: &str) -> bool {
    listed(PARTS, &word.to_lowercase())
}

pub(super) fn picks_some(word: &str) -> bool {
    listed(SOME, &word.to_lowercase())
}

pub(super) fn limits(word: &str) -> bool {
    is_part(word) || picks_some(word)
}

/// The statements that hold as generally as they sound.
pub(super) fn unlimited(sentences: &[Vec<Statement>]) -> Vec<&Statement> {
    let mut unlimited = Vec::new();
    for sentence in sentences {
        for (index, statement) in sentence.iter().enumerate().filter(|(_, statement)| !statement.is_reason) {
            if statement.is_heading && sets_scope(statement) {
                return unlimited;
            }
            let after = sentence[index + 1..].split(|other| other.is_reason).next().unwrap_or(&[]);
            let is_limited = sentence[..index].iter().any(|other| !other.is_reason && sets_scope(other))
                || after.iter().enumerate().any(|(at, other)| qualifies(other, at + 1 == after.len()));
            unlimited.extend((!is_limited).then_some(statement));
        }
    }
    unlimited
}

fn names_part(statement: &Statement) -> bool {
    statement.tokens.iter().any(|token| token.is(&[Part]) || token.prose().is_some_and(is_part))
}

/// Whether, coming first, it confines what follows: "On Fridays,", "Frontend:", "Use pnpm for the docs,".
fn sets_scope(statement: &Statement) -> bool {
    let tokens = statement.tokens.as_slice();
    let names_path = tokens.iter().any(|token| token.path().is_some());
    let is_hedge = tokens.len() <= 2 && tokens.iter().filter_map(Token::prose).any(picks_some);
    if statement.has(If) || statement.starts_with(&[With, Without, Opaque]) || is_hedge {
        return true;
    }
    if statement.starts_with(&[In, For, From, Purpose]) {
        return !statement.has(Purpose) && !statement.has(For)
            || names_part(statement)
            || names_path
            || statement.has(The);
    }
    if statement.has(Never) {
        return false;
    }
    let place = tokens.iter().position(|token| token.is(&[In, For])).map_or(&[][..], |at| &tokens[at..]);
    let recommends_somewhere = statement.has(Use)
        && (place.iter().any(|it| it.is(&[The, In]) || it.path().is_some() || it.prose().is_some_and(limits))
            || tokens
                .iter()
                .take_while(|it| !it.is(&[Use]))
                .any(|it| it.path().is_some() || it.is(&[Part]) || it.prose().is_some_and(is_part)));
    let is_label = !tokens.iter().any(|token| token.is(VERBS)) && (statement.is_heading || tokens.len() <= 2);
    recommends_somewhere || is_label && (names_part(statement) || names_path || statement.has(In))
}

/// Whether, coming after, it says when or where the rule holds. A condition with more after it belongs to that.
fn qualifies(statement: &Statement, is_last: bool) -> bool {
    let is_fragment = !statement.tokens.iter().any(|token| token.is(VERBS) || token.is(&[Never]));
    let names_a_tool = matches!(statement.tokens.as_slice(), [Token::Role(Only), Token::Command(_)]);
    let is_condition = statement.starts_with(&[If, For]) && !statement.has(Use) && is_last;
    let is_bare_part = statement.tokens.iter().filter(|it| !it.is(&[Only])).count() == 1 && names_part(statement);
    is_condition
        || is_bare_part
        || statement.starts_with(&[Opaque]) && is_fragment
        || is_fragment && !names_a_tool && statement.starts_with(&[With, Without, Purpose, In])
        || statement.starts_with(&[Only]) && statement.tokens.get(1).is_some_and(|it| it.is(&[In, To, For, If]))
}

/// Whether any statement takes back part of the rule.
pub(super) fn has_exception(sentences: &[Vec<Statement>]) -> bool {
    let statements = || sentences.iter().flatten();
    let folder = |token: &Token| token.path().and_then(|path| path.split('/').next()).map(str::to_owned);
    let is_banned_place = |token: &Token| {
        let banned = statements().filter(|it| it.has(Never)).flat_map(|it| &it.tokens).filter_map(folder);
        folder(token).is_some_and(|own| banned.into_iter().any(|other| other == own || other.contains('*')))
    };
    statements().any(|statement| {
        let is_confined = statement.tokens.iter().any(|token| token.is(&[In, If]));
        let names_another = statement.has_thing() && !is_confined && !statement.tokens.iter().any(is_banned_place);
        let only_looks = statement.has(Read) && !statement.has(Edit);
        let allows =
            statement.has(Allowed) && !statement.has(Never) && (statement.tokens.len() > 1 || statement.refers_back);
        let limits =
            matches!(statement.tokens.as_slice(), [Token::Role(Only), second, ..] if second.is(&[If, In, For]));
        statement.has(Except)
            || statement.has(Besides)
            || statement.has(Today) && !statement.is_reason
            || limits
            || allows && !names_another && !only_looks
    })
}
