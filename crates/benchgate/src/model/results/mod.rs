//! What was measured and judged, as plain data. Serialised, this is the saved format.

mod code;
mod comparison;
mod counts;
mod environment;
pub(crate) mod file;
pub(crate) mod merge;
mod parts;
mod profile;
mod rule;
mod verdict;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use code::{Answer, Code, CodeChange, CodeSummary, Direction, Helper};
pub use comparison::{
    Comparison, Cost, CostCheck, Edited, Loosening, Presence, Relaxed, Side, Unmatched,
};
pub use counts::{Counter, Counts, Memory, Metric};
pub use environment::Environment;
pub use parts::{Part, Partition};
pub use profile::{Cause, Share, Stack};
pub use rule::{Bounds, Check, Found, Limit, Quantity, RuleKind, RuleResult};
pub use verdict::{Note, Verdict};

/// The version of the saved format that this release writes.
pub const FORMAT: u32 = 1;

/// The outcome of one `run`, `check` or `compare`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Results {
    /// The version of the format.
    pub format: u32,
    /// Where it was measured. For a comparison, the first new build.
    pub environment: Environment,
    /// The sides of a comparison, the base first.
    #[serde(default)]
    pub builds: Vec<Side>,
    /// The slowdown that a comparison allows: 0.05 is 5%.
    pub threshold: Option<f64>,
    /// Every benchmark measured; in a comparison, once for each side.
    #[serde(default)]
    pub benchmarks: Vec<Benchmark>,
    /// Each benchmark of each new build against the base, the worst first.
    #[serde(default)]
    pub comparisons: Vec<Comparison>,
    /// Benchmarks that only one side of a comparison has.
    #[serde(default)]
    pub unmatched: Vec<Unmatched>,
    /// Each rule, once for each benchmark or function that it covers.
    #[serde(default)]
    pub rules: Vec<RuleResult>,
    /// Whether the time ran out before everything was decided.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub out_of_budget: bool,
    /// Where a new side's `[[compare]]` policy allows more than the base's does.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub loosened: Vec<Loosening>,
    /// Set if this is only one part of the command, by `--partition`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<Part>,
}

impl Results {
    /// Results that hold nothing yet.
    pub fn new(environment: Environment) -> Self {
        Self {
            format: FORMAT,
            environment,
            builds: Vec::new(),
            threshold: None,
            benchmarks: Vec::new(),
            comparisons: Vec::new(),
            unmatched: Vec::new(),
            rules: Vec::new(),
            out_of_budget: false,
            loosened: Vec::new(),
            part: None,
        }
    }

    /// Whether these are the results of `compare`.
    pub fn is_comparison(&self) -> bool {
        !self.builds.is_empty() || !self.comparisons.is_empty()
    }

    /// The verdict on each rule or comparison or, in a `run`, on each measurement.
    pub fn verdicts(&self) -> Vec<Verdict> {
        if self.rules.is_empty() && !self.is_comparison() {
            return self.benchmarks.iter().map(Benchmark::verdict).collect();
        }
        let rules = self.rules.iter().map(|rule| rule.verdict);
        let comparisons = self.comparisons.iter().map(|row| row.verdict);
        let unmatched = self.unmatched.iter().filter_map(|row| row.verdict);
        rules.chain(comparisons).chain(unmatched).collect()
    }

    /// The gravest of [`Self::verdicts`] that was judged; `NotRun` if none was. A part with
    /// nothing to judge passes, since the other parts may have something.
    pub fn verdict(&self) -> Verdict {
        let judged = self.verdicts().into_iter().filter(|verdict| verdict.is_judged());
        judged.min().unwrap_or(if self.part.is_some() { Verdict::Pass } else { Verdict::NotRun })
    }
}

/// A median and its interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The median over rounds.
    pub median: f64,
    /// The lower end, if there were enough rounds for an interval.
    pub low: Option<f64>,
    /// The upper end, likewise.
    pub high: Option<f64>,
}

impl Estimate {
    /// Both ends of the interval.
    pub fn interval(&self) -> Option<(f64, f64)> {
        self.low.zip(self.high)
    }
}

/// What was measured of one benchmark.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Benchmark {
    /// Divan's full name for it.
    pub name: String,
    /// The side's label, in a comparison.
    pub build: Option<String>,
    /// The time of one iteration.
    pub time_ns: Option<Estimate>,
    /// The mean time of an iteration in each round.
    #[serde(default)]
    pub forks_ns: Vec<f64>,
    /// How it was run.
    pub sampling: Option<Sampling>,
    /// The benchmarks that it is ranked among.
    pub group: Option<String>,
    /// Its time over that of its group's fastest, paired by round.
    pub versus_fastest: Option<Estimate>,
    /// What one iteration executes.
    pub counts: Option<Counts>,
    /// Its kernel's machine code, where the kernel is known.
    pub code: Option<Code>,
    /// The time of one iteration in the median sample, which leaves out rare costs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub median_sample_ns: Option<f64>,
    /// Why it has no time, or what its time does not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<Note>,
    /// What an iteration processes, by the benchmark's own Divan counters.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub counters: BTreeMap<Counter, f64>,
    /// What an iteration allocates, where the benchmark uses Divan's `AllocProfiler`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub memory: Option<Memory>,
    /// Each function's share of the time, excluding its callees', the largest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub profile: Vec<Share>,
    /// The same samples by call stack, the largest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stacks: Vec<Stack>,
}

impl Benchmark {
    /// `Pass` if it was timed well enough for an interval.
    pub fn verdict(&self) -> Verdict {
        let has_interval = self.time_ns.is_some_and(|time| time.interval().is_some());
        match &self.note {
            Some(note @ (Note::Crashed { .. } | Note::Skipped)) => note.verdict(),
            _ if has_interval => Verdict::Pass,
            _ => Verdict::Undecided,
        }
    }

    /// Its throughput, if it has this counter and a time.
    pub fn per_second(&self, counter: Counter) -> Option<f64> {
        Some(self.counters.get(&counter)? * 1e9 / self.time_ns?.median)
            .filter(|rate| rate.is_finite())
    }

    /// What one iteration costs, if that was measured.
    pub fn cost(&self, cost: Cost) -> Option<f64> {
        let counted_allocations = self.counts.and_then(|counts| counts.allocations);
        match cost {
            Cost::Instructions => self.counts.map(|counts| counts.instructions),
            Cost::Allocations => {
                counted_allocations.or(self.memory.map(|memory| memory.allocations))
            }
            Cost::AllocatedBytes => {
                let none = counted_allocations.filter(|&allocations| allocations == 0.0);
                self.memory.map(|memory| memory.allocated_bytes).or(none)
            }
        }
    }
}

/// How one benchmark is run in each round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Sampling {
    /// Iterations in a sample.
    pub size: u32,
    /// Samples that count in each process.
    pub count: u32,
    /// The threads that Divan runs it on.
    pub threads: u32,
    /// Whether the process is held to one CPU.
    pub pinned: bool,
    /// Samples that are run first and left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub warm_up: Option<u32>,
    /// Where the times come from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub method: Option<Method>,
    /// Whether each round had a code layout of its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub relinked: Option<bool>,
}

/// How the processes of a round are run and read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// They take short turns, and the hook records each sample.
    Turns,
    /// They run one after another, and the hook records each sample.
    Alone,
    /// They run one after another without the hook, and Divan's table is read.
    Table,
}
