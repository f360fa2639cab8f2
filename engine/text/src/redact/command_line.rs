//! Finds the passwords that well-known programs take after a short flag, as an operand or on their standard input.
//!
//! Invariant: a flag or a position says nothing without its program, in the same command.

use std::ops::Range;

use memchr::memmem;

use super::{head, listed, run_len, shape, span, tail};

const MAX_BYTES_BEFORE: usize = 200;
const MAX_BYTES_AFTER: usize = 512;
const QUOTES: [char; 2] = ['"', '\''];

enum Argument {
    /// `-pSECRET`
    Attached,
    /// `-p SECRET`
    Next,
    /// `-u name:SECRET`, with this sign between the two.
    After(char),
}

const LDAP: &str = "ldapsearch ldapadd ldapmodify ldapdelete ldappasswd ldapwhoami ldapcompare ldapmodrdn";

/// Programs, and the flag with which they take a password.
const FLAGS: &[(&str, &str, Argument)] = &[
    ("mysql mysqldump mysqladmin mariadb 7z 7za unrar", "-p", Argument::Attached),
    ("sshpass login mongo mongosh mongodump mongorestore mongoexport mongoimport cqlsh", "-p", Argument::Next),
    ("redis-cli valkey-cli", "-a", Argument::Next),
    ("sqlcmd bcp zip unzip ipmitool mosquitto_pub mosquitto_sub", "-P", Argument::Next),
    (LDAP, "-w", Argument::Next),
    (LDAP, "-w", Argument::Attached),
    ("ldappasswd slappasswd", "-s", Argument::Next),
    ("add-generic-password add-internet-password", "-w", Argument::Next),
    ("curl", "-u", Argument::After(':')),
    ("curl", "--user", Argument::After(':')),
    ("smbclient rpcclient", "-U", Argument::After('%')),
];

/// Picks the password from a program's arguments.
type Pick = for<'a> fn(&[&'a str]) -> Option<&'a str>;

const OPERANDS: &[(&str, Pick)] = &[
    ("htpasswd", of_htpasswd),
    ("sqlplus sqlldr expdp impdp rman", of_oracle),
    ("rabbitmqctl", of_rabbitmq),
    ("openssl", |arguments| arguments.iter().find_map(|argument| argument.strip_prefix("pass:"))),
];

pub(super) fn find(text: &str, secrets: &mut Vec<Range<usize>>) {
    let mut passwords = Vec::new();
    for at in memmem::find_iter(text.as_bytes(), " -") {
        passwords.extend(FLAGS.iter().filter_map(|row| after_flag(text, at + 1, row)));
    }
    for (programs, pick) in OPERANDS {
        for program in programs.split(' ') {
            let mentions = memmem::find_iter(text.as_bytes(), program);
            let rests = mentions.filter_map(|at| text[at + program.len()..].strip_prefix(' '));
            passwords.extend(rests.filter_map(|rest| pick(&arguments(rest))));
        }
    }
    passwords.extend(memmem::find_iter(text.as_bytes(), "echo ").filter_map(|at| piped(&text[at + 5..])));
    passwords.retain(|password| !password.starts_with('-') && !shape::is_placeholder(password));
    secrets.extend(passwords.into_iter().map(|password| span(text, password)));
}

/// The argument with which `text` starts, without its quotes, and what follows it.
fn argument(text: &str) -> (&str, &str) {
    let line = head(text, MAX_BYTES_AFTER).lines().next().unwrap_or(&text[..0]);
    if let Some(quoted) = QUOTES.iter().find_map(|&quote| line.strip_prefix(quote)?.split_once(quote)) {
        return quoted;
    }
    let bare = line.trim_start_matches(QUOTES);
    bare.split_at(run_len(bare, |c| c.is_ascii_graphic() && !"\"'`".contains(c)))
}

/// The arguments with which `text` starts, as far as their command goes.
fn arguments(text: &str) -> Vec<&str> {
    let mut arguments = Vec::new();
    let mut rest = text;
    loop {
        let (word, after) = argument(rest.trim_start_matches(' '));
        if word.is_empty() || word.starts_with(['|', '&', '>', '<', '#']) {
            return arguments;
        }
        arguments.push(word.trim_end_matches(';'));
        if word.ends_with(';') || !after.starts_with(' ') {
            return arguments;
        }
        rest = after;
    }
}

fn after_flag<'a>(text: &'a str, start: usize, (programs, flag, form): &(&str, &str, Argument)) -> Option<&'a str> {
    let rest = text[start..].strip_prefix(flag)?;
    let command = tail(&text[..start], MAX_BYTES_BEFORE).rsplit(['\n', '|', ';', '&']).next()?;
    let mut words = command.split([' ', '/', '`', '"', '\'', '(']);
    // In `docker run mysql -p3306:3306` the flag is a port.
    if !words.clone().any(|word| listed(programs, word)) || words.any(|word| listed("run ssh", word)) {
        return None;
    }
    match form {
        Argument::Attached => Some(argument(rest).0),
        Argument::Next => Some(argument(rest.strip_prefix(' ')?).0),
        Argument::After(sign) => Some(argument(rest.strip_prefix(' ')?).0.split_once(*sign)?.1),
    }
}

/// `-b FILE NAME SECRET`, or `-nb NAME SECRET`.
fn of_htpasswd<'a>(arguments: &[&'a str]) -> Option<&'a str> {
    let is_option = |word: &&&str| word.starts_with('-') || word.parse::<u8>().is_ok();
    let options = arguments.iter().take_while(is_option).count();
    let has = |letter| arguments[..options].iter().any(|option| option.contains(letter));
    if !has('b') {
        return None;
    }
    arguments.get(options + if has('n') { 1 } else { 2 }).copied()
}

/// `NAME/SECRET@database`, as the first operand.
fn of_oracle<'a>(arguments: &[&'a str]) -> Option<&'a str> {
    let login = arguments.iter().find(|word| !word.starts_with('-') && !listed("target", word))?;
    let (name, rest) = login.split_once('/')?;
    let password = rest.rsplit_once('@').map_or(rest, |(password, _)| password);
    let is_name = !name.is_empty() && !name.contains(['@', '.']);
    (is_name && !password.ends_with(".sql")).then_some(password)
}

/// `add_user NAME SECRET`
fn of_rabbitmq<'a>(arguments: &[&'a str]) -> Option<&'a str> {
    let verb = arguments.iter().position(|word| listed("add_user change_password authenticate_user", word))?;
    arguments.get(verb + 2).copied()
}

/// `echo SECRET | docker login --password-stdin`
fn piped(text: &str) -> Option<&str> {
    const READERS: &[&str] = &["--password-stdin", "--with-token", "sudo -S", "secret set", "secret put"];
    let (value, reader) = head(text, MAX_BYTES_AFTER).lines().next()?.split_once('|')?;
    let value = value.trim_start_matches("-n ").trim().trim_matches(QUOTES);
    if reader.contains("chpasswd") {
        return Some(value.split_once(':')?.1);
    }
    (READERS.iter().any(|sign| reader.contains(sign)) && !value.contains(' ')).then_some(value)
}
