//! Timing and counting, behind an interface that tests can fake. `docs/method.md` gives the reasons.

pub mod counts;
mod heat;
mod layouts;
mod machine;
mod plan;
mod planner;
mod reading;
mod sampler;
mod schedule;
mod sizes;
mod survey;

use std::time::Duration;

pub use machine::Machine;
pub use plan::Plan;

use crate::divan::Bench;
use crate::divan::hook::Stacks;
use crate::model::results::Note;
use counts::Counted;

/// How long measuring may take.
#[derive(Clone, Copy)]
pub struct Limits {
    /// For all of the timing; `None` leaves it to the workflow.
    pub budget: Option<Duration>,
    /// For one process.
    pub timeout: Duration,
}

impl Limits {
    pub const DEFAULT: Self = Self { budget: None, timeout: Duration::from_secs(60) };
}

/// One round of one heat.
#[derive(Clone, Copy, Debug)]
pub struct Round {
    /// From 0.
    pub index: u32,
    /// The least difference that matters: 0.05 is 5%. A smaller one makes the round longer.
    pub tolerance: f64,
}

/// What one benchmark took in one round.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    /// An iteration, on average.
    pub mean_ns: f64,
    /// An iteration of the median sample.
    pub median_ns: f64,
    /// Whether it has threads, and they did not run at the same time.
    pub threads_apart: bool,
}

/// Whatever runs the benchmarks. Where one cannot be measured, a [`Note`] says why.
pub trait Meter {
    /// Finds out how to run a benchmark, once for each of its thread counts.
    fn plan(&mut self, bench: &Bench) -> Vec<(Bench, Result<Plan, Note>)>;

    /// Makes the plans of one benchmark's builds alike, where their times are.
    fn match_up(&mut self, builds: Vec<Plan>) -> Vec<Result<Plan, Note>>;

    /// Times the benchmarks of one *heat* side by side, each in a process of its own, and in the
    /// code layout of this round. It may change their plans.
    fn time(&mut self, heat: &mut [Plan], round: Round) -> Vec<Result<Reading, Note>>;

    /// Counts the iterations that would be timed.
    fn count(&mut self, plans: &[Plan]) -> Vec<Result<Counted, Note>>;

    /// Samples each one's call stacks while it is timed, in a run that gives no reading. It takes
    /// enough samples to show a difference of `tolerance` between them, if a short run can.
    fn sample(&mut self, plans: &[Plan], tolerance: f64) -> Vec<anyhow::Result<Stacks>>;

    /// The time spent so far.
    fn elapsed(&self) -> Duration;

    /// The CPU that single-threaded benchmarks are pinned to.
    fn pinned_cpu(&self) -> Option<usize>;
}
