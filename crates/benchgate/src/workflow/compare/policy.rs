//! What the `[[compare]]` and `[[accept]]` entries mean for one benchmark.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::{Context, Result};

use crate::divan::{self, Bench};
use crate::model::Pair;
use crate::model::pattern::Pattern;
use crate::model::results::{Cost, Relaxed};
use crate::rules::RulesFile;
use crate::rules::policy::Acceptance;

/// The rules files of the base and of one new side.
pub struct Policies(Pair<Vec<RulesFile>>);

/// The limits on one benchmark.
#[derive(Clone, Debug, PartialEq)]
pub struct Terms {
    pub threshold: f64,
    pub max_ratios: BTreeMap<Cost, f64>,
    pub gate: bool,
}

impl Policies {
    /// An `[[accept]]` entry that the base has too was meant for an earlier change, and is dropped.
    pub fn new(mut files: Pair<Vec<RulesFile>>) -> Self {
        let spent: Vec<_> = files.base.iter().flat_map(|file| &file.acceptances).collect();
        for file in &mut files.new {
            file.acceptances.retain(|entry| !spent.iter().any(|old| old.is_same_as(entry)));
        }
        Self(files)
    }

    pub fn limit_costs(&self) -> bool {
        self.0
            .new
            .iter()
            .flat_map(|file| &file.policies)
            .any(|policy| !policy.max_ratios.is_empty())
    }

    /// Fails on a pattern that matches nothing: a policy's in `current`, an acceptance's in `both`.
    /// The workspace's file may also have patterns for names that start like one of `elsewhere`,
    /// which were not built.
    pub fn ensure_patterns_match(
        &self,
        current: &[Bench],
        both: &[Bench],
        elsewhere: &[String],
    ) -> Result<()> {
        for file in &self.0.new {
            let policies = file.policies.iter().map(|entry| (&entry.bench, &entry.place, current));
            let acceptances =
                file.acceptances.iter().map(|entry| (&entry.bench, &entry.place, both));
            for (pattern, place, known) in policies.chain(acceptances) {
                let fixed = pattern.as_str().split(['*', '{']).next().unwrap_or_default();
                let may_match =
                    |start: &String| fixed.starts_with(start) || start.starts_with(fixed);
                if file.package.is_none() && elsewhere.iter().any(may_match) {
                    continue;
                }
                // Thread counts show only when a benchmark is run.
                let head = divan::split_threads(pattern.as_str())
                    .map_or(pattern.as_str(), |(head, _)| head);
                let own = known.iter().filter(|bench| covers(file, bench));
                let names =
                    own.flat_map(|bench| [(bench.name.as_str(), ()), (bench.path.as_str(), ())]);
                Pattern::new(head)?.select("benchmark", names).with_context(|| place.clone())?;
            }
        }
        Ok(())
    }

    pub fn terms(&self, bench: &Bench, default_threshold: f64) -> Pair<Terms> {
        self.0.as_ref().map(|files| terms(files, bench, default_threshold))
    }

    /// The entry that accepts this benchmark's slowdown, or with `removed` its removal.
    pub fn acceptance(&self, bench: &Bench, removed: bool) -> Option<&Acceptance> {
        let entries =
            self.0.new.iter().filter(|file| covers(file, bench)).flat_map(|file| &file.acceptances);
        let matching =
            entries.filter(|entry| entry.removed == removed && matches(&entry.bench, bench));
        matching.min_by_key(|entry| Reverse(entry.bench.as_str().len()))
    }
}

fn covers(file: &RulesFile, bench: &Bench) -> bool {
    file.package.as_ref().is_none_or(|package| package == bench.package())
}

fn matches(pattern: &Pattern, bench: &Bench) -> bool {
    let without_threads =
        divan::split_threads(&bench.name).map_or(bench.name.as_str(), |(head, _)| head);
    [&bench.name, without_threads, &bench.path].iter().any(|name| pattern.captures(name).is_some())
}

/// Each limit comes from the longest matching pattern that sets it, and `gate` from the longest of all.
fn terms(files: &[RulesFile], bench: &Bench, default_threshold: f64) -> Terms {
    let policies = files.iter().filter(|file| covers(file, bench)).flat_map(|file| &file.policies);
    let mut matching: Vec<_> = policies.filter(|policy| matches(&policy.bench, bench)).collect();
    matching.sort_by_key(|policy| policy.bench.as_str().len());
    let mut terms = Terms { threshold: default_threshold, max_ratios: BTreeMap::new(), gate: true };
    for policy in matching {
        terms.threshold = policy.threshold.unwrap_or(terms.threshold);
        terms.max_ratios.extend(&policy.max_ratios);
        terms.gate = policy.gate;
    }
    terms
}

impl Terms {
    pub fn raised_by(&self, acceptance: &Acceptance) -> Self {
        let general = acceptance.max_ratio.unwrap_or(0.0);
        let mut raised = self.clone();
        raised.threshold = self.threshold.max(general - 1.0);
        for (cost, limit) in &mut raised.max_ratios {
            *limit = limit.max(acceptance.max_ratios.get(cost).copied().unwrap_or(general));
        }
        raised
    }
}

/// What the new side's terms allow that the base's did not.
pub fn relaxations(Pair { base, new }: &Pair<Terms>) -> Vec<Relaxed> {
    if !base.gate {
        return Vec::new();
    }
    if !new.gate {
        return vec![Relaxed::Gate];
    }
    let mut changes = Vec::new();
    if new.threshold > base.threshold {
        changes.push(Relaxed::Threshold { base: base.threshold, new: new.threshold });
    }
    for (&cost, &base) in &base.max_ratios {
        let new = new.max_ratios.get(&cost).copied();
        if new.is_none_or(|new| new > base) {
            changes.push(Relaxed::Cost { cost, base, new });
        }
    }
    changes
}
