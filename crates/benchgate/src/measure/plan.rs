//! How one benchmark is run in each round.

use std::time::Duration;

use crate::divan::hook::{self, Logging, Spans};
use crate::divan::{Bench, Extras};
use crate::model::results::{Method, Sampling};

/// Here a *sample* is one that all of a benchmark's threads take together.
#[derive(Clone)]
pub struct Plan {
    pub bench: Bench,
    /// From the longest run that printed them.
    pub extras: Extras,
    pub(super) method: Method,
    /// `None` without the hook.
    pub(super) spans: Option<Spans>,
    pub(super) threads: u32,
    /// Whether it runs on one thread and starts nothing else.
    pub(super) is_single: bool,
    pub(super) is_pinned: bool,
    pub(super) is_relinked: bool,
    /// Iterations in a sample.
    pub(super) size: u32,
    /// Whether the size is ours to choose, and not the author's.
    pub(super) is_tuned: bool,
    pub(super) pace: Pace,
}

/// What the author's own run showed, at the plan's size.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pace {
    /// The samples of that run.
    pub samples: u32,
    /// Samples to run before any counts.
    pub warm_up: u32,
    /// Samples that a round must cover to hold whatever that run showed.
    pub window: u32,
    /// An iteration of the median warm sample.
    pub iteration_ns: f64,
    /// From the start of one sample to the next, inputs and drops included.
    pub period_ns: f64,
    /// The process, apart from its samples.
    pub set_up: Duration,
    /// Whether we must not ask for another number of samples.
    pub is_fixed: bool,
}

impl Plan {
    /// A plan that is never run.
    #[cfg(test)]
    pub fn fake(bench: &Bench, iteration_ns: f64) -> Self {
        Self {
            bench: bench.clone(),
            extras: Extras::default(),
            method: Method::Turns,
            spans: None,
            threads: 1,
            is_single: true,
            is_pinned: false,
            is_relinked: true,
            size: 1,
            is_tuned: true,
            pace: Pace { iteration_ns, period_ns: iteration_ns, ..Pace::default() },
        }
    }

    /// A first, rough time of one iteration.
    pub fn rough_ns(&self) -> f64 {
        self.pace.iteration_ns
    }

    /// How many processes a heat that it is in may have. One with long samples or a long set-up
    /// probably holds much memory, and would push the others' data out of the caches.
    pub fn largest_heat(&self) -> usize {
        let is_light =
            self.pace.period_ns < 200_000.0 && self.pace.set_up < Duration::from_millis(20);
        if is_light && self.is_single && self.method == Method::Turns {
            hook::MOST_IN_A_RING
        } else {
            2
        }
    }

    pub fn sampling(&self) -> Sampling {
        Sampling {
            size: self.size,
            count: self.pace.window * self.threads,
            threads: self.threads,
            pinned: self.is_pinned,
            warm_up: Some(self.pace.warm_up * self.threads),
            method: Some(self.method),
            relinked: Some(self.is_relinked),
        }
    }

    pub(super) fn logging(&self) -> Option<Logging> {
        let (threads, is_single) = (self.threads, self.is_single);
        Some(Logging {
            spans: self.spans?,
            threads,
            is_single,
            pauses: Vec::new(),
            cut_off: None,
            profiling: None,
        })
    }
}
