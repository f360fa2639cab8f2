//! Notices when a newer statement gives the subject of an older one another value, or denies it.
//!
//! Invariant: in doubt, both stand. Statements that differ in their subject, or in more than one place, are parallel
//! facts, and a false alarm would hide a true one.

use crate::words::is_negation;
use crate::words::split::{PAUSE, is_unspaced, words};

/// Longer texts make several claims, and one difference between them says little.
const MAX_BYTES: usize = 600;
/// The most words that a value may have.
const MAX_VALUE_WORDS: usize = 2;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Content,
    /// Carries nothing.
    Filler,
    /// Says that something has changed.
    Change,
    Negation,
    /// Joins a subject to a value of which it has only one.
    Link,
    /// Introduces the purpose or the setting that a statement is limited to.
    Scope,
    /// Introduces the value that was given up.
    Former,
    /// Introduces a reason, which is no part of the claim.
    Reason,
    /// Says that the statement adds to others.
    Addition,
}

const ROLES: &[(Role, &str)] = &[
    (
        Role::Filler,
        "the a an our we i you it its they of to at on as by with do does did has have been will should must please \
         can may again always currently that this set all der die das den wir le la les el los il o de het een nous auf 的 了 我 们 す で ま し た",
    ),
    (
        Role::Change,
        "now moved changed switched migrated became raised lowered increased decreased reduced bumped upgraded \
         downgraded renamed updated anymore longer actually jetzt nun maintenant désormais ahora agora ora nu teraz \
         теперь giờ 现 改 变",
    ),
    (Role::Negation, "doesnt isnt arent cant wont shouldnt mustnt stopped geen 不 别 没"),
    (
        Role::Link,
        "is are was be use uses using used prefer prefers runs listens lives defaults equals chose ist sind verwenden \
         nutzen est sont utilise utilisons es son usamos é è usiamo zijn gebruiken używamy используем là dùng \
         是 为 用 は 는 은",
    ),
    (Role::Scope, "for in when during under inside if für pour para per voor dla для cho"),
    (Role::Former, "instead rather from statt"),
    (Role::Reason, "because since weil parce porque perché omdat ponieważ потому vì"),
    (Role::Addition, "also too another additionally auch aussi también também anche ook też также cũng 也 还"),
];

const OPPOSITES: &[(&str, &str)] = &[
    ("enabled", "disabled"),
    ("enable", "disable"),
    ("allowed", "forbidden"),
    ("required", "optional"),
    ("true", "false"),
    ("public", "private"),
    ("before", "after"),
];

/// Nouns that a number identifies rather than measures.
const NUMBERED: &str = "issue ticket pr bug step phase item note fact rule case test task shard worker queue \
    number line migration sprint row entry memory lesson decision";

/// Verbs that are links after a subject, and otherwise orders: "tests run with", but "run the tests".
const PLURAL_LINKS: &str = "run live listen default";
/// Verbs whose object has one holder.
const HOLDING: &str = "own lead manage";
/// Verbs whose subject has any number of objects.
const LISTING: &str = "support accept handle include work compatible";
const DAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";

fn role_of(word: &str) -> Role {
    if is_negation(word) {
        return Role::Negation;
    }
    ROLES.iter().find(|(_, list)| is_in(list, word)).map_or(Role::Content, |(role, _)| *role)
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|entry| entry == word)
}

struct Term {
    text: String,
    follows_link: bool,
    is_scope: bool,
}

#[derive(Default)]
struct Claim {
    terms: Vec<Term>,
    /// The words after "instead of" or "from".
    former: Vec<String>,
    is_negated: bool,
    is_change: bool,
    is_addition: bool,
    /// Whether the first word was a verb such as "use", so that only a scope can name the subject.
    lacks_subject: bool,
    /// Whether the link is "is", which also joins a subject to any number of descriptions.
    is_copular: bool,
}

