//! Matches a statement against `forms.txt`, whose head explains the notation.

use std::ops::Range;
use std::sync::LazyLock;

use super::tokens::Token;

/// Forms that share the classes that may stand anywhere. Only a group whose turn comes is read further.
struct Group {
    needed: Vec<&'static str>,
    free: Vec<&'static str>,
    forms: &'static str,
}

static GROUPS: LazyLock<Vec<Group>> = LazyLock::new(|| {
    let groups = include_str!("forms.txt").split("\n[").skip(1).filter_map(|group| group.split_once(']'));
    let group = |(head, forms): (&'static str, &'static str)| Group {
        needed: head.split(' ').filter_map(|classes| classes.strip_prefix('+')).collect(),
        free: head.split(' ').map(|classes| classes.trim_start_matches('+')).chain(["filler"]).collect(),
        forms,
    };
    groups.map(group).collect()
});

/// More ways to fill a form than any rule lists.
const MAX_FILLINGS: usize = 64;

/// The clauses of the first form that accounts for all of `statement`.
pub(super) fn clauses(statement: &[Token]) -> Option<Vec<String>> {
    // Two negatives may cancel: "don't avoid docker".
    if statement.iter().filter(|token| token.is("never") && !token.is("ever")).count() > 1 {
        return None;
    }
    let mut present: Vec<_> = statement.iter().flat_map(Token::classes).collect();
    present.sort_unstable();
    present.dedup();
    let has = |classes: &str| classes.split('|').any(|class| present.contains(&class));
    for group in GROUPS.iter().filter(|group| group.needed.iter().all(|classes| has(classes))) {
        let is_free: Vec<_> = statement.iter().map(|token| group.free.iter().any(|free| token.is(free))).collect();
        for (form, template) in group.forms.lines().filter_map(|line| line.split_once('=')) {
            let form = form.trim_end();
            if !form.split(' ').all(|item| item.ends_with(['?', '*']) || has(class(item))) {
                continue;
            }
            let items: Vec<_> = form.split(' ').collect();
            let tried = vec![false; (items.len() + 1) * (statement.len() + 1)];
            let mut search = Search { statement, is_free: &is_free, items, tried, slots: Vec::new() };
            if search.fits(0, 0) {
                let templates =
                    template.trim_start_matches('>').split("; ").map(str::trim).filter(|template| !template.is_empty());
                return Some(templates.flat_map(|template| search.fill(template)).collect());
            }
        }
    }
    None
}

fn class(item: &str) -> &str {
    item.trim_start_matches('$').trim_end_matches(['?', '*', '2'])
}

struct Search<'a> {
    statement: &'a [Token],
    is_free: &'a [bool],
    items: Vec<&'static str>,
    /// Each pair of an item and a token is tried once, which bounds the search.
    tried: Vec<bool>,
    slots: Vec<(&'static str, Range<usize>)>,
}

impl Search<'_> {
    /// Whether the items from `index` on account for the tokens from `at` on.
    fn fits(&mut self, index: usize, at: usize) -> bool {
        if std::mem::replace(&mut self.tried[index * (self.statement.len() + 1) + at], true) {
            return false;
        }
        let Some(&item) = self.items.get(index) else { return self.is_free[at..].iter().all(|is_free| *is_free) };
        if self.statement.get(at).is_some_and(|token| token.is(class(item))) {
            if let Some(name) = item.strip_prefix('$') {
                let end = self.end_of_list(class(item), at);
                if self.fits(index + 1, end) {
                    self.slots.push((name, at..end));
                    return true;
                }
            } else if self.fits(if item.ends_with('*') { index } else { index + 1 }, at + 1) {
                return true;
            }
        }
        item.ends_with(['?', '*']) && self.fits(index + 1, at)
            || self.is_free.get(at) == Some(&true) && self.fits(index, at + 1)
    }

    fn end_of_list(&self, class: &str, start: usize) -> usize {
        let mut end = start + 1;
        let mut is_joined = false;
        for (at, token) in self.statement.iter().enumerate().skip(end) {
            if is_joined && token.is(class) {
                end = at + 1;
                is_joined = false;
            } else if token.is(",|or|and") {
                is_joined = true;
            } else if !token.is("filler") {
                break;
            }
        }
        end
    }

    /// The template, once for each way to fill it.
    fn fill(&self, template: &str) -> Vec<String> {
        let mut clauses = vec![template.to_owned()];
        for (name, range) in &self.slots {
            let list = &self.statement[range.clone()];
            let values: Vec<_> = list.iter().flat_map(|token| token.values(class(name))).collect();
            let choices = if super::has(list, "or") { vec![values.join(", or ")] } else { owned(&values) };
            for (mark, values) in [("", owned(&values)), (" or", choices), (" |", vec![values.join("|")])] {
                let hole = format!("<{name}{mark}>");
                if template.contains(&hole) {
                    let filled = clauses.iter().flat_map(|text| values.iter().map(|value| text.replace(&hole, value)));
                    clauses = filled.take(MAX_FILLINGS).collect();
                }
            }
        }
        clauses
    }
}

fn owned(values: &[&str]) -> Vec<String> {
    values.iter().map(|value| (*value).to_owned()).collect()
}
