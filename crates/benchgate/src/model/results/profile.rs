//! Where the time goes, by sampling.

use serde::{Deserialize, Serialize};

/// One function's part of a benchmark's time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Share {
    /// Its path. With debug information, this can be a function that was inlined.
    pub function: String,
    /// From 0 to 1.
    pub share: f64,
    /// Its hottest line, as `file:line`, where there is debug information.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
}

/// One call stack's part of a benchmark's time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stack {
    /// The outermost function first.
    pub functions: Vec<String>,
    /// From 0 to 1.
    pub share: f64,
}

/// A function that takes longer in the new build. Its time includes that of the standard and
/// shared libraries' functions that it calls.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Cause {
    /// Its path.
    pub function: String,
    /// Its time in one iteration of the base.
    pub base_ns: f64,
    /// Likewise in the new build.
    pub new_ns: f64,
    /// Whether its machine code differs, or only one side has it.
    pub code_changed: bool,
    /// Whether the base's executable has no such function, if only because nothing called it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_new: bool,
    /// Whether sampling alone could give a difference this large.
    pub within_noise: bool,
    /// For a function that is new, or whose code is the same: its nearest caller that both sides
    /// have, and whose code changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changed_caller: Option<String>,
    /// Its caller, if the base has it inlined there. The times are then those of the two together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub was_inlined_into: Option<String>,
    /// The functions that only the new build has inlined into it. The base's time includes theirs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub now_inlines: Vec<String>,
    /// The library function that most of the rise lies in, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mostly_in: Option<String>,
    /// The functions that only its new code calls.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub calls_added: Vec<String>,
    /// The functions that only its old code calls.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub calls_removed: Vec<String>,
    /// The exact change in the instructions that it executes itself in one iteration, if counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extra_instructions: Option<f64>,
    /// Its hottest line, as `file:line`, where there is debug information.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
}
