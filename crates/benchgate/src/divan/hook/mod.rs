//! Runs benchmarks with the hook loaded. The hook's own code is in `library/`.

#[cfg(has_hook)]
mod protocol;
#[cfg(has_hook)]
mod run;
#[cfg(has_hook)]
mod shared;
mod spans;
mod stacks;
mod statics;
mod task;

#[cfg(has_hook)]
pub use run::in_turns;
pub use spans::Spans;
pub use stacks::{Location, Stacks};
pub use statics::{Statics, statics};
pub use task::{Calibration, Clocks, Logging, Pauses, Sample, Task, Trace};

/// The most processes that can take turns.
pub const MOST_IN_TURNS: usize = 8;

#[cfg(not(has_hook))]
pub fn in_turns(_: &[super::Request]) -> anyhow::Result<Vec<anyhow::Result<super::Outcome>>> {
    anyhow::bail!("there is no hook for this platform")
}
