//! Groups tokens into sentences of statements, each saying one thing.
//!
//! Invariant: what is implied is written out. "Use A instead of B" becomes "use A" and "never use B", "never edit A or
//! run B" becomes two bans, and "don't edit it" gets its object. Questions are dropped.

use super::lexicon::Role::{self, *};
use super::tokens::Token;
use super::{disambiguate, names, scope};
use crate::calls::listed;

pub(super) const VERBS: &[Role] = &[Use, Run, Add, Mention, Edit, Delete, Read, Import, Pipe];

#[derive(Debug, Default)]
pub(super) struct Statement {
    pub tokens: Vec<Token>,
    /// Explains the rule, and so neither adds to it nor limits it.
    pub is_reason: bool,
    /// Ends in a colon, and so may limit everything after it.
    pub is_heading: bool,
    /// Has a pronoun in it: "don't commit it".
    pub refers_back: bool,
}

impl Statement {
    pub fn has(&self, role: Role) -> bool {
        self.tokens.contains(&Token::Role(role))
    }

    pub fn has_only(&self, roles: &[Role]) -> bool {
        self.tokens.iter().all(|token| token.is_thing() || token.is(roles) || token.is(&[And, Or, Must]))
    }

    pub fn starts_with(&self, roles: &[Role]) -> bool {
        self.tokens.first().is_some_and(|first| first.is(roles))
    }

    pub fn has_thing(&self) -> bool {
        self.tokens.iter().any(Token::is_thing)
    }

    fn is_understood(&self) -> bool {
        !self.tokens.iter().any(|token| matches!(token, Token::Word(_) | Token::Role(Opaque | If | For)))
    }

    /// "`parse` returns a list", "changed the default": it says what is so, and orders nothing.
    fn narrates(&self) -> bool {
        let is_inflected = |verb: &str| verb.ends_with("ed") || verb.ends_with('s') && !verb.ends_with("ss");
        let mut rest = self.tokens.iter().skip_while(|token| token.is_thing());
        ![Must, Always, Use].into_iter().any(|role| self.has(role))
            && rest.next().and_then(Token::prose).is_some_and(is_inflected)
    }

    /// "Do not edit", "never commit it".
    fn lacks_object(&self) -> bool {
        let is_transitive = |token: &Token| [Token::command("git commit"), Token::command("git push")].contains(token);
        let things: Vec<_> = self.tokens.iter().filter(|token| token.is_thing()).collect();
        let wants_one = match things.as_slice() {
            [] => self.tokens.iter().any(|token| token.is(VERBS)),
            [verb] => self.refers_back && is_transitive(verb),
            _ => false,
        };
        wants_one && self.has(Never) && self.is_understood()
    }

    /// The things that it is about: `dist/` in "everything in `dist/` is built from `src/`".
    fn subject(&self) -> Option<&[Token]> {
        let start = self.tokens.iter().position(|token| token.is_thing() && !token.is_prose())?;
        let (before, rest) = self.tokens.split_at(start);
        let is_whole_folder = rest[0].path().is_some_and(names::is_folder_or_glob);
        let is_owned = before.iter().any(Token::is_prose) && before.last().is_some_and(|it| it.is(&[In, To]));
        let is_aside = before.iter().any(|token| token.is(&[From, With, For, If, Use, Edit]));
        let length =
            rest.iter().take_while(|token| token.is_thing() && !token.is_prose() || token.is(&[And, Or])).count();
        let length = rest[..length].iter().rposition(Token::is_thing)? + 1;
        (!is_aside && (!is_owned || is_whole_folder) && !self.has(Always)).then(|| &rest[..length])
    }
}

pub(super) fn sentences(tokens: Vec<Token>) -> Vec<Vec<Statement>> {
    let sentences = tokens.split_inclusive(|token| matches!(token, Token::FullStop | Token::QuestionMark));
    let stated = sentences.filter(|sentence| sentence.last() != Some(&Token::QuestionMark));
    let mut sentences: Vec<_> = stated.map(|sentence| statements(&disambiguate::sentence(sentence))).collect();
    sentences.iter_mut().for_each(|sentence| sentence.retain(|statement| !statement.tokens.is_empty()));
    supply_objects(&mut sentences.iter_mut().flatten().collect::<Vec<_>>());
    sentences
}

/// "`dist/` is build output. Don't edit it." Only the subject of the last statement that names anything can be meant.
fn supply_objects(statements: &mut [&mut Statement]) {
    for at in 0..statements.len() {
        if !statements[at].lacks_object() {
            continue;
        }
        let (before, rest) = statements.split_at_mut(at);
        let names_something = |it: &&mut &mut Statement| it.tokens.iter().any(|it| it.is_thing() && !it.is_prose());
        let mut earlier = before.iter_mut().rev().take(3).filter(names_something);
        // "`dist/` is generated, by `make build`": a tool is not what gets edited.
        let wants_file = [Edit, Delete, Read].into_iter().any(|verb| rest[0].has(verb));
        let source =
            earlier.find(|it| !wants_file || it.tokens.iter().any(|token| matches!(token, Token::Name { .. })));
        match source.and_then(|source| Some((source.subject()?.to_vec(), source))) {
            Some((subject, source)) => {
                source.is_reason |= !source.has(Never);
                rest[0].tokens.extend(source.has(Generated).then_some(Token::Role(Generated)));
                rest[0].tokens.extend(subject);
            }
            None => rest[0].tokens.push(Token::Role(Opaque)),
        }
    }
}

