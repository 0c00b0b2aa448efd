//! Counts against their limits.

use crate::model::results::{Check, Counts, Found, Limit, Note, Verdict};

/// Means of exact counts are compared to this precision, so that rounding decides nothing.
const PRECISION: f64 = 1e9;

pub struct Judged {
    pub verdict: Verdict,
    pub checks: Vec<Check>,
    pub note: Option<Note>,
}

pub fn judge(limits: &[Limit], counts: &Counts, versus: Option<&Counts>) -> Judged {
    let mut judged = Judged { verdict: Verdict::Pass, checks: Vec::new(), note: None };
    for limit in limits {
        let (value, bounds) = match limit {
            Limit::Amount(quantity, bounds) => (counts.get(*quantity), bounds),
            Limit::Extra(quantity, bounds) => {
                let both =
                    counts.get(*quantity).zip(versus.and_then(|versus| versus.get(*quantity)));
                (both.map(|(own, others)| own - others), bounds)
            }
            _ => unreachable!("a count rule has no other limits"),
        };
        let value = value.map(|value| (value * PRECISION).round() / PRECISION);
        let verdict = value.map_or(Verdict::Error, |value| super::pass_if(bounds.hold(value)));
        judged.verdict = judged.verdict.min(verdict);
        if value.is_none() {
            judged.note = Some(Note::AllocationsUnknown);
        }
        judged.checks.push(Check { limit: limit.clone(), found: value.map(Found::Number) });
    }
    judged
}
