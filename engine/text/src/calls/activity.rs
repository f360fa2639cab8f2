//! Sorts commands into the kinds of work that the journal tells apart.
//!
//! Invariant: a command is `Looking` only if it is known to change nothing, because the journal drops those.

use serde::{Deserialize, Serialize};

use super::invocation::Invocation;
use super::programs::{family, listed, only_looks};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Activity {
    /// Reads, listings and status.
    Looking,
    Test,
    /// Compiling, type checking and linting.
    Build,
    Install,
    Commit,
    Change,
    Other,
}

impl Activity {
    /// Decides what a call that does several things is called.
    pub(super) fn weight(self) -> u8 {
        match self {
            Self::Looking => 0,
            Self::Other => 1,
            Self::Change => 2,
            Self::Install => 3,
            Self::Build => 4,
            Self::Test => 5,
            Self::Commit => 6,
        }
    }
}

const BY_PROGRAM: &[(Activity, &str)] = &[
    (Activity::Test, "pytest unittest tox nox jest vitest mocha rspec phpunit pest ctest bats cypress"),
    (
        Activity::Build,
        "tsc rustc gcc g++ cc clang javac cmake ninja webpack esbuild xcodebuild eslint mypy pyright flake8 pylint rubocop golangci-lint shellcheck",
    ),
];

/// Programs (empty for any that has subcommands), and their subcommands, targets or scripts. The first match wins.
const BY_TASK: &[(Activity, &str, &str)] = &[
    (Activity::Commit, "git jj hg svn", "commit"),
    (
        Activity::Looking,
        "git",
        "status log diff show blame grep ls-files ls-tree rev-parse rev-list describe shortlog reflog",
    ),
    (Activity::Change, "git", "apply restore revert reset merge rebase cherry-pick"),
    (Activity::Other, "git jj hg svn", "add"),
    (Activity::Test, "make", "check"),
    (Activity::Test, "", "test tests nextest e2e spec verify"),
    (Activity::Build, "", "build check compile clippy vet lint typecheck package assemble"),
    (Activity::Install, "", "install ci add sync restore"),
    (Activity::Install, "go composer", "get require"),
    (Activity::Looking, "", "list ls ps logs get describe show view info tree status version"),
];

pub(super) fn of(call: &Invocation) -> Activity {
    let program = family(&call.program);
    let only_lists =
        program == "git" && matches!(call.operands.as_slice(), [only] if listed("branch remote tag", only));
    if only_looks(program) || call.is_inquiry() || only_lists {
        return Activity::Looking;
    }
    if let Some((activity, _)) = BY_PROGRAM.iter().find(|row| listed(row.1, program)) {
        return *activity;
    }
    match task(call).and_then(|task| task.split([':', '-', '_']).next().map(|stem| (task, stem))) {
        Some((task, stem)) => {
            let applies = |programs: &str| programs.is_empty() || listed(programs, program);
            let row = BY_TASK.iter().find(|row| applies(row.1) && (listed(row.2, task) || listed(row.2, stem)));
            row.map_or(Activity::Other, |row| row.0)
        }
        None if program == "make" => Activity::Build,
        None if program == "yarn" => Activity::Install,
        None if program == "node" && call.has("--test") => Activity::Test,
        None => Activity::Other,
    }
}

pub(super) fn goal(call: &Invocation) -> String {
    let program = family(&call.program);
    task(call).map_or_else(|| program.to_owned(), |task| format!("{program} {task}"))
}

/// The subcommand, or the word after one that only groups others: `build` in `npm run build`.
fn task(call: &Invocation) -> Option<&str> {
    let first = call.known_subcommand()?;
    let groups = match first {
        "run" => listed("npm pnpm yarn bun turbo nx", &call.program),
        _ => listed("compose pip task", first),
    };
    match call.operands.get(1) {
        Some(second) if groups => Some(second),
        _ => Some(first),
    }
}
