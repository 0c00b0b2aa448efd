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

use super::Plan;
use super::planner;
use crate::divan::DEFAULT_SAMPLE_COUNT;
use crate::model::results::Counts;
use crate::sys::{console, threads};

/// The most of a benchmark's own time that is counted. Callgrind takes about 50 times as long.
const LONGEST_NS: f64 = 1e9;
/// Callgrind writes a part of its dump for each.
const MOST_SAMPLES: u32 = 6400;
/// The code around a sample runs once, or twice where it serves both ends.
const MOST_FIXED_RUNS: f64 = 2.0;

#[derive(Clone)]
pub struct Counted {
    pub counts: Counts,
    /// How often each address of the executable runs in one iteration.
    pub executions: BTreeMap<u64, f64>,
}

/// Counts each plan's benchmark in a process of its own, on every core.
#[cfg_attr(not(target_os = "linux"), allow(unused))]
pub fn count(plans: &[Plan], timeout: Duration, cpu: Option<usize>) -> Vec<Result<Counted>> {
    let progress = console::progress("counting", plans.len());
    let mut all = threads::on_every_cpu(plans, |plan| {
        let counted = count_one(plan, timeout);
        progress.inc(1);
        counted
    });
    drop(progress);
    #[cfg(target_os = "linux")]
    for (plan, counted) in plans.iter().zip(&mut all) {
        if let Ok(Counted { counts, .. }) = counted {
            hardware::add(counts, plan, timeout, cpu);
        }
    }
    all
}

/// A warm-up, and then as many samples as the author's run has. The numbers are rounded, so that a
/// run that the clock ends gives the same ones each time.
fn window(plan: &Plan) -> Window {
    let mut kept = plan.pace.samples;
    if kept > DEFAULT_SAMPLE_COUNT {
        kept = MOST_SAMPLES.min(DEFAULT_SAMPLE_COUNT << (kept / DEFAULT_SAMPLE_COUNT).ilog2());
    }
    while kept > 1 && f64::from(kept) * plan.pace.period_ns > LONGEST_NS {
        kept /= 2;
    }
    Window { warm_up: kept.div_ceil(2), kept }
}

fn count_one(plan: &Plan, timeout: Duration) -> Result<Counted> {
    let whole = window(plan);
    let run = callgrind::run(plan, plan.size, whole, timeout).or_else(|error| {
        // The benchmark may allow no more samples than its author takes.
        let within = Window { kept: whole.kept / 2, ..whole };
        callgrind::run(plan, plan.size, within, timeout).map_err(|_| error)
    })?;
    let other_size = match plan.size {
        1 if plan.is_tuned && (plan.spans.is_none() || planner::is_tunable(plan, timeout)?) => {
            Some(2)
        }
        1 => None,
        size => Some(size / 2),
    };
    let brief = Window { warm_up: 1, kept: 1 };
    let other = other_size.map(|size| callgrind::run(plan, size, brief, timeout)).transpose()?;
    Ok(per_iteration(&run, other.filter(|other| other.size != run.size).as_ref(), plan.threads))
}

/// How often in each sample an instruction runs whatever the size: it then belongs to Divan's
/// reading of the clock, and not to the benchmark. Nothing else is ever taken off.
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
