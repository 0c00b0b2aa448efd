//! Sets each member of a group against its fastest.

use super::stats;
use crate::model::results::Estimate;

/// Takes each member's ratios to one common anchor, round by round, and gives its ratio to the
/// member whose median is least. So none is below 1, whichever the anchor was.
pub fn against_fastest(ratios: &[Vec<f64>]) -> Vec<Option<Estimate>> {
    let estimates: Vec<_> = ratios.iter().map(|ratios| stats::summary(ratios)).collect();
    let least =
        estimates.iter().flatten().map(|estimate| estimate.median).fold(f64::INFINITY, f64::min);
    let rescale = |estimate: Estimate| Estimate {
        median: estimate.median / least,
        low: estimate.low.map(|low| low / least),
        high: estimate.high.map(|high| high / least),
    };
    estimates.into_iter().map(|estimate| estimate.map(rescale)).collect()
}
