//! Whether the user asked for what a clause would stop.
//!
//! Invariant: a mention counts as asking, unless it is negated or speaks of the past.

use super::Trail;
use crate::calls::{Invocation, listed};
use crate::words::is_unspaced;

const PULL_REQUEST: &[&str] = &["pr", "pull request", "mr", "merge request", "ship"];
const PUSH: &[&str] = &["push", "推送", "プッシュ", "푸시"];
const COMMIT: &[&str] = &["commit", "amend", "check in", "提交", "コミット", "커밋", "коммит", "закоммить"];
const DEPENDENCY: &[&str] = &["install", "dependency", "dependencies", "dep", "package", "library", "crate"];

const NEGATIONS: &str = "not don't dont never no without avoid stop cannot can't shouldn't won't mustn't skip \
    nicht kein keine ohne pas sans jamais sin nunca não nao sem non niet nie не без đừng không";
const UNSPACED_NEGATIONS: &[&str] = &["不要", "别", "不用", "先不", "禁止", "勿"];
const TRAILING_NEGATIONS: &[&str] = &["しない", "はしない", "せず", "하지", " nicht", " later", " myself"];
/// A negation does not reach past these.
const BREAKS: &str = "and then but so just forget hesitate";
const NEGATION_REACH: usize = 5;
const PAST: &str = "last previous latest earlier which whose";
const YES: &str = "yes y yep yeah yup ok okay sure go do please proceed approved lgtm sounds ja oui si sí sim да 好 好的 是 可以 はい 네";

/// The words for what git and its forges do. Asking for a later step is asking for those that lead to it.
pub(super) fn usual_words(call: &Invocation) -> Vec<&'static str> {
    match call.subcommand() {
        Some("commit") if call.program == "git" => [COMMIT, PUSH, PULL_REQUEST].concat(),
        Some("push") if call.program == "git" => [PUSH, PULL_REQUEST].concat(),
        Some("pr" | "mr") if call.operands.get(1).is_none_or(|it| it == "create") => PULL_REQUEST.to_vec(),
        _ => Vec::new(),
    }
}

/// The words by which a prompt asks for a command that a clause names.
pub(super) fn own_words(named: &Invocation) -> Vec<&str> {
    let long_flags = named.flags.iter().filter_map(|flag| flag.name.strip_prefix("--"));
    let mut words: Vec<_> = long_flags.collect();
    if words.is_empty() {
        words = usual_words(named);
    }
    if words.is_empty() {
        let last = named.operands.iter().rfind(|word| !word.starts_with('<')).unwrap_or(&named.program);
        words = if listed("add install get", last) { DEPENDENCY.to_vec() } else { vec![last] };
    }
    words
}

/// True too when the prompt is not known.
pub(super) fn is_asked(words: &[&str], trail: &Trail) -> bool {
    let Some(prompt) = &trail.prompt else { return true };
    let prompt = plain(prompt);
    let words: Vec<_> = words.iter().map(|word| plain(word)).filter(|word| !word.is_empty()).collect();
    let said: Vec<_> = words.iter().flat_map(|word| mentions(&prompt, word)).collect();
    if !said.is_empty() {
        return said.contains(&Mention::Wish);
    }
    let question = plain(&trail.question);
    let agrees = words_of(&prompt).next().is_some_and(|first| listed(YES, first));
    agrees && words.iter().any(|word| !mentions(&question, word).is_empty())
}

#[derive(PartialEq)]
enum Mention {
    Wish,
    Other,
}

fn plain(text: &str) -> String {
    text.to_lowercase().replace('’', "'").replace(['-', '_'], " ")
}

fn words_of(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '\'').filter(|word| !word.is_empty())
}

fn mentions(text: &str, word: &str) -> Vec<Mention> {
    let is_long = word.chars().count() > 3;
    let stem = if is_long { word.trim_end_matches(['e', 's', '*']) } else { word };
    let in_word = |c: char| c.is_ascii_alphanumeric();
    let mention = |(at, _): (usize, &str)| {
        let before = &text[..at];
        let rest = &text[at + stem.len()..];
        let after = rest.trim_start_matches(in_word);
        let ending = &rest[..rest.len() - after.len()];
        let is_inflected = ending.is_empty() || ending == "s" || is_long && ending.len() <= 5;
        let stands_alone = stem.starts_with(is_unspaced) || !before.ends_with(in_word) && is_inflected;
        stands_alone.then(|| if is_wish(before, after) { Mention::Wish } else { Mention::Other })
    };
    text.match_indices(stem).filter_map(mention).collect()
}

fn is_wish(before: &str, after: &str) -> bool {
    let clause = before.rsplit(['.', ',', ';', ':', '!', '?', '\n', '，', '。', '、']).next().unwrap_or_default();
    let near = || words_of(clause).rev().take(NEGATION_REACH).take_while(|word| !listed(BREAKS, word));
    let is_negated = near()
        .any(|word| listed(NEGATIONS, word) || UNSPACED_NEGATIONS.iter().any(|it| word.contains(it)))
        || TRAILING_NEGATIONS.iter().any(|it| after.starts_with(it));
    !is_negated && !near().next().is_some_and(|word| listed(PAST, word))
}
