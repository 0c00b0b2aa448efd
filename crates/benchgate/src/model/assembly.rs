//! What `asm` shows.

use super::Pair;
use super::passes::{Recompiled, Trace};
use super::results::{Code, CodeChange, CodeSummary, Share};

pub enum Assembly {
    /// A function that was named, or a benchmark's kernel.
    Function(Annotated),
    /// Where a benchmark spends its time.
    Hottest {
        bench: String,
        profile: Vec<Share>,
        functions: Vec<Annotated>,
    },
    /// The same functions in two builds.
    Differences {
        labels: Pair<String>,
        functions: Vec<Difference>,
    },
    /// Every function that differs, the largest change first, and how many do in other crates.
    Changes {
        labels: Pair<String>,
        functions: Vec<ChangedFunction>,
        others: usize,
    },
    Passes(OneOrTwo<Recompiled<Trace>>),
    /// The optimised IR, line by line.
    Ir(OneOrTwo<Recompiled<Vec<String>>>),
}

/// What one build gives, or what two give.
pub enum OneOrTwo<T> {
    One(T),
    Two { labels: Pair<String>, sides: Box<Pair<T>> },
}

pub struct Annotated {
    pub code: Code,
    pub lines: Vec<Line>,
}

/// One instruction.
#[derive(Default)]
pub struct Line {
    /// Set where a jump lands.
    pub label: Option<String>,
    pub text: String,
    /// How often it runs in one iteration, if that was counted.
    pub executions: Option<f64>,
    /// Its share of the benchmark's time, if that was sampled.
    pub time_share: Option<f64>,
    /// Its function, file and line, where there is debug information.
    pub source: Option<String>,
}

pub struct Difference {
    pub function: String,
    /// `None` for a side that does not have the function.
    pub code: Pair<Option<Code>>,
    pub change: CodeChange,
}

#[derive(PartialEq)]
pub struct ChangedFunction {
    pub function: String,
    /// The lines that were removed or added, in it or in its callee.
    pub lines: usize,
    pub how: How,
}

#[derive(PartialEq)]
pub enum How {
    /// `None` for a side that does not have the function.
    Own(Box<Pair<Option<CodeSummary>>>),
    /// Its own code is the same, but it leads to this function, whose code is not.
    Callee(String),
}
