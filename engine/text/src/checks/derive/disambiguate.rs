//! Settles what a token means by its neighbours, before statements are told apart.
//!
//! Invariant: a token is dropped only where it repeats what is beside it, or what holds for every rule.

use super::lexicon::Role::*;
use super::names;
use super::tokens::Token;

pub(super) fn rule(tokens: Vec<Token>) -> Vec<Token> {
    spread_headings(settle_nouns(without_whole(tokens)))
}

pub(super) fn sentence(tokens: &[Token]) -> Vec<Token> {
    join_lists(name_by_context(join_lists(join_long_list(lift_asides(tokens)))))
}

/// Drops "in this repo" and "on this Ubuntu machine". "In the legacy project" stays.
fn without_whole(tokens: Vec<Token>) -> Vec<Token> {
    let mut kept: Vec<Token> = Vec::new();
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        if !token.is(&[Whole]) {
            kept.push(token);
            continue;
        }
        match kept.as_slice() {
            [.., Token::Role(Pronoun), Token::Word(_)] => drop(kept.pop()),
            [.., last] if last.is_prose() || last.is(&[Part]) => {
                kept.push(Token::Role(Part));
                continue;
            }
            _ => {}
        }
        while kept.pop_if(|last| last.is(&[The, Pronoun])).is_some() {}
        // Chinese and Japanese put the preposition last.
        if kept.pop_if(|last| last.is(&[In, For, From, To])).is_none() || kept.last().is_none_or(|it| it.is(&[Never])) {
            tokens.next_if(|next| next.is(&[In]));
        }
    }
    kept
}

/// Keeps an article or a general noun only where it tells something about its neighbour.
fn settle_nouns(tokens: Vec<Token>) -> Vec<Token> {
    let mut kept: Vec<Token> = Vec::new();
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        let (last, next) = (kept.last(), tokens.peek());
        let is_named =
            |beside: Option<&Token>| matches!(beside, Some(name @ Token::Name { .. }) if name.path().is_none());
        match token {
            Token::Role(The) if !(last.is_some_and(|it| it.is(&[Run, For])) && next.is_some_and(Token::is_prose)) => {}
            // "SQL files".
            Token::Word(ref kind) if next.is_some_and(|it| it.is(&[File])) && names::is_file_type(kind) => {
                kept.push(Token::Name { text: format!("*.{}", kind.to_lowercase()), quoted: true });
            }
            Token::Role(File) if !matches!(last, Some(Token::Word(_) | Token::Command(_))) => {}
            Token::Role(Noun)
                if last.and_then(Token::path).is_some_and(|path| path.ends_with('/'))
                    || is_named(last)
                    || is_named(next) => {}
            Token::Role(Noun)
                if last.is_some_and(|it| it.is(&[Installing, Purpose]) || matches!(it, Token::Flags(_))) => {}
            Token::Role(Noun) => kept.push(Token::Word("part".to_owned())),
            Token::Role(Ending) => kept.push(match tokens.next() {
                Some(Token::Name { text, .. }) => {
                    Token::Name { text: format!("*{}", text.trim_start_matches('*')), quoted: true }
                }
                _ => Token::Role(Opaque),
            }),
            Token::Name { ref text, .. } if names::is_extension(text) && next.is_some_and(|it| it.is(&[Noun])) => {
                tokens.next();
                kept.pop_if(|last| last.is(&[With]));
                kept.push(token);
            }
            // "Never OK", "always never".
            Token::Role(Allowed) if last.is_some_and(|it| it.is(&[Never])) => {}
            Token::Role(Always) if next.is_some_and(|it| it.is(&[Never])) => {}
            Token::Role(Meanwhile) => {
                let subject = kept.iter().rev().take_while(|it| !matches!(it, Token::FullStop | Token::Comma));
                let is_a_run = subject.clone().all(|it| matches!(it, Token::Command(_)) || it.is(&[Run, Use, In]));
                kept.push(Token::Role(if is_a_run && subject.count() > 0 { WhenRunning } else { If }));
            }
            Token::Comma | Token::Dash if next.is_some_and(|it| it.is(&[Like])) => {}
            _ => kept.push(token),
        }
    }
    kept
}

