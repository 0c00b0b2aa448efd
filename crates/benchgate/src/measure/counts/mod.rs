//! Counts for one iteration: exact ones from Callgrind, and the hardware's where it has any.

mod callgrind;
mod dump;
#[cfg(target_os = "linux")]
mod hardware;

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;

use callgrind::{Run, Window};
pub use callgrind::{can_count, require_valgrind};
use dump::{Cost, Tally};

use super::plan::Replay;
use crate::divan::hook::Task;
use crate::divan::{DEFAULT_SAMPLE_COUNT, Length, Request};
use crate::model::results::Counts;
use crate::sys::{console, threads};

/// The most of a benchmark's own time that is counted. Callgrind takes about 50 times as long.
const LONGEST_NS: f64 = 1e9;
/// Callgrind writes a part of its dump for each.
const MOST_SAMPLES: u32 = 12_800;
/// The code around a sample runs once, or twice where it serves both ends.
const MOST_FIXED_RUNS: f64 = 2.0;

#[derive(Clone)]
pub struct Counted {
    pub counts: Counts,
    /// How often each address of the executable runs in one iteration.
    pub executions: BTreeMap<u64, f64>,
}

/// Counts each benchmark in a process of its own, on every core.
#[cfg_attr(not(target_os = "linux"), allow(unused))]
pub fn count(
    replays: &[Replay],
    seed: u32,
    timeout: Duration,
    cpu: Option<usize>,
) -> Vec<Result<Counted>> {
    let progress = console::progress("counting", replays.len());
    let mut all = threads::on_every_cpu(replays, |replay| {
        let counted = count_one(replay, seed, timeout);
        progress.inc(1);
        counted
    });
    drop(progress);
    #[cfg(target_os = "linux")]
    for (replay, counted) in replays.iter().zip(&mut all) {
        if let Ok(Counted { counts, .. }) = counted
            && let Err(error) = hardware::add(counts, replay, timeout, cpu)
        {
            *counted = Err(error);
        }
    }
    all
}

/// The second half of the author's run is counted. There the benchmark is warm, so its counts do
/// not depend on the sample size, and a cost that recurs within the run is still included. The
/// length is rounded down, so that a run that ends by `min_time` or `max_time` has the same length
/// each time.
fn window(replay: &Replay) -> Window {
    let mut samples = replay.plan.samples;
    if samples > DEFAULT_SAMPLE_COUNT {
        samples =
            MOST_SAMPLES.min(DEFAULT_SAMPLE_COUNT << (samples / DEFAULT_SAMPLE_COUNT).ilog2());
    }
    while samples > 2 && f64::from(samples / 2) * replay.period_ns() > LONGEST_NS {
        samples /= 2;
    }
    Window { warm_up: samples / 2, kept: samples.div_ceil(2) }
}

fn count_one(replay: &Replay, seed: u32, timeout: Duration) -> Result<Counted> {
    let (size, whole) = (replay.plan.size, window(replay));
    let run = callgrind::run(replay, size, whole, seed, timeout)?;
    let other_size = match size {
        1 => (replay.plan.samples >= 4 && is_tuned(replay, timeout)?).then_some(2),
        size => Some(size / 2),
    };
    let brief = Window { warm_up: whole.warm_up.min(1), kept: 1 };
    let other =
        other_size.map(|size| callgrind::run(replay, size, brief, seed, timeout)).transpose()?;
    let other = other.filter(|other| other.size != run.size);
    Ok(per_iteration(&run, other.as_ref(), replay.plan.threads))
}

/// Only the hook can tell whether Divan or the author chose a sample size of 1.
fn is_tuned(replay: &Replay, timeout: Duration) -> Result<bool> {
    let Some(hook) = &replay.survey.hook else { return Ok(true) };
    let request = Request::new(&replay.survey.bench, Length::Tuning, timeout);
    let outcome = Request { task: Some(Task::SkipFirstCall(hook.spans)), ..request }.run()?;
    Ok(outcome.row_of(request.bench)?.size > 1)
}

/// How many times an instruction runs in each sample, whatever the sample size. Such instructions
/// are Divan's clock reads, and are the only ones that are subtracted.
fn fixed_runs(run: &Run, other: &Run, place: &dump::Place, threads: u32) -> f64 {
    let each_sample = |run: &Run| {
        let runs = run.tally.costs.get(place).map_or(0, |cost| cost.instructions);
        runs as f64 / f64::from(run.samples * threads)
    };
    let (own, others) = (each_sample(run), each_sample(other));
    let each_iteration = (own - others) / (f64::from(run.size) - f64::from(other.size));
    let fixed = own - each_iteration * f64::from(run.size);
    // Divan's main thread and its others can have separate copies of the code.
    let is_whole = (fixed * f64::from(threads)).fract() == 0.0;
    if is_whole && fixed > 0.0 && fixed <= MOST_FIXED_RUNS.min(own) { fixed } else { 0.0 }
}

fn per_iteration(run: &Run, other: Option<&Run>, threads: u32) -> Counted {
    let Tally { costs, l1_misses, .. } = &run.tally;
    let samples = f64::from(run.samples * threads);
    let iterations = samples * f64::from(run.size);
    let mut total = [0.0; 3];
    let mut executions = BTreeMap::new();
    for (place, &Cost { instructions, loads, stores, may_be_divans }) in costs {
        let fixed = other
            .filter(|_| may_be_divans)
            .map_or(0.0, |other| fixed_runs(run, other, place, threads));
        let own_runs = instructions as f64 - fixed * samples;
        for (sum, count) in total.iter_mut().zip([instructions, loads, stores]) {
            *sum += count as f64 * own_runs / instructions.max(1) as f64;
        }
        if place.object.is_none() {
            executions.insert(place.address, own_runs / iterations);
        }
    }
    let [instructions, loads, stores] = total.map(|sum| sum / iterations);
    let counts = Counts {
        instructions,
        loads,
        stores,
        simulated_l1_misses: Some(*l1_misses as f64 / iterations),
        allocations: run.allocations.map(|count| count as f64 / iterations),
        ..Counts::default()
    };
    Counted { counts, executions }
}
