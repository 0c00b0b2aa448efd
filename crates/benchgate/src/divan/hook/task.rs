//! What the hook is asked to do in one process, and what it reports.
#![cfg_attr(not(has_hook), allow(dead_code))]

use std::time::Duration;

use super::spans::Spans;
use super::stacks::Stacks;

#[derive(Clone, Copy, Debug)]
pub enum Task {
    /// Only save Divan from calibrating again.
    Idle,
    /// Find the reads of the clock that bound a sample. The process must take only one.
    FindSpans,
    /// Make the first sample look short, so that a slow first call does not end Divan's tuning.
    SkipFirstCall(Spans),
    Log(Logging),
}

#[derive(Clone, Copy, Debug)]
pub struct Logging {
    pub spans: Spans,
    pub threads: u32,
    /// Whether a sample may be put off until the kernel's timer tick has gone by.
    pub avoids_ticks: bool,
    pub pauses: Option<Pauses>,
    /// The mean time between two call stacks, if they are wanted. Only for a process that runs alone.
    pub stack_interval: Option<Duration>,
}

impl Logging {
    /// Only logs.
    pub fn new(spans: Spans, threads: u32) -> Self {
        Self { spans, threads, avoids_ticks: false, pauses: None, stack_interval: None }
    }
}

/// A process passes the turn on after `first` samples, after `every` more, and after `last`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pauses {
    pub first: u32,
    pub every: u32,
    pub last: u32,
}

/// What the hook saw in one process.
#[derive(Default)]
pub struct Trace {
    /// From [`Task::FindSpans`].
    pub spans: Option<Spans>,
    /// Likewise.
    pub clocks: Option<Clocks>,
    /// With threads, one for each sample that they took together. Those of Divan's tuning come first.
    pub samples: Vec<Sample>,
    pub stacks: Stacks,
    /// From the start of the first sample to the end of the last.
    pub elapsed: Duration,
    /// Whether the benchmark itself read a clock or waited.
    pub depends_on_time: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    /// As Divan saw it, summed over the threads.
    pub ns: f64,
    /// The part of it in which the thread was ready to run, but did not.
    pub lost_ns: f64,
    /// Whether its threads failed to run at the same time.
    pub apart: bool,
}

/// Divan's calibration, as a process left it in memory.
pub struct Calibration {
    /// In the order of [`super::Statics`].
    pub(super) statics: Vec<Vec<u8>>,
    pub(super) clocks: Clocks,
}

#[derive(Clone, Copy, Debug)]
pub struct Clocks {
    /// One pass of an empty loop, which Divan takes off each iteration.
    pub loop_ns: f64,
    /// Whether [`Sample::lost_ns`] means anything.
    pub can_tell_lost_time: bool,
}