/// Repeats a heading such as "Never run:" before each item under it, and makes what follows it inline its examples.
fn spread_headings(tokens: Vec<Token>) -> Vec<Token> {
    let (mut spread, mut heading): (Vec<Token>, Vec<Token>) = (Vec::new(), Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        let rest = &tokens[at + 1..];
        let item = rest.split(|it| *it == Token::FullStop).next().unwrap_or(rest);
        match token {
            Token::Colon => {
                let start = spread.iter().rposition(|it| *it == Token::FullStop).map_or(0, |stop| stop + 1);
                let line = &spread[start..];
                let forbids = line.iter().any(|it| it.is(&[Never])) && !line.iter().any(|it| it.is(&[If, For, In]));
                let is_bare = forbids && line.iter().all(|it| matches!(it, Token::Role(_)));
                heading = if is_bare { line.to_vec() } else { Vec::new() };
                match item {
                    [_, ..] if forbids && is_list(item) => spread.push(Token::Role(Like)),
                    [first, ..] if is_bare && first.is(super::statement::VERBS) => {}
                    _ => spread.push(Token::Colon),
                }
            }
            Token::Bullet if item.iter().any(|it| it.is(&[Never, Always, InsteadOf])) => {}
            Token::Bullet => spread.extend(heading.iter().cloned()),
            _ => spread.push(token.clone()),
        }
    }
    spread
}

fn is_list(tokens: &[Token]) -> bool {
    tokens.iter().any(Token::is_thing)
        && tokens.iter().all(|token| token.is_thing() || token.is(&[And, Or, Like]) || *token == Token::Comma)
}

/// Keeps a parenthesis of examples in place, and moves any other to the end of the sentence.
fn lift_asides(sentence: &[Token]) -> Vec<Token> {
    let (mut main, mut asides): (Vec<Token>, _) = (Vec::new(), Vec::new());
    let mut all = sentence.iter().filter(|token| **token != Token::FullStop).cloned();
    while let Some(token) = all.next() {
        if token != Token::Open {
            main.extend((token != Token::Close).then_some(token));
            continue;
        }
        let inner: Vec<_> = all.by_ref().take_while(|token| *token != Token::Close).collect();
        if is_list(&inner) {
            let is_another_spelling = |last: &Token, thing: &Token| match (last, thing) {
                (Token::Command(_), Token::Command(_) | Token::Flags(_)) | (Token::Flags(_), Token::Flags(_)) => true,
                (Token::Name { .. }, Token::Name { .. }) => !last.is_prose(),
                _ => false,
            };
            for (index, thing) in inner.into_iter().filter(Token::is_thing).enumerate() {
                let continues = index > 0 || main.last().is_some_and(|last| is_another_spelling(last, &thing));
                main.extend([Token::Role(if continues { Or } else { Like }), thing]);
            }
        } else if !inner.is_empty() {
            asides.push(Token::Comma);
            asides.extend(inner);
        }
    }
    main.extend(asides);
    main
}

/// "Never use a, b c, or d": a comma before "or" shows that those since the negative part a list too.
fn join_long_list(mut tokens: Vec<Token>) -> Vec<Token> {
    let Some(last) = tokens.windows(2).position(|pair| pair == [Token::Comma, Token::Role(Or)]) else { return tokens };
    let Some(never) = tokens[..last].iter().rposition(|token| token.is(&[Never])) else { return tokens };
    let Some(first) = tokens[never..last].iter().position(|token| *token == Token::Comma) else { return tokens };
    let items = &mut tokens[never + first..last];
    if items.iter().all(|it| {
        it.is_thing() || it.is_prose() || *it == Token::Comma || it.is(&[Or, Edit, Delete, Read, File, ByHand])
    }) {
        items.iter_mut().filter(|token| **token == Token::Comma).for_each(|comma| *comma = Token::Role(Or));
        tokens.remove(last);
    }
    tokens
}

