//! A function's machine code, as saved.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// One function's listing, free of addresses.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Code {
    /// Its demangled path.
    pub function: String,
    /// Other functions that were folded into the same address.
    pub same_code_as: Vec<String>,
    /// Labels and instructions, without padding.
    pub lines: Vec<String>,
    /// What they do.
    pub summary: CodeSummary,
    /// The functions that do part of its work. They are for comparing, and are not saved.
    #[serde(skip)]
    pub helpers: Vec<Helper>,
}

/// A function that another calls, directly or not, on its way to a normal return.
#[derive(Clone, Debug, PartialEq)]
pub struct Helper {
    /// Its path.
    pub function: String,
    /// Labels and instructions, without padding.
    pub lines: Arc<[String]>,
}

/// What a function's instructions do. Each counts once, however often it runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CodeSummary {
    /// Instructions, excluding padding.
    pub instructions: usize,
    /// How many stores there are of each width in bytes, excluding the stack's.
    pub stores: BTreeMap<u32, usize>,
    /// Likewise loads, excluding the stack's and those of constants.
    pub loads: BTreeMap<u32, usize>,
    /// Stores to the stack.
    pub stack_stores: usize,
    /// Loads from the stack.
    pub stack_loads: usize,
    /// Packed instructions: those that work on a whole vector.
    pub vector_instructions: usize,
    /// The functions that it calls or jumps to; first those on its way to a normal return.
    pub calls: Vec<String>,
    /// Whether it, or anything it calls, can allocate.
    pub allocates: Answer,
    /// Whether it, or anything it calls, can panic.
    pub panics: Answer,
    /// The size of its stack frame, if that is fixed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stack_bytes: Option<u64>,
}

impl CodeSummary {
    /// The functions that this calls, and `other` does not.
    pub fn calls_beyond(&self, other: &Self) -> Vec<String> {
        self.calls.iter().filter(|callee| !other.calls.contains(callee)).cloned().collect()
    }
}

/// Which way a memory access goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    /// From memory.
    Load,
    /// To memory.
    Store,
}

/// What can be told from machine code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    /// No call leads there.
    No,
    /// A call through a pointer, or into a shared library, might.
    Unknown,
    /// A call does.
    Yes,
}

/// How a kernel differs between two builds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CodeChange {
    /// Whether any instruction differs, in it or in a function that does part of its work.
    pub changed: bool,
    /// What differs in the summary, in words.
    pub how: String,
    /// A unified diff, from the base to the new build.
    pub diff: Vec<String>,
    /// The functions that it calls in both builds, directly or not, and that differ.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changed_callees: Vec<String>,
}
