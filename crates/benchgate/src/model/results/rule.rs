//! What a rule demands, and what was found.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Answer, Direction, Estimate, Note, Verdict};

/// The evidence that a rule is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RuleKind {
    /// Paired timings.
    Time,
    /// Callgrind's counts.
    Count,
    /// Machine code.
    Code,
}

/// One rule, applied to one benchmark or function.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RuleResult {
    /// The kind of rule.
    pub kind: RuleKind,
    /// The benchmark or function; the rule's pattern if it is out of scope.
    pub name: String,
    /// The benchmark or function that it is compared with.
    pub versus: Option<String>,
    /// The rule's `bench` or `function`, as written.
    pub pattern: String,
    /// What became of it.
    pub verdict: Verdict,
    /// What was found, in words; or why nothing was.
    pub measured: String,
    /// What the rule demands, in words.
    pub limit: String,
    /// A time rule's ratio or, without `versus`, its nanoseconds.
    pub estimate: Option<Estimate>,
    /// That figure in each round.
    #[serde(default)]
    pub forks: Vec<f64>,
    /// The instructions that break a code rule.
    #[serde(default)]
    pub offending: Vec<String>,
    /// The rule's own reason.
    pub why: Option<String>,
    /// The rules file.
    pub file: String,
    /// The rule's first line in it.
    pub line: usize,
    /// Each limit of the rule and what was found, as data.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub checks: Vec<Check>,
    /// What the verdict alone does not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<Note>,
}

/// One limit of a rule, and the figure that it was applied to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    /// What is demanded.
    pub limit: Limit,
    /// What was found, if it could be measured.
    pub found: Option<Found>,
}

/// One demand of a rule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Limit {
    /// On the nanoseconds of an iteration.
    Time(Bounds),
    /// On the time over that of `versus`.
    Ratio(Bounds),
    /// On a count.
    Amount(Quantity, Bounds),
    /// On a count, minus that of `versus`.
    Extra(Quantity, Bounds),
    /// There are such accesses to data, and each one's width in bytes is within the bounds.
    Widths(Direction, Bounds),
    /// Whether there are packed operations.
    Vector(bool),
    /// Whether the function can allocate.
    Allocates(bool),
    /// Whether it can panic.
    Panics(bool),
    /// It calls this function directly.
    Calls(String),
    /// Neither it nor anything that it calls on its normal path calls this function.
    NeverCalls(String),
}

/// Something that a count rule or a code rule can count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Quantity {
    /// Instructions.
    Instructions,
    /// Memory reads.
    Loads,
    /// Memory writes.
    Stores,
    /// Calls that allocate or reallocate.
    Allocations,
    /// The size of the stack frame.
    StackBytes,
}

impl Quantity {
    /// Its part of a rule's key, as in `max_stack_bytes`.
    pub fn key(self) -> &'static str {
        match self {
            Self::Instructions => "instructions",
            Self::Loads => "loads",
            Self::Stores => "stores",
            Self::Allocations => "allocations",
            Self::StackBytes => "stack_bytes",
        }
    }
}

/// What a limit was applied to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Found {
    /// A time, a ratio or a count.
    Number(f64),
    /// How many accesses there are of each width in bytes.
    Widths(BTreeMap<u32, usize>),
    /// Whether something can happen.
    Answer(Answer),
    /// The functions that are called.
    Calls(Vec<String>),
}

/// Inclusive limits, of which at least one is set.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    /// The least value that is allowed.
    pub min: Option<f64>,
    /// The greatest.
    pub max: Option<f64>,
}

impl Bounds {
    /// Whether `value` is allowed.
    pub fn hold(&self, value: f64) -> bool {
        self.min.is_none_or(|min| min <= value) && self.max.is_none_or(|max| value <= max)
    }
}