/// Whether `newer` says of the same subject as `older` another number or name, or the opposite.
pub fn contradicts(newer: &str, older: &str) -> bool {
    if newer.len().max(older.len()) > MAX_BYTES {
        return false;
    }
    let new = Claim::read(newer);
    let old = Claim::read(older);
    let added = new.terms_not_in(&old);
    let removed = old.terms_not_in(&new);
    let shared = new.terms.len() - added.len();
    if new.is_addition {
        return false;
    }
    let is_opposite = matches!((&added[..], &removed[..]), ([a], [b]) if are_opposites(&a.text, &b.text));
    if new.is_negated != old.is_negated {
        return shared > 0 && added.is_empty() && removed.is_empty();
    }
    if is_opposite {
        return shared > 0;
    }
    if !new.is_negated && !removed.is_empty() && removed.iter().all(|term| new.former.contains(&term.text)) {
        return true;
    }
    // "Use npm" after "use pnpm, never npm".
    let is_given_up = |term: &Term| old.former.contains(&term.text);
    if !new.is_negated && !new.terms.is_empty() && new.terms.iter().all(is_given_up) {
        return true;
    }
    let is_value = |terms: &[&Term]| (1..=MAX_VALUE_WORDS).contains(&terms.len());
    if new.is_negated || !is_value(&added) || !is_value(&removed) {
        return false;
    }
    let differing = || added.iter().chain(&removed);
    if shared == 0 || !new.is_contiguous(&added) || !old.is_contiguous(&removed) {
        return false;
    }
    if (new.is_holder(&added) && old.is_holder(&removed)) || (new.is_day(&added) && old.is_day(&removed)) {
        return true;
    }
    if differing().all(|term| is_number(&term.text)) || (is_number(&added[0].text) && is_number(&removed[0].text)) {
        return new.is_measure(added[0]) && old.is_measure(removed[0]);
    }
    let are_values =
        differing().all(|term| term.follows_link && (!term.is_scope || new.is_change && !new.lacks_subject));
    // "The cache is fast" and "the cache is small" are both true. Names and announced changes are not like that.
    let are_names = differing().all(|term| is_name(&term.text, newer) || is_name(&term.text, older));
    let is_specific = if new.is_copular { are_names || shared >= 2 } else { new.terms.iter().any(|it| it.is_scope) };
    let is_descriptive = !are_names && differing().any(|term| is_description(&term.text));
    are_values && (new.is_change || (is_specific && !is_descriptive))
}

impl Claim {
    fn read(text: &str) -> Self {
        let mut claim = Self::default();
        let mut follows_link = false;
        let mut is_scope = false;
        let mut is_former = false;
        let mut after_pause = false;
        for word in words(&text.replace(['`', '"'], " ").replace('=', " is ")) {
            let role = role_of(&word);
            let is_link = is_in(PLURAL_LINKS, &word) && !follows_link && !is_scope && !after_pause;
            match if is_link && !claim.terms.is_empty() { Role::Link } else { role } {
                Role::Reason => break,
                Role::Filler => is_former &= word != "to",
                Role::Change => {
                    claim.is_change = true;
                    follows_link |= word.ends_with("ed") || !word.is_ascii();
                }
                // In "use pnpm, not yarn" the negation names the former value.
                Role::Negation if after_pause && follows_link => is_former = true,
                Role::Negation => claim.is_negated = true,
                Role::Link => {
                    claim.lacks_subject |= claim.terms.iter().all(|term| term.is_scope);
                    claim.is_copular |= matches!(word.as_str(), "is" | "are");
                    follows_link = true;
                    is_scope = false;
                }
                Role::Scope => {
                    is_scope = true;
                    is_former = false;
                }
                Role::Former => is_former = word != "from" || claim.is_change,
                Role::Addition => claim.is_addition = true,
                Role::Content if word == PAUSE || word == "than" => {}
                Role::Content if is_former => claim.former.push(singular(&word)),
                Role::Content => claim.terms.push(Term { text: singular(&word), follows_link, is_scope }),
            }
            after_pause = word == PAUSE;
        }
        claim
    }

    fn terms_not_in(&self, other: &Self) -> Vec<&Term> {
        self.terms.iter().filter(|term| other.terms.iter().all(|its| its.text != term.text)).collect()
    }

    fn index_of(&self, term: &Term) -> usize {
        self.terms.iter().position(|it| std::ptr::eq(it, term)).unwrap_or(0)
    }

    fn is_contiguous(&self, terms: &[&Term]) -> bool {
        terms.windows(2).all(|pair| self.index_of(pair[0]) + 1 == self.index_of(pair[1]))
    }

    /// Whether `terms` are the "Alice" of "Alice owns billing".
    fn is_holder(&self, terms: &[&Term]) -> bool {
        let Some([verb, _object, ..]) = self.terms.get(terms.len()..) else { return false };
        self.index_of(terms[0]) == 0 && is_in(HOLDING, &verb.text)
    }

    /// Whether `terms` are the day that the statement ends with.
    fn is_day(&self, terms: &[&Term]) -> bool {
        self.index_of(terms[0]) + 1 == self.terms.len() && is_in(DAYS, &terms[0].text)
    }

    /// Whether a number is a value ("port 8080") and not part of the subject ("issue 12", "Python 3 needs ...").
    fn is_measure(&self, number: &Term) -> bool {
        let (before, after) = self.terms.split_at(self.index_of(number));
        let Some(noun) = before.last() else { return number.follows_link };
        let is_numbered = NUMBERED.split(' ').any(|it| it == noun.text) && noun.follows_link == number.follows_link;
        let is_subject = !number.follows_link && (after.len() > 2 || after.iter().any(|term| term.follows_link));
        let is_event = self.terms[0].text.ends_with("ed") && !self.terms[0].text.ends_with("eed");
        // "We support Python 3.12" leaves room for 3.11, where "it supports 20 users" leaves none for 10.
        let is_one_of_many = after.len() == 1
            && before.iter().rev().skip(1).any(|term| is_in(LISTING, &term.text))
            && self.terms.iter().all(|term| term.text != "only");
        !(is_numbered || is_subject || is_one_of_many || is_event || (number.is_scope && self.lacks_subject))
    }
}

