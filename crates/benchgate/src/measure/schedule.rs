//! How many replays a round has, and where each one pauses.

use std::time::Duration;

use fastrand::Rng;

use crate::divan::hook::Pauses;

/// A usual run is shorter than this, and so is never interrupted. Turns of 150 µs gave the same
/// spread between rounds on the four workloads of `cargo calibrate two-percent`.
const TURN_NS: f64 = 500e3;
/// The start of a turn refills the caches that the others have used, and is left out. This is about
/// the time that it takes to load a megabyte.
const REFILL_NS: f64 = 100e3;
/// In a sample this long, the time to refill the caches is negligible.
const LONG_SAMPLE_NS: f64 = 20e6;
/// One pair of replays in each round is enough to detect a difference of this size. A tighter limit
/// gets more pairs.
const TOLERANCE_OF_A_PAIR: f64 = 0.04;
/// If a verdict takes many rounds, the rounds get longer, since each one has to link a new layout.
const ROUNDS_TO_DOUBLE: u32 = 20;
/// Rounds stop growing at about twice the time that it takes to link a layout.
const LONGEST_ROUND: Duration = Duration::from_millis(80);

/// `pass` is the time that it takes to replay each member of the batch once. Replays come in
/// pairs, the second in the reverse order of the first, unless long ones run one after another.
pub(super) fn replays(round: u32, tolerance: f64, pass: Duration, takes_turns: bool) -> u32 {
    let affordable = LONGEST_ROUND.div_duration_f64(2 * pass).floor();
    if affordable == 0.0 && !takes_turns {
        return 1;
    }
    let growth = f64::from(round / ROUNDS_TO_DOUBLE).exp2();
    let pairs = (TOLERANCE_OF_A_PAIR / tolerance).ceil() * growth;
    2 * pairs.min(affordable).max(1.0) as u32
}

/// Where a replay pauses, and which of its samples count.
#[derive(Clone, Copy, Debug)]
pub(super) struct Turns {
    pub pauses: Pauses,
    /// The samples left out at the start of each turn.
    refill: u32,
}

impl Turns {
    /// The second replay of a pair pauses half-way between the pauses of the first. So each sample
    /// counts in at least one of them, and a rare cost cannot hide behind a pause.
    pub fn new(samples: u32, period_ns: f64, round: u32, replay: u32) -> Self {
        let samples_in = |ns: f64| (ns / period_ns.max(1.0)).ceil() as u32;
        let refill = if period_ns > LONG_SAMPLE_NS { 0 } else { samples_in(REFILL_NS) };
        let every = samples_in(TURN_NS).max(4 * refill);
        if every > samples {
            return Self { pauses: Pauses { first: samples, every, last: samples }, refill };
        }
        let offset = Rng::with_seed(u64::from(round) << 32 | u64::from(replay / 2)).u32(..every);
        let first = 1 + (offset + replay % 2 * (every / 2)) % every;
        Self { pauses: Pauses { first, every, last: samples }, refill }
    }

    /// `sample` counts from 0.
    pub fn counts(&self, sample: u32) -> bool {
        let Pauses { first, every, .. } = self.pauses;
        sample.checked_sub(first).is_none_or(|since_first| since_first % every >= self.refill)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #![proptest_config(crate::model::seeded(500))]
        #[test]
        fn each_sample_counts_in_one_replay_of_a_pair_and_most_count_in_both(
            samples in 1..3000u32, power in 1.0..9.0, round in 0..1000u32, pair in 0..4u32,
        ) {
            let [a, b] = [0, 1].map(|n| Turns::new(samples, 10f64.powf(power), round, 2 * pair + n));
            assert!((0..samples).all(|sample| a.counts(sample) || b.counts(sample)));
            assert!(2 * (0..samples).filter(|&sample| a.counts(sample)).count() >= samples as usize);
            assert!(a.pauses.first <= samples && a.pauses.last == samples);
        }
    }

    #[test]
    fn pauses_move_from_round_to_round() {
        let first = |round| Turns::new(10_000, 3000.0, round, 0).pauses.first;
        assert!(std::collections::BTreeSet::from_iter((0..8).map(first)).len() > 4);
    }

    #[test]
    fn rounds_grow_with_a_tight_limit_and_with_their_number_while_they_are_cheap() {
        let of = |round, tolerance, ms, turns| {
            replays(round, tolerance, Duration::from_millis(ms), turns)
        };
        assert_eq!([0, 20, 40, 50_000].map(|round| of(round, 0.05, 3, true)), [2, 4, 8, 26]);
        assert_eq!([0.01, 0.0, 9.0].map(|tolerance| of(0, tolerance, 3, true)), [8, 26, 2]);
        assert_eq!([of(30, 0.05, 900, true), of(30, 0.05, 900, false)], [2, 1]);
    }
}
