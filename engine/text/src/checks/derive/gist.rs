//! Cuts a statement down to what it bans or requires.
//!
//! Invariant: each step drops unknown words from one position in which they cannot limit the rule. What no step
//! explains stays, and keeps the statement from being read.

use super::context::Context;
use super::lexicon::Role::*;
use super::statement::{Statement, VERBS};
use super::tokens::Token;
use super::{names, scope};
use crate::calls::listed;

pub(super) fn of(statement: &Statement, context: &Context) -> Statement {
    let mut tokens = statement.tokens.clone();
    if !statement.has(Opaque) && !statement.has(If) {
        drop_exclamation(&mut tokens);
        drop_lead_up(&mut tokens);
        keep_examples(&mut tokens);
        drop_unknown_alternatives(&mut tokens);
        keep_means(&mut tokens);
        drop_verb_of_message(&mut tokens);
        name_unknown_tool(&mut tokens, context);
        drop_purpose(&mut tokens, context);
        drop_description_of_path(&mut tokens);
        drop_description_of_name(&mut tokens);
    }
    tokens.retain(|token| !token.is(&[The, Like]));
    // What is left of "in any of your commands".
    if !statement.refers_back && matches!(tokens[..], [.., Token::Command(_) | Token::Flags(_), Token::Role(In | For)])
    {
        tokens.pop();
    }
    tokens.iter_mut().filter(|token| token.is(&[To, From])).for_each(|token| *token = Token::Role(In));
    Statement { tokens, ..Statement::default() }
}

fn has(tokens: &[Token], roles: &[super::lexicon::Role]) -> bool {
    tokens.iter().any(|token| token.is(roles))
}

fn any_word(tokens: &[Token], test: impl Fn(&str) -> bool) -> bool {
    tokens.iter().filter_map(Token::prose).any(test)
}

/// Whether a word of `description` is also in the name: "the migration files in db/migrations/".
fn echoes(description: &[Token], name: &str) -> bool {
    let name = name.to_lowercase();
    any_word(description, |word| {
        let stem = word.to_lowercase();
        let stem = stem.trim_end_matches('s');
        stem.len() >= 3 && name.contains(&stem[..stem.floor_char_boundary(6)])
    })
}

/// "Dude stop using npm". Before "must", or in another script, the words are a subject and so a scope.
fn drop_exclamation(tokens: &mut Vec<Token>) {
    let lead = tokens.iter().take_while(|token| token.prose().is_some_and(str::is_ascii)).count();
    if matches!(tokens[lead..], [Token::Role(Never | Always), ref next, ..] if next.is(VERBS) || next.is_thing())
        && !any_word(&tokens[..lead], |word| scope::limits(word) || word.ends_with('s'))
    {
        tokens.drain(..lead);
    }
}

/// "Don't just go and blindly run `git reset --hard`". Nobody has to be urged to run a drastic command, so the words
/// before the verb cannot turn the ban round.
fn drop_lead_up(tokens: &mut Vec<Token>) {
    let [Token::Role(Never), lead @ .., Token::Role(Run | Use), Token::Command(command)] = tokens.as_slice() else {
        return;
    };
    let is_about_talk = any_word(lead, |word| listed("ask tell make let have suggest recommend", word));
    let is_plain = lead.iter().all(Token::is_prose);
    if is_plain && !is_about_talk && !any_word(lead, scope::limits) && names::is_drastic(command) {
        tokens.drain(1..=lead.len());
    }
}

