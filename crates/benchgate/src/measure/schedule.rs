//! Cuts a round into turns.

use std::ops::Range;

use fastrand::Rng;

use super::Round;
use super::plan::Pace;
use crate::divan::hook::MOST_TURNS;

/// A machine's speed hardly changes within a few turns of this length.
const TURN_NS: f64 = 150_000.0;
/// The start of a turn refills the caches that the others have used, and is left out.
const REFILL_NS: f64 = 15_000.0;
/// Beside a sample this long, refilling the caches is next to nothing.
const LONG_SAMPLE_NS: f64 = 20e6;
/// Interruptions move the ratio of two windows of a millisecond by a few percent, and of longer
/// ones by less, as the square root. This window is timed for a tolerance of 5%.
const WINDOW_NS: f64 = 2e6;
const LONGEST_WINDOW_NS: f64 = 16e6;
/// A verdict that takes many rounds gets longer ones, as linking their layouts costs time too.
const ROUNDS_TO_DOUBLE: f64 = 10.0;

fn window_ns(round: Round) -> f64 {
    let growth = (f64::from(round.index) / ROUNDS_TO_DOUBLE).floor().exp2();
    (WINDOW_NS * (0.05 / round.tolerance).powi(2).max(1.0) * growth).min(LONGEST_WINDOW_NS)
}

/// When one process pauses, and which of its samples count.
pub struct Turns {
    /// The sample counts at which the warm-up and each turn end.
    pub pauses: Vec<u32>,
    pub kept: Vec<Range<u32>>,
}

struct Shape {
    /// The samples left out at the start of each turn.
    lead: u32,
    window: u32,
    /// The most turns that the window can be cut into.
    turns: u32,
}

fn shape(pace: &Pace, round: Round) -> Shape {
    let samples_in = |ns: f64| (ns / pace.period_ns.max(1.0)).ceil() as u32;
    let lead = if pace.period_ns > LONG_SAMPLE_NS { 0 } else { samples_in(REFILL_NS) };
    let turn = samples_in(TURN_NS).max(3 * lead);
    let window = pace.window.max(samples_in(window_ns(round))).max(2 * turn);
    Shape { lead, window, turns: window / turn }
}

/// Every process takes the same number of turns. Their lengths vary a little, so that a cost that
/// recurs every few samples cannot keep falling among those left out.
pub fn turns(paces: &[Pace], round: Round) -> Vec<Turns> {
    let shapes: Vec<_> = paces.iter().map(|pace| shape(pace, round)).collect();
    let count = shapes.iter().map(|shape| shape.turns).min().unwrap_or(1).min(MOST_TURNS - 1);
    let cut = |(pace, shape): (&Pace, &Shape)| {
        // Builds that have one pace get the same turns, and so time the same iterations.
        let mut rng = Rng::with_seed(round.index.into());
        let length = shape.window.div_ceil(count);
        let mut end = pace.warm_up.max(1);
        let mut turns = Turns { pauses: vec![end], kept: Vec::new() };
        if shape.lead > 0 {
            // The first turn follows a long wait, and a move to another CPU.
            end += rng.u32(shape.lead..=(4 * shape.lead).min(length));
            turns.pauses.push(end);
        }
        for _ in 0..count {
            let start = end + shape.lead;
            end = start + length + rng.u32(..=length.div_ceil(4).min(shape.lead));
            turns.pauses.push(end);
            turns.kept.push(start..end);
        }
        turns
    };
    let mut all: Vec<_> = paces.iter().zip(&shapes).map(cut).collect();
    // One with long samples makes up for the first turn that it does not need.
    let most = all.iter().map(|turns| turns.pauses.len()).max().unwrap_or(0);
    for turns in all.iter_mut().filter(|turns| turns.pauses.len() < most) {
        let end = turns.pauses[turns.pauses.len() - 1];
        turns.pauses.push(end + 1);
        turns.kept.push(end..end + 1);
    }
    all
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn pace() -> impl Strategy<Value = Pace> {
        (1.0..9.0, 1..5000u32, 2..5000u32).prop_map(|(power, warm_up, window)| Pace {
            period_ns: 10f64.powf(power),
            warm_up,
            window,
            ..Pace::default()
        })
    }

    proptest! {
        #![proptest_config(crate::model::seeded(500))]
        #[test]
        fn all_take_as_many_turns_and_keep_their_windows(
            paces in proptest::collection::vec(pace(), 1..8),
            index in 0..1000u32,
            tolerance in 0.0..0.2,
        ) {
            let all = turns(&paces, Round { index, tolerance });
            for (turns, pace) in all.iter().zip(&paces) {
                assert_eq!(turns.pauses.len(), all[0].pauses.len());
                assert!(turns.pauses.len() <= MOST_TURNS as usize + 1);
                assert!(turns.pauses.is_sorted_by(|a, b| a < b) && turns.kept[0].start >= pace.warm_up);
                assert!(turns.kept.iter().map(|range| range.len()).sum::<usize>() >= pace.window as usize);
            }
        }
    }

    #[test]
    fn a_cost_of_any_period_within_the_authors_run_is_kept_in_most_rounds() {
        let pace = Pace { period_ns: 50_000.0, warm_up: 50, window: 50, ..Pace::default() };
        for period in 2..=100 {
            let sees_it = |index| {
                turns(&[pace], Round { index, tolerance: 0.05 })
                    .remove(0)
                    .kept
                    .into_iter()
                    .flatten()
                    .any(|n| (n + 1) % period == 0)
            };
            assert!((0..16).filter(|&round| sees_it(round)).count() > 8, "one in {period}");
        }
    }
}
