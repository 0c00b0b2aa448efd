//! Reads a benchmark's pace from a run such as `cargo bench` makes.

use std::time::Duration;

use super::plan::Pace;
use super::reading::median;
use crate::divan::hook::Hooked;
use crate::divan::{DEFAULT_SAMPLE_COUNT, Outcome, Row};

/// A run that is shorter than this is cheap enough to repeat whole in every round.
const LONG_RUN_NS: f64 = 50e6;
/// What is timed of a long run whose samples are all alike.
const SHORT_WINDOW_NS: f64 = 10e6;
const FEWEST_SAMPLES: u32 = 2;
/// Without the hook, the cold samples count too, so a run must be long enough to dwarf them.
const LEAST_TABLE_RUN_NS: f64 = 5e6;

pub fn from_hook(hooked: &Hooked, size: u32, threads: u32) -> Pace {
    let times: Vec<_> = hooked.samples.iter().map(|sample| sample.ns - sample.lost_ns).collect();
    let period_ns = hooked.elapsed.as_nanos() as f64 / f64::from(hooked.sample_count);
    let (warm_up, window) = split(&times, period_ns, threads);
    Pace {
        samples: times.len() as u32,
        warm_up,
        window,
        iteration_ns: median(&times[times.len() / 2..]) / f64::from(size) / f64::from(threads),
        period_ns,
        set_up: hooked.outcome.wall.saturating_sub(hooked.elapsed),
        is_fixed: false,
    }
}

/// The samples of the warm-up and of the window.
///
/// The first half of the author's run warms up, and the second is the window: a cost that recurs
/// at any period within the run falls at least once in its second half. A long run is cut short
/// only if it shows no rare costs.
fn split(times: &[f64], period_ns: f64, threads: u32) -> (u32, u32) {
    let samples = times.len() as u32;
    let whole = ((samples / 2).max(1), samples.div_ceil(2).max(FEWEST_SAMPLES));
    let warm = &times[times.len() / 2..];
    let typical = median(warm);
    let rare_ns: f64 = warm.iter().map(|ns| (ns - 1.2 * typical).max(0.0)).sum();
    if period_ns * f64::from(samples) < LONG_RUN_NS || rare_ns > 0.01 * warm.iter().sum::<f64>() {
        return whole;
    }
    let window = ((SHORT_WINDOW_NS / period_ns) as u32).clamp(FEWEST_SAMPLES, whole.1);
    // An author who asks for more than Divan's default knows that it is needed.
    if samples > DEFAULT_SAMPLE_COUNT.div_ceil(threads) {
        return (whole.0, window);
    }
    let is_warm = |few: &[f64]| (median(few) / typical - 1.0).abs() < 0.1;
    let cold = times.windows(3).position(is_warm).unwrap_or(times.len()) as u32;
    ((2 * cold + 1).min(whole.0), window)
}

/// The table cannot tell cold samples from warm ones. Leaving out its slowest sample drops a slow
/// first call, and three times the author's samples keep a rare cost in sight all the same.
pub fn from_table(outcome: &Outcome, row: &Row, threads: u32) -> Pace {
    let samples = row.samples / threads;
    let sample_ns = (row.mean_ns * f64::from(row.size)).max(1.0);
    let wall_ns = outcome.wall.as_nanos() as f64;
    let is_even = super::reading::mean_without_slowest(row) < 1.02 * row.median_ns;
    let window = if row.samples > DEFAULT_SAMPLE_COUNT.next_multiple_of(threads) {
        samples
    } else if is_even && sample_ns * f64::from(samples) > LONG_RUN_NS {
        ((LONG_RUN_NS / sample_ns) as u32).max(FEWEST_SAMPLES + 1)
    } else {
        // Costly inputs show only in the wall time.
        let affordable = 4.0 * LONG_RUN_NS / wall_ns * f64::from(samples);
        (3 * samples).max((LEAST_TABLE_RUN_NS / sample_ns).min(affordable) as u32)
    };
    let period_ns = wall_ns / f64::from(samples);
    Pace {
        samples,
        warm_up: 0,
        window,
        iteration_ns: row.median_ns,
        period_ns,
        set_up: Duration::ZERO,
        is_fixed: false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MS: f64 = 1e6;

    fn split_of(samples: usize, time: impl Fn(usize) -> f64) -> (u32, u32) {
        let times: Vec<_> = (0..samples).map(time).collect();
        split(&times, times.iter().sum::<f64>() / samples as f64, 1)
    }

    #[test]
    fn a_short_run_is_repeated_whole() {
        assert_eq!(split_of(100, |_| 3000.0), (50, 50));
        assert_eq!(split_of(1, |_| 3000.0), (1, 2));
    }

    #[test]
    fn a_long_run_is_cut_short_only_if_it_has_no_rare_cost() {
        assert_eq!(split_of(100, |_| 2.0 * MS), (1, 5));
        assert_eq!(split_of(100, |n| if n % 90 == 89 { 4.0 * MS } else { 2.0 * MS }), (50, 50));
    }

    #[test]
    fn the_warm_up_outlasts_the_cold_samples_and_follows_a_longer_run() {
        assert_eq!(split_of(100, |n| if n < 10 { 9.0 * MS } else { 2.0 * MS }).0, 19);
        assert_eq!(split_of(100_000, |_| 4000.0), (50_000, 2500));
    }
}
