//! Shortens a long run, if whole runs have shown that its first part gives the same answer.

use super::reading::mean;

/// A run is not cut to less than this, as starting its process would then take most of the time.
const SHORTEST_NS: f64 = 3e6;
const FEWEST_SAMPLES: u32 = 4;
/// One half could agree with the whole by chance, so the first quarter has to agree as well.
const FEWEST_HALVINGS: u32 = 2;
/// The share of the tolerance by which shortening may move the ratio of two builds, or the time of
/// a single one.
const ACCURACY: f64 = 1.0 / 3.0;
/// How far the reported time may be from the whole run's, if the ratio between the builds stays the
/// same.
const TIME_ERROR: f64 = 0.05;

/// The mean sample of a whole run, of its first half, of its first quarter, and so on. Each is
/// divided by the whole run's mean. Several runs are added up.
#[derive(Clone, Debug, Default)]
pub(super) struct Prefixes(Vec<f64>);

impl Prefixes {
    pub fn of(times: &[f64]) -> Self {
        let lengths =
            (0..).map(|halvings| times.len() >> halvings).take_while(|&length| length > 0);
        Self(lengths.map(|length| mean(&times[..length]) / mean(times)).collect())
    }

    pub fn add(&mut self, other: &Self) {
        self.0.truncate(other.0.len());
        self.0.iter_mut().zip(&other.0).for_each(|(sum, share)| *sum += share);
    }

    /// The logarithm of a prefix's mean over the whole run's.
    fn error(&self, halvings: u32) -> Option<f64> {
        Some((self.0.get(halvings as usize)? / self.0[0]).ln())
    }
}

/// How many times to halve a run of `samples`. `tolerance` is the least difference that matters.
pub(super) fn halvings(builds: &[&Prefixes], samples: u32, period_ns: f64, tolerance: f64) -> u32 {
    let accuracy = ACCURACY * tolerance;
    let time_error = if builds.len() > 1 { TIME_ERROR } else { accuracy };
    let agrees = |&halvings: &u32| {
        let errors: Option<Vec<_>> = builds.iter().map(|build| build.error(halvings)).collect();
        let length = samples >> halvings;
        length >= FEWEST_SAMPLES
            && f64::from(length) * period_ns >= SHORTEST_NS
            && errors.is_some_and(|errors| {
                let is_near_the_others = |a: &f64| errors.iter().all(|b| (a - b).abs() <= accuracy);
                errors.iter().all(|error| error.abs() <= time_error && is_near_the_others(error))
            })
    };
    (1..u32::BITS).take_while(agrees).last().filter(|&most| most >= FEWEST_HALVINGS).unwrap_or(0)
}