/// Turns the commas of "a, b, or c" into conjunctions, between things or between verbs.
fn join_lists(mut tokens: Vec<Token>) -> Vec<Token> {
    let is_verb = |token: &Token| token.is(&[Edit, Delete, Read, Add]);
    for at in (1..tokens.len()).rev() {
        if tokens[at] != Token::Comma {
            continue;
        }
        let (before, after) = (&tokens[at - 1], &tokens[at + 1..]);
        let are_examples =
            || tokens[..at].iter().rfind(|it| !it.is_thing() && **it != Token::Comma) == Some(&Token::Role(Like));
        match after {
            [Token::Role(Always)] => drop(tokens.remove(at)),
            [Token::Role(Or), ..] if before.is_thing() || is_verb(before) || before.is_prose() => {
                drop(tokens.remove(at))
            }
            [Token::Role(And), thing] if before.is_thing() && thing.is_thing() => drop(tokens.remove(at)),
            [thing, Token::Role(And | Or), ..] if before.is_thing() && thing.is_thing() => tokens[at] = Token::Role(Or),
            [thing, ..] if before.is_thing() && thing.is_thing() && are_examples() => tokens[at] = Token::Role(Or),
            [verb, Token::Role(Or), ..] if is_verb(before) && (is_verb(verb) || verb.is_prose()) => {
                tokens[at] = Token::Role(Or)
            }
            _ => {}
        }
    }
    tokens
}

/// A plain word is a name where its neighbour says so: "the vendor folder", "mention Claude", "import lodash".
fn name_by_context(mut tokens: Vec<Token>) -> Vec<Token> {
    let is_about_messages = tokens.iter().any(|token| token.is(&[CommitMessage, Mention]));
    for at in 0..tokens.len() {
        let last = at.checked_sub(1).map(|before| &tokens[before]);
        let follows = |roles| last.is_some_and(|last| last.is(roles));
        let precedes = |roles| tokens.get(at + 1).is_some_and(|next| next.is(roles));
        let text = match &tokens[at] {
            Token::Word(text) | Token::Name { text, .. } if text.is_ascii() => text.as_str(),
            _ => continue,
        };
        let is_word = matches!(tokens[at], Token::Word(_));
        // "The folder vendor" is how other languages say it, but in "the vendor folder contents" it has its name.
        let follows_bare_folder = follows(&[Folder]) && !(at >= 2 && tokens[at - 2].is_thing());
        let is_listed_folder = precedes(&[Or, And]) && tokens.get(at + 3).is_some_and(|it| it.is(&[Folder]));
        let is_edited_in = follows(&[In, To])
            && at >= 2
            && tokens[at - 2].is(&[Edit, Delete])
            && !tokens.get(at + 1).is_some_and(Token::is_prose);
        let is_quoted_word = matches!(tokens[at], Token::Name { quoted: true, .. }) && names::is_plain(text);
        let is_folder = is_edited_in && (is_quoted_word || names::is_usual_folder(text))
            || precedes(&[Folder])
            || follows_bare_folder
            || is_listed_folder && !follows(&[Never]);
        let is_proper = text.starts_with(char::is_uppercase)
            && (follows(&[Mention, Add, Never, Or, And]) || last == Some(&Token::Comma) && precedes(&[Or, And]));
        let text = match text {
            _ if is_folder && text.contains('*') => continue,
            _ if is_folder || names::is_folder_word(text) => format!("{}/", text.trim_end_matches('/')),
            _ if !is_word && (follows(&[Branch]) || precedes(&[Branch])) => text.to_owned(),
            _ if is_word && is_about_messages && is_proper && !is_kind_of_text(text, tokens.get(at + 1)) => {
                text.to_owned()
            }
            _ if is_word && (names::is_library(text) || follows(&[Import]) && names::is_plain(text)) => {
                text.to_lowercase()
            }
            _ => continue,
        };
        tokens[at] = Token::Name { text, quoted: true };
    }
    tokens
}

/// "Chinese" and "JIRA numbers" describe text that need not have those words in it.
fn is_kind_of_text(word: &str, next: Option<&Token>) -> bool {
    next.is_some_and(Token::is_prose) || ["ese", "ish", "an", "s"].iter().any(|ending| word.ends_with(ending))
}
