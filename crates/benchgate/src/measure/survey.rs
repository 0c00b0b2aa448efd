//! Reads a benchmark's pace from a run such as `cargo bench` makes.

use std::time::Duration;

use super::plan::Pace;
use super::reading::median;
use crate::divan::hook::Hooked;
use crate::divan::{DEFAULT_SAMPLE_COUNT, Outcome, Row};

/// A run that is shorter than this is cheap enough to repeat whole in every round.
const LONG_RUN_NS: f64 = 50e6;
/// The least that is timed of a long run.
const SHORT_WINDOW_NS: f64 = 10e6;
/// The share of the time that a shorter window may miss.
const NEGLIGIBLE: f64 = 0.01;
/// How near to their final level the samples must be to count as warm.
const WARM: f64 = 0.03;
const FEWEST_SAMPLES: u32 = 2;
/// Without the hook, the cold samples count too, so a run must be long enough to dwarf them.
const LEAST_TABLE_RUN_NS: f64 = 5e6;

pub fn from_hook(hooked: &Hooked, size: u32, threads: u32) -> Pace {
    let times: Vec<_> = hooked.samples.iter().map(|sample| sample.ns - sample.lost_ns).collect();
    let period_ns = hooked.elapsed.as_nanos() as f64 / f64::from(hooked.sample_count);
    let (warm_up, window) = split(&times, period_ns);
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
/// at any period within the run falls at least once in its second half. Of a long run, each is
/// shortened as far as the run itself shows that nothing is lost.
fn split(times: &[f64], period_ns: f64) -> (u32, u32) {
    let samples = times.len() as u32;
    let whole = ((samples / 2).max(1), samples.div_ceil(2).max(FEWEST_SAMPLES));
    if period_ns * f64::from(samples) < LONG_RUN_NS {
        return whole;
    }
    let (early, warm) = times.split_at(times.len() / 2);
    let least = ((SHORT_WINDOW_NS / period_ns) as u32).max(FEWEST_SAMPLES);
    match window_with_every_cost(warm, least as usize) {
        Some(window) => (warm_up(early, warm, window).clamp(1, whole.0), window as u32),
        None => whole,
    }
}

/// A number of samples, from `least` up, in which costly samples weigh as much as in all of them.
fn window_with_every_cost(times: &[f64], least: usize) -> Option<usize> {
    let typical = median(times);
    let costly_share = |times: &[f64]| {
        let excess: f64 = times.iter().map(|ns| (ns - 1.2 * typical).max(0.0)).sum();
        excess / times.iter().sum::<f64>().max(1.0)
    };
    let overall = costly_share(times);
    if overall <= NEGLIGIBLE {
        return Some(least.min(times.len().max(FEWEST_SAMPLES as usize)));
    }
    let lengths = std::iter::successors(Some(least), |length| Some(length * 2));
    let missed = |stretch: &[f64]| 1.0 - (1.0 - overall) / (1.0 - costly_share(stretch));
    let holds_them = |&length: &usize| {
        let stretches = times.chunks_exact(length);
        let short = stretches.clone().filter(|few| missed(few) > NEGLIGIBLE.max(overall / 10.0));
        4 * short.count() <= stretches.len()
    };
    // Three in four stretches of this length hold the costs, so any of twice the length does.
    lengths.take_while(|length| 4 * length <= times.len()).find(holds_them).map(|length| 2 * length)
}

/// Twice as many samples as it took for three windows to reach the level of the warm ones.
fn warm_up(early: &[f64], warm: &[f64], window: usize) -> u32 {
    let means = |times: &[f64]| -> Vec<f64> {
        times.chunks(window).map(|few| few.iter().sum::<f64>() / few.len() as f64).collect()
    };
    let level = median(&means(warm));
    let is_warm = |three: &[f64]| (median(three) / level - 1.0).abs() < WARM;
    let cold = means(early).windows(3).position(is_warm);
    // The first of the three may still be cold.
    cold.map_or(u32::MAX, |windows| (2 * (windows + 1) * window) as u32)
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
        split(&times, times.iter().sum::<f64>() / samples as f64)
    }

    #[test]
    fn a_short_run_is_repeated_whole() {
        assert_eq!(split_of(100, |_| 3000.0), (50, 50));
        assert_eq!(split_of(1, |_| 3000.0), (1, 2));
    }

    #[test]
    fn a_long_run_is_cut_short_only_as_far_as_its_rare_costs_allow() {
        assert_eq!(split_of(100, |_| 2.0 * MS), (10, 5));
        assert_eq!(split_of(100, |n| if n % 90 == 89 { 4.0 * MS } else { 2.0 * MS }), (50, 50));
        assert_eq!(split_of(1, |_| 900.0 * MS), (1, 2));
    }

    proptest::proptest! {
        #![proptest_config(crate::model::seeded(60))]
        #[test]
        fn the_window_holds_a_cost_of_any_period(power in 0.3..4.7, share in 0.03..0.9) {
            let period = 10f64.powf(power) as usize;
            let cost = 1e4 * period as f64 * share / (1.0 - share);
            let (_, window) = split_of(100_000, |n| if n % period == 1 { 1e4 + cost } else { 1e4 });
            assert!((period..=(32 * period).max(4000)).contains(&(window as usize)), "{window}");
        }
    }

    #[test]
    fn the_warm_up_outlasts_the_cold_samples_and_a_slow_drift() {
        assert!((10..30).contains(&split_of(100, |n| if n < 10 { 9.0 * MS } else { 2.0 * MS }).0));
        assert_eq!(split_of(100_000, |_| 4000.0), (5000, 2500));
        assert!(split_of(100_000, |n| if n < 20_000 { 4400.0 } else { 4000.0 }).0 > 20_000);
        assert_eq!(split_of(100_000, |n| 4000.0 + n as f64 / 50.0).0, 50_000);
    }
}
