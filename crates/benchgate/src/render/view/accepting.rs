//! What to add to each rules file so that a comparison's failures are accepted.

use std::collections::BTreeMap;

use super::report::Run;
use crate::model::results::Verdict;
use crate::render::words::policy;

pub struct Acceptance {
    rules_file: Option<String>,
    /// An entry for the slowdowns, and one for the removals.
    pub lines: Vec<String>,
}

impl Acceptance {
    /// `quote` keeps the file's path text in the format at hand.
    pub fn introduction(&self, quote: fn(&str) -> String) -> String {
        policy::how_to_accept(self.rules_file.as_deref().map(quote))
    }
}

/// An entry counts only if the base lacks it, so there is none where both sides are built from one tree.
pub fn is_possible(run: &Run) -> bool {
    run.results.builds.first().is_some_and(|base| base.is_revision)
}

pub fn all(runs: &[Run]) -> Vec<Acceptance> {
    let mut by_file = BTreeMap::<_, (Vec<_>, Vec<_>)>::new();
    for results in runs.iter().filter(|run| is_possible(run)).map(|run| &run.results) {
        for row in results.comparisons.iter().filter(|row| row.verdict == Verdict::Fail) {
            by_file.entry(&row.rules_file).or_default().0.push(row);
        }
        for row in results.unmatched.iter().filter(|row| row.verdict == Some(Verdict::Fail)) {
            by_file.entry(&row.rules_file).or_default().1.push(row.name.as_str());
        }
    }
    let mut all = Vec::new();
    for (file, (slower, removed)) in by_file {
        let entries = [
            (!slower.is_empty()).then(|| policy::accepting(&slower)),
            (!removed.is_empty()).then(|| policy::accepting_removal(removed)),
        ];
        let lines = Vec::from_iter(entries.into_iter().flatten()).join(&String::new());
        all.push(Acceptance { rules_file: file.clone(), lines });
    }
    all
}
