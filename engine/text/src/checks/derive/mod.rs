//! Derives a check from a rule's own words.
//!
//! The text becomes [`tokens`], by the word lists in `words.txt` and the look of [`names`]. Each sentence is cut into
//! statements, which the [`forms`] in `forms.txt` turn into the text of clauses.
//!
//! Invariant: a wrong check is worse than none. A form must account for every word of a statement, and a sentence
//! yields nothing if what is left of it might limit that statement.

mod forms;
mod names;
mod tokens;
mod words;

use self::tokens::Token;
use super::Check;

/// A longer text is a document, whose parts may qualify each other in any way.
const MAX_RULE_BYTES: usize = 2000;
const MAX_CLAUSES: usize = 32;
const MAX_STATEMENT_TOKENS: usize = 40;

/// What may stand between two statements.
const BREAKS: &str = ",|:|(|)|dash|because|so|but|and";
const CONDITIONS: &str = "if|before|after|except|without|today";
/// How a remark starts that narrows the statement beside it.
const SCOPES: &str = "in|for|to|from|with|only|meanwhile|part";

/// The check that `rule` plainly states, if there is one.
pub fn derive(rule: &str) -> Option<Check> {
    if rule.len() > MAX_RULE_BYTES {
        return None;
    }
    let tokens = tokens::read(rule);
    let mut stated = Vec::new();
    for sentence in tokens.split_inclusive(|token| token.is("end|question")) {
        let words = sentence.strip_suffix(&[Token::of("end")]).unwrap_or(sentence);
        if has(words, "question") {
            continue;
        }
        let (clauses, remarks) = statements(words);
        if remarks.iter().any(|remark| takes_back(remark.words, &stated)) {
            return None;
        }
        if !remarks.iter().any(Remark::limits) {
            stated.extend(clauses);
        } else if words.last().is_some_and(|last| last.is(":")) {
            // A heading limits all that follows.
            break;
        }
    }
    assemble(&stated)
}

fn has(tokens: &[Token], classes: &str) -> bool {
    tokens.iter().any(|token| token.is(classes))
}

/// Words of a sentence that no form accounts for.
struct Remark<'a> {
    words: &'a [Token],
    leads: bool,
    is_reason: bool,
}

impl Remark<'_> {
    fn limits(&self) -> bool {
        let Some(first) = self.words.iter().find(|token| !token.is("filler") || token.is(SCOPES)) else { return false };
        if first.is(CONDITIONS) || has(self.words, "except") {
            return true;
        }
        if self.is_reason {
            return first.is("in|for|only");
        }
        if first.is(SCOPES) || has(self.words, CONDITIONS) {
            return true;
        }
        if self.leads {
            let is_heading = self.words.iter().all(|token| token.is("path|filler|folder|file|:"));
            return is_heading || has(self.words, "part|area|meanwhile|opaque|example");
        }
        // The scope at the end of a list holds for all of it.
        first.is("or|thing|command") && has(self.words, SCOPES)
    }
}

/// The clauses of the longest statements that fit a form, and the rest.
fn statements(sentence: &[Token]) -> (Vec<String>, Vec<Remark<'_>>) {
    let breaks: Vec<_> = sentence.iter().map(|token| token.is(BREAKS)).chain([true]).collect();
    let is_end = |end: &usize| breaks[*end];
    let mut clauses = Vec::new();
    let mut remarks = Vec::new();
    let mut is_reason = false;
    let mut start = 0;
    while start < sentence.len() {
        let opener = sentence[..start].last();
        is_reason |= opener.is_some_and(|token| token.is("dash|because"));
        let is_explanation = opener.is_some_and(|token| token.is("because"));
        let limit = sentence.len().min(start + MAX_STATEMENT_TOKENS);
        let mut ends = (start + 1..=limit).rev().filter(is_end);
        let statement = ends.find_map(|end| Some((end, forms::clauses(&sentence[start..end])?)));
        if !is_explanation && let Some((end, found)) = statement {
            if is_cut_short(&sentence[start..end], &sentence[end..]) {
                return (Vec::new(), remarks);
            }
            clauses.extend(found);
            start = end + 1;
            continue;
        }
        let end = (start..sentence.len()).find(is_end).unwrap_or(sentence.len());
        let explains = sentence[end..].iter().take(2).any(|token| token.is("so"));
        let leads = clauses.is_empty();
        remarks.push(Remark { words: &sentence[start..end], leads, is_reason: is_reason || explains });
        start = end + 1;
    }
    (clauses, remarks)
}

/// Whether the ban goes on in `rest`, as in "never commit, log or print secrets" and "never run X and Y at once".
fn is_cut_short(statement: &[Token], rest: &[Token]) -> bool {
    let Some((joint, rest)) = rest.split_first() else { return false };
    if !has(statement, "never") || rest.iter().take(2).any(|token| token.is("never|always|use|pronoun")) {
        return false;
    }
    let may_take_an_object = !has(statement, "thing|trunk|ask");
    joint.is("and") || may_take_an_object && (joint.is(":|(") || joint.is(",") && has(rest, "or|and"))
}

/// Whether a later sentence makes an exception to what was `stated`.
fn takes_back(remark: &[Token], stated: &[String]) -> bool {
    if stated.is_empty() || has(remark, "never") && has(remark, "thing") {
        return false;
    }
    let mut commands = remark.iter().flat_map(|token| token.values("command"));
    let names_a_ban = commands.any(|command| stated.contains(&format!("ban {command}")));
    let is_about_it = names_a_ban || !has(remark, "thing");
    has(remark, "except")
        || is_about_it && has(remark, "allowed")
        || is_about_it && has(remark, "only") && has(remark, "if|in|for")
        || names_a_ban && has(remark, "use|run") && !has(remark, "never")
}

/// Joins clauses, and settles those that depend on the others: `use`, `else` and `bare`, which `forms.txt` explains.
fn assemble(stated: &[String]) -> Option<Check> {
    let offered: Vec<_> = stated.iter().filter_map(|clause| clause.strip_prefix("use ")).collect();
    let names_a_ban = stated.iter().any(|clause| clause.starts_with("ban "));
    let mut clauses = Vec::new();
    for clause in stated {
        let mut clause = match clause.split_once(' ')? {
            ("use", _) => continue,
            ("else", _) if names_a_ban => continue,
            ("bare", _) if offered.is_empty() => continue,
            ("else" | "bare", clause) => clause.to_owned(),
            _ => clause.clone(),
        };
        // Banning a package would ban its own module too.
        if clause.strip_prefix("ban-import ").is_some_and(|name| offered.iter().any(|it| it.starts_with(name))) {
            continue;
        }
        if let Some(banned) = clause.strip_prefix("ban ").filter(|banned| !banned.contains(", ")) {
            // A call does not show which copy of a program it runs.
            if offered.iter().any(|other| other.rsplit('/').next() == Some(banned)) {
                continue;
            }
            clause.extend(offered.iter().flat_map(|other| [", use ", other]));
        }
        if !clauses.contains(&clause) {
            clauses.push(clause);
        }
    }
    if clauses.is_empty() || clauses.len() > MAX_CLAUSES {
        return None;
    }
    clauses.join("; ").parse().ok()
}
