//! Samples a benchmark's call stacks, in a run of its own.

use std::time::Duration;

use anyhow::{Context, Result};

use super::Plan;
use crate::divan::hook::{self, Logging, Profiling, Stacks, Task};
use crate::divan::{Length, Request};

/// Not round, so that it is unlikely to keep step with a benchmark.
const INTERVAL: Duration = Duration::from_nanos(123_457);
const LONGEST: Duration = Duration::from_millis(450);
const LONGEST_WARM_UP: Duration = Duration::from_millis(200);
const FEWEST_STACKS: f64 = 800.0;
/// A rise of the tolerance, in a function that has half the time, is then this many standard deviations.
const DEVIATIONS: f64 = 5.0;

/// How long to sample. Only the timed part of a run gives stacks.
fn duration(plan: &Plan, tolerance: f64) -> Duration {
    let stacks = FEWEST_STACKS.max(0.5 * (DEVIATIONS / tolerance).powi(2));
    let timed_share =
        (plan.pace.iteration_ns * f64::from(plan.size) / plan.pace.period_ns).min(1.0);
    Duration::from_secs_f64(
        (stacks * INTERVAL.as_secs_f64() / timed_share).min(LONGEST.as_secs_f64()),
    )
}

pub fn sample(plan: &Plan, tolerance: f64, timeout: Duration) -> Result<Stacks> {
    let logging = plan.logging().context(
        "sampling needs the hook, which loads only into a program for this machine's Linux that links glibc dynamically",
    )?;
    let sampled = duration(plan, tolerance);
    let samples_in = |time: Duration| (time.as_nanos() as f64 / plan.pace.period_ns).ceil() as u32;
    let warm_up = plan.pace.warm_up.min(samples_in(LONGEST_WARM_UP)).max(1);
    let run = |length| {
        let profiling = Some(Profiling { warm_up, interval: INTERVAL });
        let task = Task::Log(Logging {
            profiling,
            cut_off: Some(LONGEST_WARM_UP + sampled),
            ..logging.clone()
        });
        let request =
            Request { size: Some(plan.size), ..Request::new(&plan.bench, length, timeout) };
        hook::run(request, task).map(|hooked| hooked.stacks)
    };
    // The benchmark may allow no more samples than its author takes.
    run(Length::Samples((warm_up + samples_in(sampled)) * plan.threads))
        .or_else(|_| run(Length::Authors))
}
