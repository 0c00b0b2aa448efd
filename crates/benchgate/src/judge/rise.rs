//! Whether a function's rise in time is more than sampling would give by chance.

use crate::model::Pair;

/// About one function in 700 is this many standard deviations too high by chance.
const DEVIATIONS: f64 = 3.0;
/// A function's time differs by about this share between two processes, however long they are sampled.
const SPREAD_BETWEEN_RUNS: f64 = 0.01;

/// One function in one side's profile.
#[derive(Clone, Copy)]
pub struct Sampled {
    pub hits: u32,
    pub samples: u32,
    /// An iteration of the whole benchmark.
    pub total_ns: f64,
}

impl Sampled {
    pub fn ns(self) -> f64 {
        self.total_ns * f64::from(self.hits) / f64::from(self.samples.max(1))
    }

    fn variance(self) -> f64 {
        // As if it had been hit and missed once more, so that no hits is not taken for certainty.
        let samples = f64::from(self.samples) + 2.0;
        let share = (f64::from(self.hits) + 1.0) / samples;
        self.total_ns.powi(2) * share * (1.0 - share) / samples
            + (SPREAD_BETWEEN_RUNS * self.ns()).powi(2)
    }
}

pub fn is_within_noise(Pair { base, new }: Pair<Sampled>) -> bool {
    (new.ns() - base.ns()).abs() <= DEVIATIONS * (base.variance() + new.variance()).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chance_is_rarely_taken_for_a_rise_and_a_real_rise_is_seen() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut profile = |ns: f64, total_ns: f64| {
            let hits = (0..2000).filter(|_| rng.f64() < ns / total_ns).count() as u32;
            Sampled { hits, samples: 2000, total_ns }
        };
        let mut seen = |new_ns| {
            let is_seen = |_: &u32| {
                !is_within_noise(Pair { base: profile(30.0, 100.0), new: profile(new_ns, 110.0) })
            };
            (0..200).filter(is_seen).count()
        };
        assert!(seen(30.0) <= 2 && seen(40.0) >= 198);
    }
}
