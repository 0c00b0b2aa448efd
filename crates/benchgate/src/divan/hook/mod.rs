//! Runs benchmarks with the hook loaded. The hook's own code is in `library/`.

#[cfg(has_hook)]
mod board;
mod foothold;
#[cfg(has_hook)]
mod protocol;
#[cfg(has_hook)]
mod run;
mod spans;
mod stacks;

use std::time::Duration;

use anyhow::{Result, ensure};

pub use foothold::{Foothold, foothold};
#[cfg(has_hook)]
pub use run::run_together;
pub use spans::Spans;
pub use stacks::{Location, Stacks};

use super::{Outcome, Request, Row};

/// The most processes that can take turns.
pub const MOST_IN_A_RING: usize = 8;
/// The most turns that each can take.
pub const MOST_TURNS: u32 = 255;

/// What the hook is to do in one process.
#[derive(Clone)]
#[cfg_attr(not(has_hook), allow(dead_code))]
pub enum Task {
    /// Only save Divan from calibrating again.
    Idle,
    /// Note where the clock is read, for [`Spans::find`].
    FindReads,
    /// Make Divan double the size once, if it tunes the size at all.
    TestTuning(Spans),
    Log(Logging),
}

#[derive(Clone)]
#[cfg_attr(not(has_hook), allow(dead_code))]
pub struct Logging {
    pub spans: Spans,
    pub threads: u32,
    /// Whether the benchmark runs on one thread and starts nothing else.
    pub is_single: bool,
    /// The sample counts at which the warm-up and each turn end; none to run straight through.
    pub pauses: Vec<u32>,
    /// End the process once its samples have gone on for this long.
    pub cut_off: Option<Duration>,
    /// Only for a process that runs alone.
    pub profiling: Option<Profiling>,
}

/// How to sample call stacks.
#[derive(Clone, Copy)]
#[cfg_attr(not(has_hook), allow(dead_code))]
pub struct Profiling {
    /// How many of Divan's samples pass first.
    pub warm_up: u32,
    pub interval: Duration,
}

/// How the processes of a ring take turns.
#[derive(Clone, Copy, Default)]
#[cfg_attr(not(has_hook), allow(dead_code))]
pub struct Ring {
    pub cpu: Option<usize>,
    /// How long one waits for its turn before all run on freely.
    pub patience: Duration,
}

/// What a process left, and what the hook saw in it.
pub struct Hooked {
    pub outcome: Outcome,
    pub reads: Vec<spans::Read>,
    /// With threads, one for each sample that they took together. Only the first few million.
    pub samples: Vec<Sample>,
    pub sample_count: u32,
    pub stacks: Stacks,
    /// From the start of the first sample to the end of the last.
    pub elapsed: Duration,
    pub was_cut_off: bool,
    /// Whether the ring fell apart, so that its processes did not take turns to the end.
    pub ring_broke: bool,
}

#[derive(Clone, Copy)]
pub struct Sample {
    /// As Divan saw it, summed over the threads.
    pub ns: f64,
    /// The part of it that another process had the CPU.
    pub lost_ns: f64,
    /// Whether its threads failed to run at the same time.
    pub apart: bool,
}

/// Divan's calibration, as a process left it in memory.
#[cfg_attr(not(has_hook), allow(dead_code))]
pub struct Calibration {
    /// In the order of [`Foothold`]'s.
    statics: Vec<Vec<u8>>,
    pub costs: Costs,
}

/// What timing itself costs.
#[derive(Clone, Copy)]
pub struct Costs {
    /// The least time between two reads of the clock.
    pub precision_ns: f64,
    /// One pass of an empty loop.
    pub loop_ns: f64,
}

pub fn run(request: Request, task: Task) -> Result<Hooked> {
    run_together(vec![(request, task)], Ring::default())?.remove(0)
}

#[cfg(not(has_hook))]
pub fn run_together(_: Vec<(Request, Task)>, _: Ring) -> Result<Vec<Result<Hooked>>> {
    anyhow::bail!("there is no hook for this platform")
}

impl Hooked {
    /// Fails unless the hook saw the samples that Divan's `row` reports.
    pub fn ensure_agrees_with(&self, row: &Row, threads: u32) -> Result<()> {
        /// Divan takes off its loop, and what its allocation profiler costs.
        const MOST_OVERHEAD_NS: f64 = 5.0;
        ensure!(
            row.samples == self.sample_count * threads,
            "the hook missed some of Divan's samples"
        );
        if self.samples.len() == self.sample_count as usize {
            let total_ns: f64 = self.samples.iter().map(|sample| sample.ns).sum();
            let mean_ns = total_ns / f64::from(row.samples) / f64::from(row.size);
            ensure!(
                (mean_ns / 2.0 - MOST_OVERHEAD_NS..=mean_ns * 1.001 + 0.001).contains(&row.mean_ns),
                "the hook's times are not Divan's"
            );
        }
        Ok(())
    }
}
