//! One build against another.

use serde::{Deserialize, Serialize};

use super::{Cause, CodeChange, Counter, Environment, Estimate, Note, Verdict};

/// One side of a comparison.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Side {
    /// The BUILD as the user wrote it, made unique.
    pub label: String,
    /// The compiler, flags and commit that it really had.
    pub environment: Environment,
    /// Whether it was built from a git revision, and not from the working tree.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_revision: bool,
}

/// One benchmark of a new build against the base.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// The benchmark.
    pub name: String,
    /// The new side's label.
    #[serde(default)]
    pub build: String,
    /// New over base.
    pub ratio: Option<Estimate>,
    /// The Divan counter whose value differs between the sides. The ratio is then that of the time
    /// for one of its items.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub per: Option<Counter>,
    /// The ratio against the threshold, and the costs against their limits.
    pub verdict: Verdict,
    /// The ratio of each round.
    #[serde(default)]
    pub fork_ratios: Vec<f64>,
    /// How the kernel's machine code differs, where the kernel is known.
    pub code: Option<CodeChange>,
    /// What the verdict alone does not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<Note>,
    /// The slowdown that this benchmark is allowed, if that is not the comparison's `threshold`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub threshold: Option<f64>,
    /// The policy's limits on instructions and memory.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub costs: Vec<CostCheck>,
    /// The reason of the `[[accept]]` entry that raised its limits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accepted: Option<String>,
    /// The functions whose time rose, the largest rise first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub causes: Vec<Cause>,
    /// Whether the machine code of any function that was sampled differs; `None` without samples.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sampled_code_changed: Option<bool>,
    /// Set where the benchmark's own sources differ between the sides.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub edited: Option<Edited>,
    /// For a failure, the file in which an `[[accept]]` entry would go.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rules_file: Option<String>,
    /// For a kernel that failed with another compiler or other flags, the command that names the pass.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub explain_with: Option<String>,
}

/// What became of timing an edited benchmark against the base's library.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Edited {
    /// It was timed. The row has the graver of the two verdicts.
    Checked {
        /// The label under which its time with the base's library is saved.
        build: String,
        /// With the new library, over with the base's.
        ratio: Option<Estimate>,
        /// That ratio against the threshold.
        verdict: Verdict,
    },
    /// It could not be.
    Unchecked {
        /// The reason.
        why: String,
    },
}

impl Edited {
    /// With the new library, over with the base's.
    pub fn ratio(&self) -> Option<Estimate> {
        match self {
            Self::Checked { ratio, .. } => *ratio,
            Self::Unchecked { .. } => None,
        }
    }
}

impl Comparison {
    /// Those that its verdict rests on: against the base, and against the base's library alone.
    pub fn ratios(&self) -> impl Iterator<Item = Estimate> {
        self.ratio.into_iter().chain(self.edited.as_ref().and_then(Edited::ratio))
    }
}

/// Something besides time that a policy can limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cost {
    /// Instructions executed.
    Instructions,
    /// Calls that allocate or reallocate.
    Allocations,
    /// The bytes that those calls add.
    AllocatedBytes,
}

impl Cost {
    /// Every kind.
    pub const ALL: [Self; 3] = [Self::Instructions, Self::Allocations, Self::AllocatedBytes];

    /// The key of its limit in `benchgate.toml`.
    pub fn key(self) -> &'static str {
        match self {
            Self::Instructions => "max_instructions_ratio",
            Self::Allocations => "max_allocations_ratio",
            Self::AllocatedBytes => "max_allocated_bytes_ratio",
        }
    }
}

/// One cost of an iteration on both sides, against its limit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CostCheck {
    /// What is limited.
    pub cost: Cost,
    /// The limit on new over base; `None` if an `[[accept]]` entry lifts it.
    pub max_ratio: Option<f64>,
    /// The base's cost, if it could be measured.
    pub base: Option<f64>,
    /// The new side's.
    pub new: Option<f64>,
    /// What became of it.
    pub verdict: Verdict,
}

/// A benchmark that a new build and the base do not share.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unmatched {
    /// The benchmark.
    pub name: String,
    /// The new side's label.
    pub build: String,
    /// Which of the two lacks it.
    pub change: Presence,
    /// `Fail` for a removal that was not allowed, `Accepted` for one that was accepted, and `Error`
    /// for an added benchmark that crashed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// The reason of the `[[accept]]` entry for its removal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accepted: Option<String>,
    /// For a failure, the file in which such an entry would go.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rules_file: Option<String>,
    /// Why an added benchmark could not be timed against the base's library.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unchecked: Option<String>,
}

/// Which side of a comparison has a benchmark.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Presence {
    /// Only the new build.
    Added,
    /// Only the base.
    Removed,
}

/// One way in which a new side's policy allows more than the base's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Loosening {
    /// The new side's label.
    pub build: String,
    /// What is allowed now.
    pub change: Relaxed,
    /// The benchmarks that it applies to.
    pub benchmarks: Vec<String>,
}

/// A limit that was raised or dropped.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Relaxed {
    /// The slowdown that is allowed.
    Threshold {
        /// The base's.
        base: f64,
        /// The new side's.
        new: f64,
    },
    /// The limit on a cost.
    Cost {
        /// Which.
        cost: Cost,
        /// The base's limit.
        base: f64,
        /// The new side's, if it has one.
        new: Option<f64>,
    },
    /// The benchmarks are now only reported.
    Gate,
}
