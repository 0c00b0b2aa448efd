//! Timing, counting and sampling. `docs/method.md` gives the reasons.
//!
//! A *survey* is what one run of a benchmark showed, made as `cargo bench` would make it. The
//! benchmarks that are set against each other form a [`Batch`], in which all builds of a benchmark
//! have one *plan*. Each round then *replays* the author's run a few times, in a fresh process each.

mod batch;
pub mod counts;
mod engine;
#[cfg(test)]
pub mod fake;
mod layouts;
mod machine;
mod plan;
mod prefix;
mod reading;
mod round;
mod runner;
mod sampler;
mod schedule;
mod survey;
#[cfg(test)]
mod tests;

pub use batch::{Batch, SubjectId};
pub use engine::{Engine, Limits};
pub use machine::Machine;
pub use plan::Replay;
pub use reading::Reading;
pub use round::Measured;
pub use runner::Runner;