/// "Never run destructive commands like `git reset --hard`": the examples say exactly what the description means.
fn keep_examples(tokens: &mut Vec<Token>) {
    let Some(like) = tokens.iter().position(|token| token.is(&[Like])) else { return };
    let start = tokens[..like].iter().position(|token| !token.is(VERBS) && !token.is(&[Never, Must])).unwrap_or(like);
    let (description, Some(example)) = (&tokens[start..like], tokens.get(like + 1)) else { return };
    let verbs: Vec<_> = tokens[..start].iter().chain(&tokens[like..]).cloned().collect();
    let is_exact = match example {
        _ if any_word(description, scope::picks_some) || has(description, &[Without, Never]) => false,
        // Elsewhere the command may be the remedy: "don't leave code unformatted (`cargo fmt`)".
        Token::Command(words) => {
            let is_confined =
                has(description, &[In, To, For]) && !echoes(&description[description.len() - 1..], &words.join(" "));
            let is_named = has(&verbs, &[Run, Use]) && !is_confined
                || names::is_drastic(words)
                || description.contains(example)
                || echoes(description, &words[1..].join(" ")) && !is_confined;
            is_named
                && (!has(&verbs, &[Edit]) || names::is_drastic(words))
                && !(is_confined && any_word(description, scope::is_part))
        }
        Token::Flags(_) => !has(description, &[In, For]) || !description.iter().any(Token::is_thing),
        Token::Name { text, .. } if names::is_script(text) => has(&verbs, &[Run]) || echoes(description, text),
        Token::Name { text, .. } if names::is_path(text) => {
            names::is_folder_or_glob(text) || has(description, &[File, Generated]) || echoes(description, text)
        }
        _ => !has(description, &[In, For]) || has(description, &[CommitMessage]),
    };
    if is_exact {
        let is_commit = |token: &Token| *token == Token::command("git commit") && matches!(example, Token::Name { .. });
        let kept = description.iter().filter(|it| {
            it.is(&[Generated, ByHand, CommitMessage, Edit, Delete, Read]) && example.path().is_some()
                || it.is(&[CommitMessage])
                || is_commit(it)
                || matches!(example, Token::Flags(_)) && (matches!(it, Token::Command(_)) || it.is(&[Always, Must]))
        });
        let kept: Vec<_> = kept.cloned().collect();
        let is_command = matches!(example, Token::Command(_));
        tokens.splice(start..=like, kept);
        tokens.retain(|token| !is_command || !token.is(&[Edit, Delete]));
    }
}

/// "No emoji or `WIP`", "never force push or rewrite history": the part that is understood stands by itself.
fn drop_unknown_alternatives(tokens: &mut Vec<Token>) {
    let is_unknown = |item: &[Token]| {
        item.iter().any(|token| matches!(token, Token::Word(_)))
            && item.iter().all(|token| {
                matches!(token, Token::Word(_) | Token::Name { quoted: false, .. })
                    || token.is(&[File, The, Generated, Edit])
            })
    };
    if !has(tokens, &[Never]) {
        return;
    }
    // "Never edit, rename or commit X".
    if let [Token::Role(Never), verbs @ .., object] = tokens.as_slice()
        && object.path().is_some()
        && has(verbs, &[Edit, Delete, Read])
        && verbs
            .split(|it| it.is(&[Or]))
            .all(|verb| matches!(verb, [one] if one.path().is_none() && !one.is(&[Use, Run])))
    {
        tokens.retain(|token| token.is(&[Never, Edit, Delete, Read]) || token.path().is_some());
    }
    while let Some((or, start)) = (0..tokens.len()).filter(|&at| tokens[at].is(&[Or])).find_map(|or| {
        let start = tokens[..or].iter().rposition(|it| it.is(VERBS) || it.is(&[Never, Or]))? + 1;
        is_unknown(&tokens[start..or]).then_some((or, start))
    }) {
        tokens.drain(start..=or);
    }
    if let Some(or) = tokens.iter().rposition(|token| token.is(&[Or])) {
        let end = tokens[or..].iter().position(|it| it.is(&[In, To])).map_or(tokens.len(), |at| or + at);
        let verb =
            usize::from(end == tokens.len() && tokens.get(or + 1).is_some_and(|it| it.is(VERBS) || it.is(&[Never])));
        let item = &tokens[or + 1 + verb..end];
        // "Never rebase or squash shared branches": the object belongs to both.
        let stands_alone = any_word(item, |word| word == "other" && item[0].prose() == Some(word) || word == "history")
            || !any_word(item, scope::limits);
        if (is_unknown(item) || item == [Token::Role(Generated)]) && stands_alone {
            tokens.drain(or..end);
        }
    }
}

