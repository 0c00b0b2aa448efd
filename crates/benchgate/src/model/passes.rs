//! What LLVM's passes did to one function.

use std::collections::{BTreeMap, BTreeSet};

use super::Pair;

/// What a function does at one point of its compilation. Each instruction counts once.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Operations {
    /// How many loads there are of each width in bytes, excluding the stack's and those of
    /// constants. A width that LLVM does not state is 0.
    pub loads: BTreeMap<u32, usize>,
    pub stores: BTreeMap<u32, usize>,
    pub vector_operations: usize,
    pub allocations: usize,
    pub calls: BTreeSet<String>,
}

/// A pass that changed the function's [`Operations`].
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub pass: String,
    pub after: Operations,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Passes {
    /// As rustc handed the function to LLVM.
    pub start: Operations,
    pub steps: Vec<Step>,
}

impl Passes {
    /// The function after its first `steps` steps.
    pub fn after(&self, steps: usize) -> &Operations {
        self.steps[..steps].last().map_or(&self.start, |step| &step.after)
    }

    pub fn end(&self) -> &Operations {
        self.after(self.steps.len())
    }
}

/// One function, compiled again by one build's compiler.
pub struct Recompiled<T> {
    pub function: String,
    /// The first line of `rustc -V`.
    pub compiler: String,
    pub target: String,
    /// Whether it exists only because the compiler was told to keep functions that it inlines.
    pub is_forced: bool,
    pub found: T,
}

pub struct Trace {
    pub passes: Passes,
    /// Why LLVM left a loop unvectorised, in its own words.
    pub remarks: Vec<String>,
}

/// Where two compilations of a function part, as the number of steps that each has taken by then.
#[derive(Debug, PartialEq)]
pub struct Parting {
    /// `None` if they differ from the start.
    pub first: Option<Pair<usize>>,
    /// The last point at which they agree, if that is later and they end differently.
    pub for_good: Option<Pair<usize>>,
}
