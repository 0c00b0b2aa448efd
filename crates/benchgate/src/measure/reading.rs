//! Turns the replays of one round into the time of one iteration.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use crate::divan::hook::Sample;
use crate::divan::{Outcome, Row};
use crate::model::results::Counter;

/// What one benchmark took in one round. Each time is that of an iteration.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    /// The mean of the run without its first sample, over all the replays.
    pub mean_ns: f64,
    /// The same mean, with each sample taken from its median replay. This keeps a cost that falls
    /// on the same call in every run, and drops an interrupt.
    pub steady_ns: f64,
    /// The time of an iteration in the median sample.
    pub median_ns: f64,
    /// Whether it has threads, and they did not run at the same time.
    pub threads_apart: bool,
    /// What an iteration processes, by Divan's counters.
    pub counters: BTreeMap<Counter, f64>,
}

/// For an even number of values, this takes the lower of the middle two, because noise only adds
/// time.
pub(super) fn median(values: &[f64]) -> f64 {
    let mut values = values.to_vec();
    let middle = (values.len() - 1) / 2;
    *values.select_nth_unstable_by(middle, f64::total_cmp).1
}

pub(super) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

pub(super) fn own_ns(sample: &Sample, takes_off_lost_time: bool) -> f64 {
    sample.ns - if takes_off_lost_time { sample.lost_ns } else { 0.0 }
}

/// The samples that Divan's `row` reports, without those of its tuning. Fails unless the hook saw them.
pub(super) fn samples_of<'a>(
    outcome: &'a Outcome,
    row: &Row,
    threads: u32,
) -> Result<&'a [Sample]> {
    /// Divan subtracts the overhead of its loop and of its allocation profiler.
    const MOST_OVERHEAD_NS: f64 = 5.0;
    let (logged, reported) = (&outcome.trace.samples, (row.samples / threads) as usize);
    let tuning = logged.len().checked_sub(reported).filter(|_| reported > 0);
    ensure!(
        tuning == Some(0) || tuning == Some(row.size.ilog2() as usize),
        "the hook missed some of Divan's samples"
    );
    let samples = &logged[logged.len() - reported..];
    let total_ns: f64 = samples.iter().map(|sample| sample.ns).sum();
    let mean_ns = total_ns / f64::from(row.samples) / f64::from(row.size);
    // Divan rounds a shorter sample up to the clock's precision.
    let most_ns = 1.001 * (mean_ns + outcome.precision_ns / f64::from(row.size));
    ensure!(
        (mean_ns / 2.0 - MOST_OVERHEAD_NS..=most_ns).contains(&row.mean_ns),
        "the hook's times are not Divan's"
    );
    Ok(samples)
}

/// One sample of one replay.
#[derive(Clone, Copy)]
pub(super) struct Timed {
    pub iteration_ns: f64,
    /// False for a sample that refills the caches after a pause.
    pub counts: bool,
    pub apart: bool,
}

/// For each sample of the run after the first, its times in the replays where it counts.
fn by_sample(replays: &[Vec<Timed>], threads_apart: bool) -> impl Iterator<Item = Vec<f64>> {
    let samples = replays.iter().map(Vec::len).min().unwrap_or(0);
    let times = move |index: usize| {
        let all = replays.iter().map(|replay| replay[index]);
        let counted = all.filter(|sample| sample.counts && (threads_apart || !sample.apart));
        Vec::from_iter(counted.map(|sample| sample.iteration_ns))
    };
    // If the run has only one sample, that sample has to count.
    (usize::from(samples > 1)..samples).map(times).filter(|times| !times.is_empty())
}

/// Also gives the mean of each sample.
pub(super) fn of_samples(replays: &[Vec<Timed>]) -> (Reading, Vec<f64>) {
    let all = || replays.iter().flat_map(|replay| &replay[usize::from(replay.len() > 1)..]);
    let threads_apart = 4 * all().filter(|sample| !sample.apart).count() < all().count()
        || by_sample(replays, false).next().is_none();
    let (means, medians): (Vec<_>, Vec<_>) =
        by_sample(replays, threads_apart).map(|times| (mean(&times), median(&times))).unzip();
    let reading = Reading {
        mean_ns: mean(&means).max(0.0),
        steady_ns: mean(&medians).max(0.0),
        median_ns: median(&medians).max(0.0),
        threads_apart,
        counters: BTreeMap::new(),
    };
    (reading, means)
}

