//! Verdicts, and the notes that go with them.

use serde::{Deserialize, Serialize};

/// What became of a rule, a comparison or a measurement. The order is the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// It could not be judged, for instance because the benchmark crashed.
    Error,
    /// It is beyond its limit.
    Fail,
    /// It was too close to its limit, or too little measured, to decide in the time allowed.
    Undecided,
    /// There was nothing to measure, or it was left out. The note says which.
    NotRun,
    /// It is beyond its usual limit, but an `[[accept]]` entry or `known_broken` allows that.
    Accepted,
    /// It was measured, and its policy says `gate = false`.
    ReportOnly,
    /// It is within its limit.
    Pass,
    /// A rule for another target or compiler.
    OutOfScope,
}

impl Verdict {
    /// Whether it counts towards the exit code.
    pub fn is_judged(self) -> bool {
        !matches!(self, Self::NotRun | Self::OutOfScope)
    }

    /// Whether it keeps the command from passing.
    pub fn needs_attention(self) -> bool {
        matches!(self, Self::Error | Self::Fail | Self::Undecided)
    }
}

/// What a verdict or a figure alone does not say.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Note {
    /// The benchmark's function returned without running anything.
    Skipped,
    /// It cannot be told from Divan's empty loop.
    TooFast,
    /// The `versus` of a rule is too fast to time, so no ratio to it means anything.
    VersusTooFast,
    /// The base was measurable and the new side is not.
    OptimisedAway,
    /// Its threads did not run at the same time.
    ThreadsApart,
    /// The median sample is slower than the threshold allows, although the mean is not.
    MedianSlower {
        /// New over base.
        ratio: f64,
    },
    /// Its process failed.
    Crashed {
        /// How it ended, and the last of what it printed.
        message: String,
    },
    /// `--budget` was used up before it could be measured.
    OutOfBudget,
    /// The allocator is inlined, so its calls cannot be counted.
    AllocationsUnknown,
    /// A limit on instructions or memory could not be checked, as they were not measured.
    CostUnknown,
    /// The code leads somewhere that cannot be followed, such as a call through a pointer.
    CodeUnknown,
    /// A count differs from one process to the next, and only some break the limit.
    CountsVary,
    /// The rule is broken, as its `known_broken` expects of this compiler.
    KnownBroken,
    /// The rule holds, although its `known_broken` expects otherwise.
    NowFixed,
    /// `--no-counts` was given.
    CountsLeftOut,
    /// Valgrind is not installed, or cannot run this build.
    NeedsValgrind,
    /// `--bench` leaves out the rule's target.
    TargetNotSelected,
    /// The rule is for another platform.
    OtherTarget {
        /// The rule's `target`.
        wanted: String,
    },
    /// The rule is for another compiler.
    OtherCompiler {
        /// The rule's `rustc`.
        wanted: String,
        /// The compiler's version.
        found: String,
    },
}

impl Note {
    /// The verdict on something that this note kept from being measured.
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Crashed { .. }
            | Self::VersusTooFast
            | Self::AllocationsUnknown
            | Self::CostUnknown
            | Self::CodeUnknown => Verdict::Error,
            Self::OutOfBudget | Self::ThreadsApart | Self::CountsVary => Verdict::Undecided,
            Self::Skipped | Self::TooFast | Self::CountsLeftOut | Self::NeedsValgrind => {
                Verdict::NotRun
            }
            Self::KnownBroken => Verdict::Accepted,
            Self::OptimisedAway | Self::MedianSlower { .. } | Self::NowFixed => Verdict::Pass,
            Self::TargetNotSelected | Self::OtherTarget { .. } | Self::OtherCompiler { .. } => {
                Verdict::OutOfScope
            }
        }
    }
}