/// "Never discard changes with `git checkout .`" bans the means, whatever the end.
fn keep_means(tokens: &mut Vec<Token>) {
    let [Token::Role(mood @ (Never | Always)), end @ .., Token::Role(With | Use), means] = tokens.as_slice() else {
        return;
    };
    let is_exact = match means {
        Token::Flags(flags) => !names::is_common_flag(&flags[0]),
        Token::Command(words) => words.len() > 1 && !end.iter().any(|it| matches!(it, Token::Command(_))),
        _ => false,
    };
    let is_plain_end = end.iter().all(|it| {
        it.is_prose()
            || it.is(&[Edit, Delete, Add, File, The, Branch, Installing])
            || *it == Token::command("git commit")
            || it == means
            || is_exact && it.is(&[Run])
    });
    if end.is_empty() || !is_plain_end || any_word(end, scope::picks_some) {
        return;
    }
    let kept = match means {
        Token::Command(words) if words.iter().any(|word| names::is_flag(word) || word == ".") => means.clone(),
        Token::Command(words) if *mood == Never && has(end, &[Edit]) => in_place(words).unwrap_or(Token::Role(Opaque)),
        Token::Command(words)
            if *mood == Never
                && (!names::is_versatile(&words[0]) || words.len() > 1 || names::is_drastic(words))
                && !has(end, &[Installing])
                && (!any_word(end, scope::is_part) || echoes(end, &words.join(" "))) =>
        {
            means.clone()
        }
        Token::Flags(_) | Token::Name { .. }
            if *mood == Never && means.path().is_none() && !end.iter().any(|it| matches!(it, Token::Command(_))) =>
        {
            means.clone()
        }
        _ => return,
    };
    *tokens = vec![Token::Role(*mood), Token::Role(Use), kept];
}

/// "Never sign commit messages with "X"": whatever the verb, the text would be in the message.
fn drop_verb_of_message(tokens: &mut Vec<Token>) {
    if let [Token::Role(Never), Token::Word(verb), object, Token::Role(With), Token::Name { .. }, ..] =
        tokens.as_slice()
        && (object.is(&[CommitMessage]) || *object == Token::command("git commit"))
        && !scope::limits(verb)
    {
        tokens[1] = Token::Role(CommitMessage);
    }
}

/// How a stream editor is told to edit files.
fn in_place(command: &[String]) -> Option<Token> {
    matches!(command, [program] if program == "sed" || program == "perl")
        .then(|| Token::command(&format!("{} -i", command[0])))
}

/// A lone word is a program if it is run, or if a program replaces it.
fn name_unknown_tool(tokens: &mut [Token], context: &Context) {
    let is_replaced = !context.commands.is_empty();
    if let [Token::Role(Never), verb @ .., last] = tokens
        && let Token::Word(word) = last
        && (verb == [Token::Role(Run)] || is_replaced && (verb.is_empty() || verb == [Token::Role(Use)]))
        && names::may_be_program(word)
        && !scope::limits(word)
        && !["s", "ing", "ed", "ly", "tion", "part"].iter().any(|ending| word.ends_with(ending))
    {
        *last = Token::command(word);
    }
}

/// "Don't use pip to manage packages": a tool that has one job is banned from it, however the job is put.
fn drop_purpose(tokens: &mut Vec<Token>, context: &Context) {
    let Some(last) = tokens.iter().rposition(|token| matches!(token, Token::Command(_))) else { return };
    let (Token::Command(tool), tail) = (&tokens[last], &tokens[last + 1..]) else { return };
    let is_used =
        has(&tokens[..last], &[Use]) || context.has_replacement && tool.len() == 1 && !has(&tokens[..last], VERBS);
    if let (Some(editing), [Token::Role(To | For), Token::Role(Edit)] | [Token::Role(Edit)]) = (in_place(tool), tail) {
        tokens.splice(last.., [editing]);
        return;
    }
    // "Use uv for package management and virtual environments".
    if !has(tokens, &[Never])
        && matches!(tail, [Token::Role(Purpose), Token::Role(And), rest @ ..] if rest.iter().all(Token::is_prose))
    {
        return tokens.truncate(last + 2);
    }
    let is_purpose = match tail {
        [Token::Role(Purpose), rest @ ..] => rest.iter().all(|it| it.is_prose() || it.is(&[File])),
        [Token::Role(For), Token::Word(first), ..] if !context.has_replacement && !first.ends_with("ing") => false,
        [Token::Role(To | For), rest @ ..] => {
            rest.iter().all(|it| it.is_prose() || it.is(VERBS) || it.is(&[File, Or, And]))
        }
        // Chinese puts every limit before the verb, and only the purpose after the tool.
        [Token::Word(first), ..] => {
            !first.is_ascii()
                && tail.iter().all(|it| it.is_prose() || it.is(VERBS) || it.is(&[File]))
                && first.starts_with(crate::words::is_unspaced)
        }
        _ => false,
    };
    let has_one_job = !names::is_versatile(&tool[0]) || tool.len() > 1 && context.has_replacement || tool[0] == "find";
    if is_used && is_purpose && has_one_job && !any_word(tail, |word| scope::limits(word) && word != "tests") {
        tokens.truncate(last + 1);
    }
}