/// Divan's table has the first sample in its mean. If that sample is slow, `first_ns` is the time
/// of one of its iterations, and it is subtracted from the mean.
pub(super) fn of_rows(rows: &[Row], first_ns: Option<f64>) -> Reading {
    let means: Vec<_> = rows.iter().map(|row| mean_without_first(row, first_ns)).collect();
    let medians: Vec<_> = rows.iter().map(|row| row.median_ns).collect();
    Reading {
        mean_ns: mean(&means),
        steady_ns: median(&means),
        median_ns: median(&medians),
        ..Reading::default()
    }
}

fn mean_without_first(row: &Row, first_ns: Option<f64>) -> f64 {
    let Some(first_ns) = first_ns.filter(|_| row.samples > 1) else { return row.mean_ns };
    let (samples, others) = (f64::from(row.samples), f64::from(row.samples - 1));
    // If the slowest sample is far slower than a usual first sample, it is a later one, so most of
    // its time stays in the mean.
    let rest_ns = (row.mean_ns * samples - row.slowest_ns.min(2.0 * first_ns)) / others;
    // The table has only four digits. After a very slow first sample, the mean says nothing about
    // the others, so the median is used.
    let error_ns = 1e-3 * row.mean_ns * samples / others;
    row.median_ns.clamp(rest_ns - error_ns, rest_ns + error_ns)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::divan::Extras;

    fn replay(time: impl Fn(usize) -> f64) -> Vec<Timed> {
        (0..101)
            .map(|index| Timed { iteration_ns: time(index), counts: true, apart: false })
            .collect()
    }

    #[test]
    fn an_interrupt_is_only_in_the_mean_and_a_cost_of_the_benchmarks_own_is_in_both() {
        let own = |index| {
            [(0, 9000.0), (40, 1010.0)]
                .into_iter()
                .find(|(at, _)| *at == index)
                .map_or(10.0, |(_, ns)| ns)
        };
        let interrupted = |index| own(index) + if index == 7 { 600.0 } else { 0.0 };
        let (reading, _) = of_samples(&[replay(own), replay(interrupted)]);
        assert_eq!((reading.mean_ns, reading.steady_ns, reading.median_ns), (23.0, 20.0, 10.0));
    }

    #[test]
    fn a_sample_after_a_pause_is_taken_from_the_other_replay() {
        let mut paused = replay(|_| 10.0);
        paused[5] = Timed { iteration_ns: 500.0, counts: false, apart: false };
        assert_eq!(of_samples(&[paused, replay(|_| 10.0)]).0.mean_ns, 10.0);
    }

    #[test]
    fn samples_whose_threads_ran_apart_count_only_if_hardly_any_others_did() {
        let read = |together: usize| {
            let mut samples = replay(|index| if index <= together { 30.0 } else { 10.0 });
            samples[together + 1..].iter_mut().for_each(|sample| sample.apart = true);
            let (reading, _) = of_samples(&[samples]);
            (reading.mean_ns, reading.threads_apart)
        };
        assert_eq!([read(50), read(10), read(0)], [(30.0, false), (12.0, true), (10.0, true)]);
    }

    #[test]
    fn a_slow_first_sample_comes_off_the_table_even_when_it_uses_up_the_digits() {
        let row = |slowest_ns, mean_ns| Row {
            threads: None,
            slowest_ns,
            median_ns: 10.0,
            mean_ns,
            samples: 100,
            size: 1,
            extras: Extras::default(),
        };
        assert_eq!(mean_without_first(&row(9010.0, 100.0), Some(9000.0)), 10.0);
        assert_eq!(mean_without_first(&row(1.234e9, 1.234e7), Some(1.2e9)), 10.0);
        assert!(mean_without_first(&row(9010.0, 100.0), Some(20.0)) > 99.0, "that one is a flush");
        assert_eq!(mean_without_first(&row(9010.0, 100.0), None), 100.0);
    }
}
