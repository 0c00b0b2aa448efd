//! From one process's samples to the time of an iteration.

use std::time::Duration;

use super::Reading;
use super::plan::Plan;
use crate::divan::Row;
use crate::divan::hook::{Costs, Sample};
use crate::sys::cpu;

/// Without the hook, threads start as Divan's barrier wakes them. Only a sample this long is sure
/// to overlap the others.
const OVERLAPPING_SAMPLE: Duration = Duration::from_micros(500);

pub fn median(values: &[f64]) -> f64 {
    let mut values = values.to_vec();
    let middle = values.len() / 2;
    *values.select_nth_unstable_by(middle, f64::total_cmp).1
}

/// Every benchmark has the same `costs` taken off, where Divan would take off each process's own.
pub fn of_samples(samples: &[Sample], plan: &Plan, costs: Costs) -> Reading {
    let together = samples.iter().filter(|sample| !sample.apart).count();
    let threads_apart = together * 4 < samples.len();
    // An author who chose a small size sees the clock's cost in `cargo bench`, and so here.
    let clock_ns = if plan.is_tuned { costs.precision_ns } else { 0.0 };
    let iteration_ns = |sample: &Sample| {
        let own_ns = (sample.ns - sample.lost_ns) / f64::from(plan.threads) - clock_ns;
        own_ns / f64::from(plan.size) - costs.loop_ns
    };
    let times: Vec<_> =
        samples.iter().filter(|s| threads_apart || !s.apart).map(iteration_ns).collect();
    Reading {
        mean_ns: (times.iter().sum::<f64>() / times.len() as f64).max(0.0),
        median_ns: median(&times).max(0.0),
        threads_apart,
    }
}

pub fn of_row(row: &Row, plan: &Plan) -> Reading {
    let sample_ns = row.median_ns * f64::from(row.size);
    let overlap = || {
        sample_ns >= OVERLAPPING_SAMPLE.as_nanos() as f64 && cpu::are_free(plan.threads as usize)
    };
    Reading {
        mean_ns: mean_without_slowest(row),
        median_ns: row.median_ns,
        threads_apart: plan.threads > 1 && !overlap(),
    }
}

pub fn mean_without_slowest(row: &Row) -> f64 {
    let samples = f64::from(row.samples);
    let rest_ns = (row.mean_ns * samples - row.slowest_ns) / (samples - 1.0);
    // The table has four digits, which a very slow sample can use up.
    if row.samples > 1 && row.mean_ns < 20.0 * rest_ns { rest_ns } else { row.median_ns }
}
