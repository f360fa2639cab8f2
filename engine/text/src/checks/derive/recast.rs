//! Puts a statement that forbids without a negative into the usual form.
//!
//! Invariant: a remark about a tool ("docker is not installed") forbids it only where the rule offers another.

use super::lexicon::Role::*;
use super::names;
use super::statement::Statement;
use super::tokens::Token;

pub(super) fn implied_bans(sentences: &mut [Vec<Statement>]) {
    let offers = |it: &Statement| (it.has(Use) || it.has(Run)) && !it.has(Never) && !it.has(Absent) && !it.is_reason;
    let has_replacement = sentences.iter().flatten().any(offers);
    for sentence in sentences {
        let mut recast = Vec::new();
        for mut statement in sentence.drain(..) {
            let left_behind = left_behind(&mut statement.tokens);
            if has_replacement && statement.has(Absent) && statement.has_only(&[Absent]) {
                statement.tokens.retain(|token| !token.is(&[Absent]));
                statement.tokens.splice(..0, [Never, Use].map(Token::Role));
            }
            forbid_removed_trailer(&mut statement);
            supply_verb(&mut statement.tokens, recast.last());
            recast.push(statement);
            recast.extend(left_behind.map(|tool| Statement {
                tokens: vec![Token::Role(Never), Token::Role(Use), tool],
                ..Statement::default()
            }));
        }
        *sentence = recast;
    }
}

/// Takes the old tool out of "replace grep with rg" and "we moved from jest to vitest".
fn left_behind(tokens: &mut Vec<Token>) -> Option<Token> {
    let old = match tokens.as_slice() {
        [Token::Role(Replace), old, Token::Role(With), _, rest @ ..]
        | [Token::Role(Use), Token::Role(From), old, Token::Role(To), _, rest @ ..]
            if matches!(old, Token::Command(_)) && rest.iter().all(|it| it.is(&[In])) =>
        {
            old.clone()
        }
        _ => return None,
    };
    let new = tokens.iter().rfind(|token| !token.is(&[In]))?.clone();
    *tokens = vec![Token::Role(Use), new];
    Some(old)
}

/// "Install with uv, never with pip", "make changes in src/, never in lib/".
fn supply_verb(tokens: &mut Vec<Token>, before: Option<&Statement>) {
    let Some(before) = before.filter(|before| !before.has(Never)) else { return };
    match tokens.as_mut_slice() {
        [Token::Role(Never), Token::Word(_), Token::Role(In), Token::Name { .. }] if before.has(Edit) => {
            tokens.insert(1, Token::Role(Edit))
        }
        [Token::Role(Never), role @ Token::Role(With), Token::Command(_)] if before.has(With) || before.has(Use) => {
            *role = Token::Role(Use)
        }
        [Token::Role(Never), role @ Token::Role(In | To), Token::Name { .. }] if before.has(Edit) => {
            *role = Token::Role(Edit)
        }
        _ => {}
    }
}

/// "Drop the Co-Authored-By footer": what is to be taken out of every message is not to be put in.
fn forbid_removed_trailer(statement: &mut Statement) {
    let is_trailer = |token: &Token| matches!(token, Token::Name { text, .. } if names::is_trailer(text));
    let verb = usize::from(statement.starts_with(&[Always]));
    let removes = statement.tokens.get(verb).is_some_and(|first| {
        first.is(&[Delete])
            || first.prose().is_some_and(|word| crate::calls::listed("drop strip skip lose", &word.to_lowercase()))
    });
    if removes && !statement.has(Never) && statement.tokens.iter().any(is_trailer) {
        statement.tokens.splice(..=verb, [Never, Add].map(Token::Role));
    }
}
