//! Decides on which side of a limit a mean lies, from rounds that the machine has disturbed.
//!
//! Each round gives two values. The *mean* is what a verdict is about, but each interrupt moves it.
//! The *steady* mean has the benchmark's own costs, as far as they fall on the same calls in every
//! run, and hardly any interrupts. A side of the limit is shown in one of two ways:
//!
//! 1. The interval of the means lies on that side.
//! 2. The interval of the steady means does, and the means do not disagree: their median lies on
//!    that side too, and their interval comes within [`SLACK`] of doing so.
//!
//! The two share the risk. So the risk holds at the limit for costs that repeat from run to run,
//! and at `SLACK` beyond it for costs that fall on random calls.

use super::stats;
use crate::model::results::Estimate;

pub const SLACK: f64 = 0.05;
/// The second way's share of the risk. It then still wins in eight rounds at a risk of 1%.
const STEADY_SHARE: f64 = 0.8;
pub const FEWEST_ROUNDS: usize = 8;
/// Consecutive rounds share the same background load, so they are not fully independent. An early
/// verdict must therefore clear its limit by a margin: this share of the distance from 1 to the
/// limit, within these bounds. The margin shrinks as rounds are added.
const MARGIN_SHARE: f64 = 0.3;
const MARGINS: (f64, f64) = (0.001, 0.015);

/// The times of one round. With nothing to compare with, `versus` is 1.
#[derive(Clone, Copy)]
pub struct Times {
    pub subject: f64,
    pub versus: f64,
}

impl Times {
    pub fn value(self) -> f64 {
        self.subject / self.versus
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Below,
    Above,
}

/// An estimate, and the rounds' values that it was made from.
#[derive(Clone)]
pub struct Evidence {
    pub estimate: Option<Estimate>,
    pub values: Vec<f64>,
}

impl Evidence {
    fn of(rounds: &[Times], risk: f64) -> Self {
        let values: Vec<_> = rounds.iter().map(|round| round.value()).collect();
        Self { estimate: stats::estimate(&values, risk), values }
    }

    fn lies(&self, side: Side, limit: f64) -> bool {
        let interval = self.estimate.and_then(|estimate| estimate.interval());
        interval.is_some_and(
            |(low, high)| if side == Side::Below { high <= limit } else { low > limit },
        )
    }
}

pub struct Rounds {
    pub means: Vec<Times>,
    pub steady: Vec<Times>,
}

impl Rounds {
    pub fn evidence_of_means(&self, risk: f64) -> Evidence {
        Evidence::of(&self.means, (1.0 - STEADY_SHARE) * risk)
    }

    /// The evidence that the true value lies on this side of the limit, if there is enough.
    pub fn show(&self, side: Side, limit: f64, risk: f64) -> Option<Evidence> {
        if self.total_contradicts(side, limit) {
            return None;
        }
        let towards_side =
            |factor: f64| if side == Side::Below { limit / factor } else { limit * factor };
        let first_margin = (MARGIN_SHARE * limit.ln().abs()).clamp(MARGINS.0, MARGINS.1);
        let shrinking = (FEWEST_ROUNDS as f64 / self.means.len() as f64).sqrt();
        let strict = towards_side(1.0 + first_margin * shrinking);

        let means = self.evidence_of_means(risk);
        if means.lies(side, strict) {
            return Some(means);
        }
        let [steady, means] =
            [&self.steady, &self.means].map(|each| Evidence::of(each, STEADY_SHARE * risk));
        let median_agrees =
            means.estimate.is_some_and(|e| (e.median <= strict) == (side == Side::Below));
        let means_agree = median_agrees && means.lies(side, towards_side(1.0 / (1.0 + SLACK)));
        (means_agree && steady.lies(side, strict)).then_some(steady)
    }

    /// A cost that only some rounds meet moves no median, but it does move the total time. This
    /// asks whether the total lies on the other side by more than its standard error, which one
    /// stray round cannot bring about.
    fn total_contradicts(&self, side: Side, limit: f64) -> bool {
        let sign = if side == Side::Below { 1.0 } else { -1.0 };
        let excesses = self.means.iter().map(|round| sign * (round.subject - limit * round.versus));
        let rounds = self.means.len() as f64;
        let mean = excesses.clone().sum::<f64>() / rounds;
        let variance = excesses.map(|excess| (excess - mean).powi(2)).sum::<f64>() / (rounds - 1.0);
        mean > (variance / rounds).sqrt()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIMIT: f64 = 1.05;

    fn rounds(means: &[f64], steady: &[f64]) -> Rounds {
        let times =
            |values: &[f64]| values.iter().map(|&subject| Times { subject, versus: 1.0 }).collect();
        Rounds { means: times(means), steady: times(steady) }
    }

    /// The exact chance of being found below the limit at any of the first 300 looks, if a fair coin
    /// puts each round low or high. `round` gives the mean and the steady mean for each side of it.
    fn chance_of_a_pass(round: impl Fn(bool) -> (f64, f64), risk: f64) -> f64 {
        // By the number of high rounds: the chance of getting there without a pass.
        let mut open = vec![1.0];
        for looks in 1..=300 {
            let before = |high: usize| open.get(high).copied().unwrap_or(0.0);
            let passes = |high: usize| {
                let (means, steady): (Vec<_>, Vec<_>) = (0..looks).map(|n| round(n < high)).unzip();
                rounds(&means, &steady).show(Side::Below, LIMIT, risk).is_some()
            };
            let passing = Vec::from_iter(0..=looks).partition_point(|&high| passes(high));
            let reached = |high: usize| (before(high) + before(high.wrapping_sub(1))) / 2.0;
            open =
                (0..=looks).map(|high| if high < passing { 0.0 } else { reached(high) }).collect();
        }
        1.0 - open.iter().sum::<f64>()
    }

    /// The high rounds are only just beyond, so that nothing but the sign tests stands in the way.
    #[test]
    fn the_risk_holds_at_the_limit_for_repeating_costs_and_at_the_slack_for_random_ones() {
        let beyond = |limit: f64, is_high| if is_high { limit + 1e-9 } else { 0.5 };
        for risk in [0.05, 0.01] {
            let repeating =
                chance_of_a_pass(|high| (beyond(LIMIT, high), beyond(LIMIT, high)), risk);
            let random = chance_of_a_pass(|high| (beyond(LIMIT * (1.0 + SLACK), high), 1.0), risk);
            for chance in [repeating, random] {
                assert!(chance <= risk && chance > risk / 4.0, "{chance} at {risk}");
            }
        }
    }

    #[test]
    fn steady_means_decide_sooner_but_never_against_the_means() {
        let passes = |means: &[f64], steady| {
            rounds(means, &vec![steady; means.len()]).show(Side::Below, LIMIT, 0.01).is_some()
        };
        let interrupted = [1.0, 1.08, 1.0, 0.93, 1.0, 1.0, 1.06, 1.0];
        assert!(passes(&interrupted, 1.0) && !passes(&interrupted, 1.06));
        assert!(!passes(&[1.07; 200], 1.0), "a cost at random calls, within the slack");
        assert!(passes(&[1.0; 11], 1.5), "the same work, spread more evenly");
    }

    #[test]
    fn a_large_cost_in_a_few_rounds_holds_up_a_pass_and_one_stray_round_does_not() {
        let passes = |costly: usize| {
            let means: Vec<_> =
                (0..40).map(|round| if round < costly { 9.0 } else { 1.0 }).collect();
            rounds(&means, &[1.0; 40]).show(Side::Below, LIMIT, 0.01).is_some()
        };
        assert_eq!([0, 1, 3].map(passes), [true, true, false]);
    }
}
