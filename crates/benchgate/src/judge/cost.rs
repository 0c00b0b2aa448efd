//! Instructions and memory of a new build against the base's.

use crate::model::Pair;
use crate::model::results::{Cost, CostCheck, Verdict};

/// Keeps the rounding of a mean from deciding anything.
const SLACK: f64 = 1.0 + 1e-9;

/// An infinite `max_ratio` allows anything, even where the base's cost is 0.
pub fn check(cost: Cost, max_ratio: f64, measured: Pair<Option<f64>>) -> CostCheck {
    let verdict = match measured.both() {
        _ if max_ratio.is_infinite() => Verdict::Pass,
        Some(Pair { base, new }) => super::pass_if(new <= base * max_ratio * SLACK),
        None => Verdict::Error,
    };
    let max_ratio = max_ratio.is_finite().then_some(max_ratio);
    CostCheck { cost, max_ratio, base: measured.base, new: measured.new, verdict }
}
