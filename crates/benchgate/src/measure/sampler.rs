//! Samples a benchmark's call stacks, in replays of their own.

use std::time::Duration;

use anyhow::Result;

use super::plan::Replay;
use super::runner::Runner;
use crate::divan::Request;
use crate::divan::hook::{Logging, Spans, Stacks, Task};

/// Taking a stack disturbs the caches, so the benchmark runs at least this long between two.
const SHORTEST_INTERVAL: Duration = Duration::from_micros(10);
/// No further replay starts after this long.
const LONGEST: Duration = Duration::from_millis(450);
const FEWEST_STACKS: f64 = 800.0;
const MOST_STACKS: f64 = 8000.0;
/// Take enough stacks that a slowdown of `tolerance`, in a function with half the time, stands this
/// many standard deviations above the sampling noise.
const DEVIATIONS: f64 = 5.0;

/// Takes enough stacks to show a difference of `tolerance`, if it can in the time allowed.
pub(super) fn sample(
    replay: &Replay,
    spans: Spans,
    tolerance: f64,
    runner: &dyn Runner,
    timeout: Duration,
) -> Result<Stacks> {
    let wanted = (0.5 * (DEVIATIONS / tolerance).powi(2)).clamp(FEWEST_STACKS, MOST_STACKS);
    // The stacks of a long run are spread over all of it.
    let iterations = f64::from(replay.plan.size) * f64::from(replay.plan.samples);
    let interval = Duration::from_secs_f64(replay.survey.iteration_ns * iterations / wanted / 1e9);
    let logging = Logging {
        stack_interval: Some(interval.max(SHORTEST_INTERVAL)),
        ..Logging::new(spans, replay.plan.threads)
    };
    let request = Request { task: Some(Task::Log(logging)), ..replay.request(timeout) };

    let (start, mut stacks) = (runner.elapsed(), Stacks::new());
    loop {
        for (stack, count) in runner.run(&request)?.trace.stacks {
            *stacks.entry(stack).or_default() += count;
        }
        if f64::from(stacks.values().sum::<u32>()) >= wanted || runner.elapsed() - start > LONGEST {
            return Ok(stacks);
        }
    }
}
