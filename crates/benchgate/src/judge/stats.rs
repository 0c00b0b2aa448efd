//! Medians, with intervals that stay valid however often they are looked at.
//!
//! Whether a round falls above or below the true median is a coin toss, whatever the noise looks
//! like. Bet that rounds fall on one side, with the stake split over several odds: against the true
//! median the winnings are a martingale, and by Ville's inequality they *ever* reach `1 / risk` with
//! probability `risk` at most. Each end of the interval is the last value that they have not ruled out.

use crate::model::results::Estimate;

/// Each bet's guess at the chance of its side, and its share of the stake. Most goes on "always",
/// which is what clear cases show, and which then wins in eight rounds at a risk of 1%.
const BETS: [(f64, f64); 7] =
    [(1.0, 0.4), (0.95, 0.1), (0.9, 0.1), (0.8, 0.1), (0.7, 0.1), (0.62, 0.1), (0.56, 0.1)];

/// The median of `values`, with an interval once there are enough of them. Each end is wrong with
/// probability `risk` at most.
pub fn estimate(values: &[f64], risk: f64) -> Option<Estimate> {
    trimmed(values, trimmable(values.len(), risk))
}

/// The median with the plain sign test's 95% interval, which is good for one look and no verdict.
pub fn summary(values: &[f64]) -> Option<Estimate> {
    let n = values.len();
    let (mut log_chance, mut tail) = (-(n as f64) * 2f64.ln(), 0.0);
    let rare = (0..n / 2).take_while(|&k| {
        tail += log_chance.exp();
        log_chance += ((n - k) as f64 / (k + 1) as f64).ln();
        tail <= 0.025
    });
    trimmed(values, rare.last())
}

/// The interval is what is left once `trim` values are dropped at each end.
fn trimmed(values: &[f64], trim: Option<usize>) -> Option<Estimate> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let last = sorted.len().checked_sub(1)?;
    Some(Estimate {
        median: (sorted[last / 2] + sorted[sorted.len() / 2]) / 2.0,
        low: trim.map(|trim| sorted[trim]),
        high: trim.map(|trim| sorted[last - trim]),
    })
}

pub fn median(values: &[f64]) -> Option<f64> {
    trimmed(values, None).map(|estimate| estimate.median)
}

/// The most of `n` tosses that can fall on the wrong side and still refute a fair coin.
fn trimmable(n: usize, risk: f64) -> Option<usize> {
    let winnings = |wrong: usize| -> f64 {
        let log = |chance: f64, times: usize| {
            if times == 0 { 0.0 } else { times as f64 * (2.0 * chance).ln() }
        };
        BETS.iter().map(|&(p, stake)| stake * (log(p, n - wrong) + log(1.0 - p, wrong)).exp()).sum()
    };
    Vec::from_iter(0..n / 2).partition_point(|&wrong| winnings(wrong) >= 1.0 / risk).checked_sub(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The exact chance that a fair coin is found to favour heads at any of the first `looks` tosses.
    fn chance_of_any_miss(looks: usize, risk: f64) -> f64 {
        let mut alive = vec![1.0];
        for n in 1..=looks {
            let before = |tails: usize| alive.get(tails).copied().unwrap_or(0.0);
            let trim = trimmable(n, risk);
            alive = (0..=n)
                .map(|tails| match trim {
                    Some(trim) if tails <= trim => 0.0,
                    _ => (before(tails) + before(tails.wrapping_sub(1))) / 2.0,
                })
                .collect();
        }
        1.0 - alive.iter().sum::<f64>()
    }

    #[test]
    fn the_risk_holds_over_a_thousand_looks_and_is_not_wasted() {
        for risk in [0.05, 0.01, 0.0001] {
            let chance = chance_of_any_miss(1000, risk);
            assert!(chance <= risk && chance > risk / 2.0, "{chance} at {risk}");
        }
    }

    #[test]
    fn few_rounds_give_no_interval() {
        assert_eq!(estimate(&[], 0.01), None);
        assert_eq!(estimate(&[1.0; 7], 0.01).unwrap().low, None);
        let eight: Vec<_> = (1..=8).map(f64::from).collect();
        let expected = Estimate { median: 4.5, low: Some(1.0), high: Some(8.0) };
        assert_eq!(estimate(&eight, 0.01), Some(expected));
    }

    #[test]
    fn a_summary_has_the_ranks_of_the_binomial_distribution() {
        let ranks = |n| summary(&Vec::from_iter((1..=n).map(f64::from))).unwrap().interval();
        assert_eq!(ranks(5), None);
        assert_eq!(ranks(6), Some((1.0, 6.0)));
        assert_eq!(ranks(16), Some((4.0, 13.0)));
        assert_eq!(ranks(100), Some((40.0, 61.0)));
        assert_eq!(ranks(2000), Some((956.0, 1045.0)));
    }

    proptest::proptest! {
        #![proptest_config(crate::model::seeded(200))]
        #[test]
        fn the_interval_holds_the_median_and_ignores_order(drawn in proptest::collection::vec(0..20u8, 8..200)) {
            let mut values: Vec<_> = drawn.into_iter().map(f64::from).collect();
            let first = estimate(&values, 0.01).unwrap();
            assert!(first.low.unwrap() <= first.median && first.median <= first.high.unwrap());
            values.reverse();
            assert_eq!(estimate(&values, 0.01), Some(first));
        }
    }
}