/// "The generated client in src/gen/" is all of that folder. "The version in package.json" is a part of that file.
fn drop_description_of_path(tokens: &mut Vec<Token>) {
    let Some((at, path)) = tokens.iter().enumerate().find_map(|(at, token)| Some((at, token.path()?.to_owned())))
    else {
        return;
    };
    let is_many = names::is_folder_or_glob(&path);
    if is_many && matches!(&tokens[at + 1..], [Token::Word(word), Token::Role(File), ..] if !scope::limits(word)) {
        tokens.drain(at + 1..at + 3);
    }
    let is_descriptive = |token: &&Token| {
        token.is_prose()
            || token.is(&[File, Generated, In, Folder])
            || matches!(token, Token::Command(words) if words.len() == 1)
    };
    let start = at - tokens[..at].iter().rev().take_while(is_descriptive).count();
    let description = &tokens[start..at];
    let is_object = tokens[..start]
        .last()
        .is_none_or(|it| it.is(&[Edit, Delete, Read, ByHand, Directly]) || *it == Token::command("git commit"));
    let is_whole = match description {
        [.., noun, Token::Role(In)] if noun.is_prose() => {
            has(description, &[Generated])
                || echoes(std::slice::from_ref(noun), &path)
                || is_many && noun.prose().is_some_and(names::is_kind_of_file)
        }
        [.., Token::Role(In)] => {
            has(description, &[Generated])
                || echoes(description, &path)
                || !description.iter().any(|it| it.is_thing() && !it.is_prose())
                    && !any_word(description, |word| word.len() <= 4 || word.starts_with(char::is_uppercase))
        }
        _ => !has(description, &[In]) && (path.contains('/') || !any_word(description, scope::is_part)),
    };
    if is_object && is_whole && !any_word(description, scope::picks_some) {
        let kept: Vec<_> = description.iter().filter(|token| token.is(&[Generated])).cloned().collect();
        tokens.splice(start..at, kept);
    }
}

/// "The deprecated `substr()` method", "the `dbg!` macro": words that touch a quoted name only say what it is.
fn drop_description_of_name(tokens: &mut Vec<Token>) {
    let is_name = |token: &Token| {
        matches!(token, Token::Name { .. } | Token::Flags(_)) && token.path().is_none() && !token.is_prose()
    };
    let describes = |word: &str| word.is_ascii() && !scope::limits(word) && !word.ends_with("ly");
    let is_plain = |token: Option<&Token>| matches!(token, Some(Token::Word(word)) if describes(word));
    if let Some(at) = tokens.iter().rposition(is_name)
        && is_plain(tokens.get(at + 1))
        && !matches!(&tokens[at], Token::Name { text, .. } if names::may_be_program(text))
    {
        tokens.remove(at + 1);
    }
    if let Some(at) =
        tokens.iter().position(|token| is_name(token) || matches!(token, Token::Command(words) if words.len() > 1))
        && at >= 2
        && is_plain(tokens.get(at - 1))
        && tokens[at - 2].is(&[Use, Add, Run])
    {
        tokens.remove(at - 1);
    }
}
