//! The verdict line. It holds no users' text.

use std::collections::BTreeMap;

use super::report::{Report, Run};
use crate::model::results::{Note, Presence, Results, Verdict};
use crate::model::units;
use crate::render::words::verdicts;
use crate::sys::text::counted;

pub fn of(report: &Report) -> String {
    let all = || report.runs.iter().map(|run| &run.results);
    let is_gate = all().any(|results| !results.rules.is_empty() || results.is_comparison());
    let mut tally = Tally::default();
    all().for_each(|results| tally.add(results));

    let mut parts = tally.parts(is_gate);
    let mut line = match report.verdict() {
        Verdict::Pass if !tally.verdicts.keys().any(|verdict| verdict.is_judged()) => {
            ["Nothing to judge".to_owned()].into_iter().chain(parts).collect::<Vec<_>>().join("; ")
        }
        Verdict::Pass if !is_gate => {
            parts.remove(0);
            let measured =
                format!("Measured {}", counted(tally.verdicts[&Verdict::Pass], "benchmark"));
            if parts.is_empty() { measured } else { format!("{measured}; {}", parts.join(", ")) }
        }
        Verdict::Pass | Verdict::Accepted | Verdict::ReportOnly => {
            format!("PASS: {}", parts.join(", "))
        }
        Verdict::NotRun | Verdict::OutOfScope => format!("NOT JUDGED: {}", parts.join(", ")),
        verdict => format!("{}: {}", verdicts::verdict(verdict), parts.join(", ")),
    };
    if let [only] = &report.runs[..]
        && let Some(threshold) = only.results.threshold
    {
        line += &format!(", at a threshold of {}", units::percent(threshold));
        if only.results.comparisons.iter().any(|row| row.threshold.is_some()) {
            line += " or the policy's own";
        }
    }
    let gains = report.runs.iter().flat_map(Run::gains).map(|(_, ratio)| ratio);
    if let Some(best) = gains.clone().reduce(f64::min) {
        line += &format!(". {} faster, ", gains.count());
        line += &format!("at best {} the time", units::ratio(best));
    }
    if let Some(part) = all().find_map(|results| results.part) {
        line += &format!(". This is only part {}", part.partition);
    }
    if all().any(|results| !results.loosened.is_empty()) {
        line += ". This change loosens the policy";
    }
    if all().any(|results| results.out_of_budget) {
        line += ". The time ran out; a larger --budget may decide the rest";
    }
    line
}

#[derive(Default)]
struct Tally {
    verdicts: BTreeMap<Verdict, usize>,
    /// The notes of the rows that passed.
    on_passes: BTreeMap<&'static str, usize>,
    /// The rows that have no verdict of their own to count, by the reason.
    remarks: BTreeMap<String, usize>,
}

impl Tally {
    fn add(&mut self, results: &Results) {
        if results.rules.is_empty() && !results.is_comparison() {
            results
                .benchmarks
                .iter()
                .for_each(|row| self.add_row(row.verdict(), row.note.as_ref()));
        }
        results.rules.iter().for_each(|row| self.add_row(row.verdict, row.note.as_ref()));
        results.comparisons.iter().for_each(|row| self.add_row(row.verdict, row.note.as_ref()));
        for row in &results.unmatched {
            self.remark(match (row.change, row.verdict) {
                (Presence::Removed, Some(Verdict::Accepted)) => "removed (accepted)",
                (Presence::Added, Some(Verdict::Error)) => "added (crashed)",
                (change, _) => verdicts::presence(change),
            });
        }
    }

    fn add_row(&mut self, verdict: Verdict, note: Option<&Note>) {
        match (verdict, note) {
            (Verdict::NotRun, Some(note @ (Note::Skipped | Note::TooFast))) => {
                return self.remark(verdicts::brief(note));
            }
            (Verdict::NotRun, Some(Note::Crashed { .. })) => {
                return self.remark("not run (counting failed)");
            }
            (Verdict::NotRun, Some(note)) => {
                return self.remark(&format!("not run ({})", verdicts::brief(note)));
            }
            (Verdict::Accepted, Some(note @ Note::KnownBroken)) => {
                return self.remark(verdicts::brief(note));
            }
            (Verdict::Pass, Some(note)) => {
                *self.on_passes.entry(verdicts::brief(note)).or_default() += 1
            }
            _ => {}
        }
        *self.verdicts.entry(verdict).or_default() += 1;
    }

    fn remark(&mut self, words: &str) {
        *self.remarks.entry(words.to_owned()).or_default() += 1;
    }

    fn parts(&self, is_gate: bool) -> Vec<String> {
        let mut parts = Vec::new();
        for (&verdict, count) in &self.verdicts {
            let words = match verdict {
                Verdict::Error => "could not be judged",
                Verdict::Fail => "failed",
                Verdict::Undecided => "undecided",
                Verdict::ReportOnly => "only reported",
                Verdict::Pass if is_gate => "passed",
                Verdict::Pass => "measured",
                Verdict::NotRun | Verdict::Accepted | Verdict::OutOfScope => {
                    verdicts::verdict(verdict)
                }
            };
            parts.push(format!("{count} {words}"));
            if verdict == Verdict::Pass {
                parts.extend(
                    self.on_passes.iter().map(|(words, count)| format!("{count} of them {words}")),
                );
            }
        }
        parts.extend(self.remarks.iter().map(|(words, count)| format!("{count} {words}")));
        parts
    }
}
