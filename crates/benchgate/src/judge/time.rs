//! Paired times against a limit.

use super::limit::{Evidence, FEWEST_ROUNDS, Rounds, Side, Times};
use super::stats;
use crate::measure::Reading;
use crate::model::results::{Bounds, Counter, Estimate, Note, Verdict};

/// The chance that a command passes when it should not. It is also the chance that it fails when
/// it should not.
const RISK: f64 = 0.01;
/// Divan's own loop takes about a cycle, so less than this cannot be told from nothing.
pub const TOO_FAST_NS: f64 = 0.3;
/// Threads that have hardly ever run together by then will not start to.
const ROUNDS_TO_GIVE_UP: usize = 32;
/// A counter is worked out from two figures of Divan's table, which have four digits each.
const COUNTER_ROUNDING: f64 = 0.005;

/// One round of a benchmark, and of the one that it is compared with.
#[derive(Clone, Debug)]
pub struct Observation {
    pub subject: Reading,
    pub versus: Option<Reading>,
}

impl Observation {
    /// The ratio or, with nothing to compare with, the time.
    pub fn value(&self) -> f64 {
        self.times(|reading| reading.mean_ns, None).value()
    }

    /// With a counter, the subject's time is that of as many items as `versus` has.
    fn times(&self, time: fn(&Reading) -> f64, per: Option<Counter>) -> Times {
        let Some(versus) = &self.versus else {
            return Times { subject: time(&self.subject), versus: 1.0 };
        };
        let items = per.and_then(|counter| self.items(counter)).unwrap_or(1.0);
        Times {
            subject: time(&self.subject).max(TOO_FAST_NS) / items,
            versus: time(versus).max(TOO_FAST_NS),
        }
    }

    /// How many the subject has for each one that `versus` has.
    fn items(&self, counter: Counter) -> Option<f64> {
        let versus = self.versus.as_ref()?.counters.get(&counter)?;
        Some(self.subject.counters.get(&counter)? / versus).filter(|ratio| ratio.is_normal())
    }

    fn threads_apart(&self) -> bool {
        self.subject.threads_apart
            || self.versus.as_ref().is_some_and(|versus| versus.threads_apart)
    }
}

pub struct Judged {
    pub verdict: Verdict,
    pub estimate: Option<Estimate>,
    /// The value of each round that counted.
    pub rounds: Vec<f64>,
    pub note: Option<Note>,
    /// The counter whose items the times were divided by.
    pub per: Option<Counter>,
    /// Whether more rounds would be of no use.
    pub is_settled: bool,
}

pub fn is_too_fast<'a>(readings: impl Iterator<Item = &'a Reading>) -> bool {
    let times: Vec<_> = readings.map(|reading| reading.mean_ns).collect();
    stats::median(&times).is_some_and(|median| median < TOO_FAST_NS)
}

/// `rows` is how many verdicts the command gives. It fails if any row does, so the rows share the
/// risk of a wrong failure. It passes only if all do, so each may take the whole risk of a wrong pass.
fn against(
    observations: &[Observation],
    bounds: Bounds,
    rows: usize,
    per: Option<Counter>,
) -> Judged {
    let together = observations.iter().filter(|round| !round.threads_apart()).count();
    let are_apart = 2 * together < observations.len();
    let counted = || observations.iter().filter(|round| are_apart || !round.threads_apart());
    let rounds = Rounds {
        means: counted().map(|round| round.times(|reading| reading.mean_ns, per)).collect(),
        steady: counted().map(|round| round.times(|reading| reading.steady_ns, per)).collect(),
    };

    // Each limit, with the side of it that holds, and the side that does not.
    let min = bounds.min.map(|min| (min, Side::Above, Side::Below));
    let limits = Vec::from_iter(
        min.into_iter().chain(bounds.max.map(|max| (max, Side::Below, Side::Above))),
    );
    let failing_risk = RISK / (rows * limits.len()).max(1) as f64;
    let broken =
        limits.iter().find_map(|&(limit, _, outside)| rounds.show(outside, limit, failing_risk));
    let held = || {
        let each = limits.iter().map(|&(limit, inside, _)| rounds.show(inside, limit, RISK));
        each.collect::<Option<Vec<_>>>()?.pop().filter(|_| !are_apart)
    };
    let (verdict, Evidence { estimate, values }) = if let Some(evidence) = broken {
        (Verdict::Fail, evidence)
    } else if let Some(evidence) = held() {
        (Verdict::Pass, evidence)
    } else {
        (Verdict::Undecided, rounds.evidence_of_means(failing_risk))
    };
    Judged {
        verdict,
        estimate,
        note: are_apart.then_some(Note::ThreadsApart),
        per,
        is_settled: verdict != Verdict::Undecided
            || (are_apart && values.len() >= ROUNDS_TO_GIVE_UP),
        rounds: values,
    }
}

/// A kind of counter that both sides have, with different values. Of several, the least favourable.
fn changed_counter(observations: &[Observation]) -> Option<Counter> {
    let items = |counter| {
        let each: Vec<_> = observations.iter().filter_map(|round| round.items(counter)).collect();
        Some((counter, stats::median(&each).filter(|items| items.ln().abs() > COUNTER_ROUNDING)?))
    };
    let changed = Counter::ALL.into_iter().filter_map(items);
    changed.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(counter, _)| counter)
}

/// Whether the subject, and whether what it is compared with, is too fast to time.
fn too_fast(observations: &[Observation]) -> (bool, bool) {
    if observations.len() < FEWEST_ROUNDS {
        return (false, false);
    }
    (
        is_too_fast(observations.iter().map(|round| &round.subject)),
        is_too_fast(observations.iter().filter_map(|round| round.versus.as_ref())),
    )
}