fn singular(word: &str) -> String {
    word.strip_suffix('s').filter(|stem| stem.len() >= 3 && !stem.ends_with('s')).unwrap_or(word).to_owned()
}

fn is_number(word: &str) -> bool {
    word.strip_prefix('v').unwrap_or(word).starts_with(|c: char| c.is_ascii_digit())
}

/// A word with a digit or a symbol in it, or one that `text` capitalises.
fn is_name(word: &str, text: &str) -> bool {
    let is_capitalised = |it: &str| it.starts_with(char::is_uppercase) && it.to_lowercase().starts_with(word);
    !word.chars().all(char::is_alphabetic) || text.split([' ', '`']).skip(1).any(is_capitalised)
}

fn is_description(word: &str) -> bool {
    const ADJECTIVES: &str =
        "slow fast flaky big small large long short old new good bad safe broken stable simple hard";
    word.starts_with(is_unspaced)
        || ["ed", "ing", "ble", "ive", "ful", "ent"].iter().any(|ending| word.ends_with(ending))
        || ADJECTIVES.split(' ').any(|adjective| adjective == word)
}

fn are_opposites(a: &str, b: &str) -> bool {
    OPPOSITES.iter().any(|pair| *pair == (a, b) || *pair == (b, a))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_value_for_the_same_subject_contradicts() {
        for (older, newer) in [
            ("the port is 8080", "the port moved to 9090"),
            ("port is 8443", "The port is 9443."),
            ("The API listens on port 3000", "The API port changed from 3000 to 4000"),
            ("Staging runs on port 9443", "Staging now runs on port 8443"),
            ("The request timeout is 30 seconds", "The request timeout is 2 minutes because uploads are slow"),
            ("Retry uploads 3 times", "Retry uploads 5 times"),
            ("We use Node 18", "We use Node 22"),
            ("MAX_CONNECTIONS=20", "MAX_CONNECTIONS=50"),
            ("we use yarn for installs", "we use pnpm for installs now"),
            ("Use tabs for indentation", "From now on use spaces for indentation"),
            ("We use Jest", "We use Vitest instead of Jest"),
            ("We use Jest for tests", "We use Vitest for tests, not Jest"),
            ("The cache is Redis", "The cache is Memcached"),
            ("The default branch is master", "The default branch is `main`"),
            ("Sessions are stored in Redis", "Sessions are now stored in Postgres"),
            ("Always squash commits", "Never squash commits"),
            ("The API supports paging", "The API no longer supports paging"),
            ("Tracing is enabled in staging", "Tracing is disabled in staging"),
            ("Tests run with jest", "Tests run with vitest now"),
            ("Deploys happen on Tuesdays", "Deploys happen on Thursdays"),
            ("Alice owns the billing service", "Bob owns the billing service"),
            ("Use pnpm, never npm", "You can use npm again from now on"),
            ("Never use npm", "You may use npm again"),
            ("We only support Python 3.11", "We only support Python 3.12"),
            ("端口是8080", "端口改为9090"),
            ("Der Port ist 8080", "Der Port ist jetzt 9090"),
        ] {
            assert!(contradicts(newer, older), "{newer:?} after {older:?}");
        }
    }

    #[test]
    fn parallel_facts_both_stand() {
        for (older, newer) in [
            ("the port is 8080", "The port is 8080."),
            ("staging port is 8080", "production port is 9090"),
            ("staging port is 8080", "production port is 8080"),
            ("The port is 8080", "The debug port is 9090"),
            ("Queue q1 drains through worker w1", "Queue q2 drains through worker w2"),
            ("Shard 1 is in Frankfurt", "Shard 2 is in Frankfurt"),
            ("Fixed the crash in issue 12", "Fixed the crash in issue 13"),
            ("writer 3 note 17", "writer 3 note 18"),
            ("We use Redis for caching", "We use Redis for sessions"),
            ("We use Redis", "We use Docker"),
            ("We use Redis for caching", "We also use Varnish for caching"),
            ("The test suite is slow", "The test suite is flaky"),
            ("Never use var in scripts", "Never use eval in scripts"),
            ("Use mocks in unit tests", "Never use mocks in integration tests"),
            ("Use pnpm", "Do not use yarn"),
            ("The parser handles comments", "The parser handles strings"),
            ("We support Python 3.11", "We support Python 3.12"),
            ("Alice owns the billing service", "Alice owns the search service"),
            ("Alice knows the billing service", "Bob knows the billing service"),
            ("Use pnpm, never npm", "I told you not to use npm"),
            ("Use migrations", "Never run migrations"),
            ("", ""),
        ] {
            assert!(!contradicts(newer, older), "{newer:?} after {older:?}");
        }
    }
}
