//! How much a command runs.
//!
//! Invariant: a run of some tests says nothing of the others.

use sayonce_text::calls::{Activity, Effects, listed};
use serde::{Deserialize, Serialize};

const NARROWING_FLAGS: &str = "-k -t -p -F -run --package --filter --grep --test --testNamePattern --testPathPattern \
    --tests --lib --deselect --ignore --skip --exclude";
const EVERYTHING: &str = ". ./ ./...";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Reach {
    pub goal: String,
    /// The files, names and filters that it is limited to.
    targets: Vec<String>,
    is_check: bool,
}

impl Reach {
    pub fn of(effects: &Effects) -> Option<Self> {
        let goal = effects.goal()?;
        let call = &effects.main_run()?.call;
        let is_check = matches!(effects.activity(), Activity::Test | Activity::Build);
        let is_target = |word: &&String| {
            *word != "run" && !listed(&goal, word) && !listed(EVERYTHING, word) && word.parse::<u32>().is_err()
        };
        let flags = call.flags.iter().filter(|flag| is_check && listed(NARROWING_FLAGS, &flag.name));
        let filters = flags.flat_map(|flag| [&flag.name].into_iter().chain(&flag.value));
        let targets = filters.chain(call.operands.iter().filter(is_target)).cloned().collect();
        Some(Self { goal, targets, is_check })
    }

    /// Whether its passing shows that `failed`, which printed `error`, would pass too.
    pub fn covers(&self, failed: &Self, error: &str) -> bool {
        let is_within = |a: &Self, b: &Self| a.targets.iter().all(|it| b.targets.contains(it));
        if self.goal != failed.goal {
            return false;
        }
        if !self.is_check {
            return is_within(self, failed) || is_within(failed, self);
        }
        let has_new_filter = self.targets.iter().any(|it| it.starts_with('-') && !failed.targets.contains(it));
        let includes =
            |target: &String| target.starts_with('-') || self.targets.iter().any(|it| target.starts_with(it));
        let includes_all = !failed.targets.is_empty() && failed.targets.iter().all(includes);
        let includes_error = self.targets.iter().any(|it| it.contains('.') && error.contains(it));
        self.targets.is_empty() || (!has_new_filter && (includes_all || includes_error))
    }
}
