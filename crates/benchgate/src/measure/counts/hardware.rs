//! The processor's own counters, through `perf_event_open`.

use std::time::Duration;

use anyhow::Result;
use perf_event::events::{Cache, CacheId, CacheOp, CacheResult, Event, Hardware};
use perf_event::{Builder, Counter};

use crate::divan::hook::Task;
use crate::divan::{Length, Request};
use crate::measure::{Replay, reading};
use crate::model::results::Counts;

/// Runs are repeated until they have taken this long, which evens out how Divan's start-up varies.
const TOTAL_NS: f64 = 100e6;
const FEWEST_REPEATS: usize = 3;
const MOST_REPEATS: usize = 101;

/// A counter of whatever this thread starts next, from its `exec` on, in user mode.
fn open(event: impl Event) -> Option<Counter> {
    Builder::new(event).inherit(true).enable_on_exec(true).build().ok()
}

fn open_all() -> [Option<Counter>; 4] {
    let l1 = |result| Cache { which: CacheId::L1D, operation: CacheOp::READ, result };
    [
        open(Hardware::CPU_CYCLES),
        open(Hardware::INSTRUCTIONS),
        open(l1(CacheResult::ACCESS)),
        open(l1(CacheResult::MISS)),
    ]
}

/// Adds what the counters give. Where they give nothing, `counts` stay as they are.
pub fn add(
    counts: &mut Counts,
    replay: &Replay,
    timeout: Duration,
    cpu: Option<usize>,
) -> Result<()> {
    if open_all().iter().all(Option::is_none) {
        return Ok(());
    }
    let whole = replay.request(timeout);
    let run = |long: bool| {
        let length = if long { whole.length } else { Length::FirstSample };
        let cpu = cpu.filter(|_| replay.survey.is_single);
        let outcome = Request { length, cpu, task: Some(Task::Idle), ..whole }.run()?;
        let row = outcome.row_of(whole.bench)?;
        Ok(f64::from(row.samples) * f64::from(row.size))
    };
    let repeats = (TOTAL_NS / (replay.period_ns() * f64::from(replay.plan.samples))) as usize;
    let [cycles, instructions, l1_loads, l1_misses] =
        per_iteration(open_all, run, repeats.clamp(FEWEST_REPEATS, MOST_REPEATS))?;
    let cpi = cycles.zip(instructions.filter(|&n| n > 0.0)).map(|(cycles, n)| cycles / n);
    *counts = Counts { cycles, cpi, l1_loads, l1_misses, ..*counts };
    Ok(())
}

/// Each event's count for one iteration, from the difference of a long and a short run.
/// `run` returns the iterations that it made.
fn per_iteration<const N: usize>(
    open: impl Fn() -> [Option<Counter>; N],
    run: impl Fn(bool) -> Result<f64>,
    repeats: usize,
) -> Result<[Option<f64>; N]> {
    let measure = |long| {
        let counters = open();
        let iterations = run(long)?;
        anyhow::Ok((iterations, counters.map(|counter| total(counter?))))
    };
    let mut figures = [const { Vec::new() }; N];
    for _ in 0..repeats {
        let ((few, short), (many, long)) = (measure(false)?, measure(true)?);
        for (figures, (short, long)) in figures.iter_mut().zip(short.into_iter().zip(long)) {
            figures.extend(short.zip(long).map(|(short, long)| (long - short) / (many - few)));
        }
    }
    // A negative difference means that start-up varied by more than was counted.
    let known = |figure: &f64| figure.is_finite() && *figure >= 0.0;
    Ok(figures
        .map(|figures| (!figures.is_empty()).then(|| reading::median(&figures)).filter(known)))
}

/// Scaled up where the kernel shared the counter with others. A whole process that counts 0 means
/// a counter that is not wired up, as in some virtual machines.
fn total(mut counter: Counter) -> Option<f64> {
    let read = counter.read_count_and_time().ok().filter(|r| r.count > 0 && r.time_running > 0)?;
    Some(read.count as f64 * read.time_enabled as f64 / read.time_running as f64)
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use perf_event::events::Software;

    use super::*;
    use crate::sys::process;

    /// Page faults, and an event that never happens, for each run of `body` in a shell loop.
    fn software_events(body: &str) -> [Option<f64>; 2] {
        let run = |long| {
            let iterations = if long { 21 } else { 1 };
            let script = format!("for i in $(seq {iterations}); do {body}; done");
            process::output(Command::new("sh").args(["-c", &script])).map(|_| f64::from(iterations))
        };
        per_iteration(|| [open(Software::PAGE_FAULTS), open(Software::DUMMY)], run, 3).unwrap()
    }

    #[test]
    fn a_software_event_is_counted_for_one_iteration_without_start_up() {
        let ([once, never], [twice, _]) =
            (software_events("env true"), software_events("env true; env true"));
        assert_eq!(never, None);
        if open(Software::PAGE_FAULTS).is_none() {
            return assert_eq!(once, None, "a refused counter must not read 0");
        }
        assert!(once.unwrap() > 20.0 && (1.8..2.2).contains(&(twice.unwrap() / once.unwrap())));
        assert!(software_events(":")[0].is_none_or(|faults| faults < 2.0));
    }
}
