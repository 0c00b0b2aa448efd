//! Checks, comparisons and machine code for any project's Divan benchmarks.
//!
//! The command line and the saved [`results`] are the stable interfaces. Each module below imports
//! only from those declared after it; `docs/architecture.md` says what each is for.

mod cli;

mod render;

mod workflow;

mod judge;

mod rules;

mod measure;

mod divan;

mod build;

mod code;

mod model;

mod sys;

pub use cli::{Exit, run};
pub use model::results;
