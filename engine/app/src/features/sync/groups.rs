//! Tells which projects, of this home and from elsewhere, are one repository.

use std::collections::{BTreeMap, BTreeSet};

use sayonce_memory::record::id::Id;

use crate::context::project::{Alias, Known};

/// The keys under which one repository is stored.
pub struct Group {
    pub here: BTreeSet<Id>,
    pub there: BTreeSet<Id>,
    /// With every member's aliases, and every member's key as one.
    pub known: Known,
}

impl Group {
    /// Of one project, which is not yet on either side.
    fn of(mut known: Known) -> Self {
        known.aliases.push((Default::default(), Alias::Key { value: known.key.clone() }));
        Self { here: BTreeSet::new(), there: BTreeSet::new(), known }
    }

    /// Every key that it has or had.
    pub fn keys(&self) -> impl Iterator<Item = &Id> {
        self.known.each().filter_map(|alias| match alias {
            Alias::Key { value } => Some(value),
            _ => None,
        })
    }

    fn take(&mut self, other: Self) {
        self.here.extend(other.here);
        self.there.extend(other.there);
        self.known.aliases.extend(other.known.aliases);
    }

    fn is_surely(&self, other: &Self) -> bool {
        self.known
            .each()
            .any(|alias| matches!(alias, Alias::Key { .. } | Alias::Remote { .. }) && other.known.has(alias))
    }

    fn seems(&self, other: &Self) -> bool {
        self.known.is_same_repository(&other.known)
    }
}

/// Joins the groups that a chain of `are_one` leads between.
fn join(groups: Vec<Group>, are_one: impl Fn(&Group, &Group) -> bool) -> Vec<Group> {
    let mut joined: Vec<Group> = Vec::new();
    for mut group in groups {
        let same: Vec<_> = joined.extract_if(.., |other| are_one(&group, other)).collect();
        same.into_iter().for_each(|other| group.take(other));
        joined.push(group);
    }
    joined
}

pub fn groups(here: Vec<Known>, there: Vec<Known>) -> Vec<Group> {
    let there = there.into_iter().map(|known| Group { there: [known.key.clone()].into(), ..Group::of(known) });
    let here = here.into_iter().map(|known| Group { here: [known.key.clone()].into(), ..Group::of(known) });
    let singles = there.chain(here);
    let (mut named, unnamed): (Vec<_>, _) =
        join(singles.collect(), Group::is_surely).into_iter().partition(|group| group.known.has_remote());
    // Repositories made from one template share a root commit. One without a remote must not be a bridge between them.
    let mut alone = Vec::new();
    let mut joining: BTreeMap<usize, Vec<Group>> = BTreeMap::new();
    for group in join(unnamed, Group::seems) {
        match (0..named.len()).filter(|&at| named[at].seems(&group)).collect::<Vec<_>>()[..] {
            [only] => joining.entry(only).or_default().push(group),
            _ => alone.push(group),
        }
    }
    for (at, groups) in joining {
        groups.into_iter().for_each(|group| named[at].take(group));
    }
    named.extend(alone);
    named
}

#[cfg(test)]
mod tests {
    use super::*;

    /// "a remote:x root:r key:b" is the project a.
    fn known(words: &str) -> Known {
        let alias = |word: &str| match word.split_once(':')? {
            ("remote", value) => Some(Alias::Remote { value: value.into() }),
            ("root", value) => Some(Alias::RootCommit { value: value.into() }),
            (_, name) => Some(Alias::Key { value: Id::derived(&[name]) }),
        };
        let aliases = words.split(' ').filter_map(alias).map(|alias| (Default::default(), alias)).collect();
        Known { key: Id::derived(&[&words[..1]]), aliases }
    }

    #[track_caller]
    fn check(projects: &[&str], expected: &[&str]) {
        let keys = |names: &&str| names.chars().map(|name| Id::derived(&[&name.to_string()])).collect();
        let expected: BTreeSet<BTreeSet<Id>> = expected.iter().map(keys).collect();
        let mut projects: Vec<_> = projects.iter().map(|words| known(words)).collect();
        for _ in 0..projects.len() {
            projects.rotate_left(1);
            let found = groups(projects[..1].to_vec(), projects[1..].to_vec());
            assert_eq!(found.iter().map(|it| &it.here | &it.there).collect::<BTreeSet<_>>(), expected);
        }
    }

    #[test]
    fn one_repository_is_one_group_in_any_order() {
        check(&["a remote:x", "b remote:x root:r", "c root:r", "d root:s"], &["abc", "d"]);
        check(&["a remote:x", "b remote:y", "c remote:x remote:y"], &["abc"]);
        check(&["a key:z", "b key:z", "c key:a", "d"], &["abc", "d"]);
    }

    #[test]
    fn repositories_from_one_template_stay_apart() {
        check(&["a remote:x root:r", "b remote:y root:r", "c root:r"], &["a", "b", "c"]);
    }
}