/// A time rule.
pub fn rule(observations: &[Observation], bounds: Bounds, rows: usize) -> Judged {
    let judged = against(observations, bounds, rows, None);
    match too_fast(observations) {
        (_, true) => judged.overruled_by(Note::VersusTooFast),
        (true, false) => Judged { note: Some(Note::TooFast), ..judged },
        (false, false) => judged,
    }
}

/// A new build against the base, where `threshold` is the slowdown to allow.
pub fn comparison(observations: &[Observation], threshold: f64, rows: usize) -> Judged {
    let limit = 1.0 + threshold;
    let per = changed_counter(observations);
    let judged = against(observations, Bounds { min: None, max: Some(limit) }, rows, per);
    match (too_fast(observations), judged.verdict) {
        ((true, true), _) => judged.overruled_by(Note::TooFast),
        ((true, false), Verdict::Pass) => Judged { note: Some(Note::OptimisedAway), ..judged },
        (_, Verdict::Pass) => {
            let medians: Vec<_> = observations
                .iter()
                .map(|round| round.times(|r| r.median_ns, per).value())
                .collect();
            let slower = stats::estimate(&medians, RISK)
                .filter(|ratio| ratio.low.is_some_and(|low| low > limit));
            Judged {
                note: slower.map(|ratio| Note::MedianSlower { ratio: ratio.median }),
                ..judged
            }
        }
        _ => judged,
    }
}

impl Judged {
    /// `note` says why these rounds give no ratio.
    pub fn overruled_by(self, note: Note) -> Self {
        Self {
            verdict: note.verdict(),
            estimate: None,
            rounds: Vec::new(),
            note: Some(note),
            per: None,
            is_settled: true,
        }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    /// The factor by which the machine slows the `n`th process.
    type Noise = fn(&mut Rng, usize) -> f64;

    const NOISES: [(&str, Noise); 3] = [
        ("heavy tails", |rng, _| 1.0 + 0.02 / (1.0 - rng.f64())),
        ("drift", |rng, n| (1.5 + 0.5 * (n as f64 / 40.0).sin()) * (1.0 + 0.03 * rng.f64())),
        ("two modes", |rng, _| if rng.f64() < 0.3 { 1.6 } else { 1.0 } + 0.03 * rng.f64()),
    ];

    fn reading(ns: f64) -> Reading {
        Reading { mean_ns: ns, steady_ns: ns, median_ns: ns, ..Reading::default() }
    }

    /// Looks after every round, as a command does, until there is a verdict.
    fn gate(rng: &mut Rng, noise: Noise, ratio: f64, rows: usize, rounds: usize) -> Verdict {
        let mut observations = Vec::new();
        let start = rng.usize(..1000);
        for round in 0..rounds {
            let mut pair = [0, 1].map(|side| 100.0 * noise(rng, start + 2 * round + side));
            rng.shuffle(&mut pair);
            observations.push(Observation {
                subject: reading(pair[0] * ratio),
                versus: Some(reading(pair[1])),
            });
            match comparison(&observations, 0.05, rows).verdict {
                Verdict::Undecided => {}
                verdict => return verdict,
            }
        }
        Verdict::Undecided
    }

    /// On the limit itself, the hardest place, a pass is wrong and so is a failure.
    #[test]
    fn the_stated_risk_holds_with_repeated_looks_and_many_rows() {
        let mut rng = Rng::with_seed(1);
        for (name, noise) in NOISES {
            for (rows, commands) in [(1, 1000), (10, 200)] {
                let mut command = || (0..rows).map(|_| gate(&mut rng, noise, 1.05, rows, 30)).min();
                let verdicts: Vec<_> = (0..commands).filter_map(|_| command()).collect();
                for wrong in [Verdict::Pass, Verdict::Fail] {
                    let times = verdicts.iter().filter(|&&verdict| verdict == wrong).count();
                    assert!(
                        times as f64 <= RISK * f64::from(commands),
                        "{name}, {rows} rows: {times} × {wrong:?}"
                    );
                }
            }
        }
    }

    #[test]
    fn equal_work_passes_and_a_tenth_more_fails() {
        let mut rng = Rng::with_seed(2);
        for (name, noise) in NOISES {
            for _ in 0..20 {
                assert_eq!(gate(&mut rng, noise, 1.0, 10, 1000), Verdict::Pass, "{name}");
                assert_eq!(gate(&mut rng, noise, 1.1, 10, 1000), Verdict::Fail, "{name}");
            }
        }
    }

    #[test]
    fn a_lower_limit_and_an_absolute_one_are_judged_too() {
        let times = vec![Observation { subject: reading(40.0), versus: None }; 12];
        let verdict = |min, max| rule(&times, Bounds { min, max }, 1).verdict;
        assert_eq!(verdict(Some(41.0), None), Verdict::Fail);
        assert_eq!(verdict(None, Some(39.0)), Verdict::Fail);
        assert_eq!(verdict(Some(39.0), Some(41.0)), Verdict::Pass);
    }

    #[test]
    fn a_ratio_just_inside_its_limit_takes_more_rounds() {
        let close = Observation { subject: reading(104.5), versus: Some(reading(100.0)) };
        let verdict = |rounds| comparison(&vec![close.clone(); rounds], 0.05, 1).verdict;
        assert_eq!([verdict(8), verdict(100)], [Verdict::Undecided, Verdict::Pass]);
    }
}