/// Whether the word can follow "this" or "it" as a verb, unlike in "this week" and "that way".
fn may_be_verb(word: &str) -> bool {
    word.len() > 2 && !scope::limits(word) && !listed("way day week month sprint morning evening", word)
}

fn statements(tokens: &[Token]) -> Vec<Statement> {
    let mut done: Vec<Statement> = Vec::new();
    let mut current = Statement::default();
    for (at, token) in tokens.iter().enumerate() {
        let next = tokens.get(at + 1);
        let next_is = |roles| next.is_some_and(|next| next.is(roles));
        let has_verb = current.tokens.iter().any(|token| token.is(VERBS));
        let follows_thing = current.tokens.last().is_some_and(Token::is_thing);
        let mut is_reason = current.is_reason;
        // The roles that the next statement starts with, if this token ends the current one.
        let opening: &[Role] = match token {
            Token::Comma if current.has(WhenRunning) && current.is_understood() && !current.has(Always) => continue,
            Token::Comma | Token::Dash | Token::Role(But) => {
                // An order ends a reason: "it is slow, so use pnpm and never npm".
                is_reason &= !next_is(&[Never, Always, Use, Must, So, Only]);
                &[]
            }
            Token::Colon => {
                current.is_heading = true;
                &[]
            }
            Token::Role(Because) => {
                is_reason = true;
                &[]
            }
            Token::Role(Pronoun) if current.tokens.is_empty() => {
                current.is_reason |= !next_is(&[Never, Use, Always, Only, Must]);
                current.refers_back = next_is(&[Allowed]);
                continue;
            }
            // A reason that runs on: "never run `make clean` it takes an hour".
            Token::Role(Pronoun)
                if follows_thing
                    && has_verb
                    && current.has(Never)
                    && next.and_then(Token::prose).is_some_and(may_be_verb) =>
            {
                is_reason = true;
                &[]
            }
            Token::Role(Pronoun) => {
                current.refers_back |= has_verb || follows_thing;
                continue;
            }
            Token::Role(Besides) if current.has(Never) => {
                current.tokens.retain(|token| !token.is(&[Never]));
                current.tokens.push(Token::Role(Only));
                continue;
            }
            Token::Role(Motive) => {
                current.tokens.push(token.clone());
                is_reason = true;
                &[]
            }
            Token::Role(So) => {
                let follows_order = current.has(Never) || current.has(Always) || current.starts_with(&[Use, Run]);
                is_reason = follows_order && current.has_thing() && !next_is(&[Never, Use, Always]);
                if !is_reason {
                    let causes = done.iter_mut().chain([&mut current]);
                    causes.for_each(|cause| cause.is_reason |= !cause.has(If) && !cause.is_understood());
                }
                &[]
            }
            Token::Role(InsteadOf)
                if current.narrates() || current.has(Never) || current.has(Prefer) && !current.has(Always) =>
            {
                &[Opaque]
            }
            Token::Role(InsteadOf) if current.has(Edit) && !next_is(VERBS) => &[Never, Edit],
            Token::Role(InsteadOf) if next_is(&[Edit, Delete, Read]) => &[Never],
            Token::Role(InsteadOf) => &[Never, Use],
            Token::Role(Rather) => {
                current.tokens.extend((!current.has(Never) && current.has_thing()).then_some(Token::Role(Never)));
                &[Use]
            }
            Token::Role(And) if next_is(&[Never, Ever]) => &[],
            Token::Role(And) if current.has_thing() && next_is(&[Always, Use, Must]) => &[],
            Token::Role(Or)
                if follows_thing
                    && current.has(Never)
                    && current.is_understood()
                    && next_is(VERBS)
                    && tokens[at..].iter().any(|it| it.is_thing() && !it.is_prose()) =>
            {
                &[Never]
            }
            Token::Role(Never | Ever)
                if follows_thing && has_verb && next.is_some_and(Token::is_thing) && !current.has(Never) =>
            {
                &[Never]
            }
            Token::Role(Use)
                if follows_thing && has_verb && current.has(Never) && next.is_some_and(Token::is_thing) =>
            {
                &[Use]
            }
            // "Edit staging/, not prod/".
            Token::Role(Never)
                if current.tokens.is_empty()
                    && next.is_some_and(|next| next.path().is_some())
                    && done.last().is_some_and(|last| last.has(Edit)) =>
            {
                current.tokens.extend([Never, Edit].map(Token::Role));
                continue;
            }
            Token::Role(Ever) if current.has(Never) => continue,
            _ => {
                current.tokens.push(if token.is(&[Ever]) { Token::Role(Never) } else { token.clone() });
                continue;
            }
        };
        let tokens = opening.iter().copied().map(Token::Role).collect();
        done.push(std::mem::replace(&mut current, Statement { tokens, is_reason, ..Statement::default() }));
    }
    done.push(current);
    done
}
