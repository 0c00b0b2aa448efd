//! Failed comparisons that have one cause, told as one finding.

use std::collections::{HashMap, HashSet};

use super::findings::{self, Finding, continued};
use super::report::{Run, full_name};
use crate::model::results::{Comparison, Verdict};
use crate::model::units;
use crate::render::words::causes::{self, Culprit};
use crate::render::words::figures;

/// Besides the cause that a group shares.
const OTHER_CAUSES_SHOWN: usize = 2;
/// The table has them all.
const BENCHMARKS_SHOWN: usize = 20;

/// [`findings::all`], with one finding for the failures of a build whose main cause is the same.
pub fn findings_by_cause(run: &Run) -> Vec<Finding> {
    let rows = &run.results.comparisons;
    let mut groups = HashMap::<_, Vec<_>>::new();
    for (at, row) in rows.iter().enumerate().filter(|(_, row)| row.verdict == Verdict::Fail) {
        let main_cause = causes::culprits(&row.causes).first().map(|culprit| culprit.function);
        groups.entry((&row.build, main_cause)).or_default().push(at);
    }
    let mut all: Vec<_> = findings::all(run).into_iter().map(Some).collect();
    // The findings of comparisons follow those of rules, in the order of their rows.
    let of_rows = &mut all[run.results.rules.len()..];
    for members in groups.into_values().filter(|members| members.len() > 1) {
        members.iter().for_each(|&at| of_rows[at] = None);
        of_rows[members[0]] =
            Some(together(run, &Vec::from_iter(members.iter().map(|&at| &rows[at]))));
    }
    all.into_iter().flatten().collect()
}

fn together(run: &Run, rows: &[&Comparison]) -> Finding {
    let own: Vec<_> = rows.iter().map(|row| details(run, row)).collect();
    let is_shared = |detail: &&Detail| own.iter().all(|each| each.contains(detail));
    let shared: Vec<_> = own[0].iter().filter(is_shared).collect();

    let mut facts = shared_causes(run, rows);
    if rows.iter().all(|row| row.sampled_code_changed.is_none()) && has_samples(run) {
        facts.push(("cause", "not looked for, as only the worst failures are sampled".to_owned()));
    }
    let mut lines = Vec::new();
    for (row, details) in rows.iter().zip(&own).take(BENCHMARKS_SHOWN) {
        lines.push(times(run, row));
        let particular = details.iter().filter(|detail| !shared.contains(detail));
        lines.extend(particular.map(|(name, lines)| format!("  {name}: {}", lines.join("; "))));
    }
    let left_out = rows.len().saturating_sub(BENCHMARKS_SHOWN);
    lines.extend((left_out > 0).then(|| format!("… and {left_out} more")));
    facts.extend(continued("failed", lines));
    facts.extend(shared.into_iter().flat_map(|(name, lines)| continued(name, lines.clone())));
    let name = full_name(&format!("{} benchmarks", rows.len()), Some(&rows[0].build));
    Finding::new(Verdict::Fail, run.tagged(&name), facts, None)
}

fn has_samples(run: &Run) -> bool {
    run.results.comparisons.iter().any(|row| row.sampled_code_changed.is_some())
}

/// A fact's name, and its lines.
type Detail = (&'static str, Vec<String>);

/// What a row's own finding says, apart from its causes and its times.
fn details(run: &Run, row: &Comparison) -> Vec<Detail> {
    let mut details = Vec::<Detail>::new();
    for (name, line) in findings::comparison_without_causes(run, row).facts {
        match (name, details.last_mut()) {
            ("base" | "new" | "ratio", _) => {}
            ("", Some((_, lines))) => lines.push(line),
            _ => details.push((name, vec![line])),
        }
    }
    details
}

fn times(run: &Run, row: &Comparison) -> String {
    let times =
        run.sides(row).map(|side| figures::median(side.and_then(|side| side.time_ns), units::time));
    let per = row.per.map(|counter| format!(" {}", figures::per(counter))).unwrap_or_default();
    let ratio = figures::median(row.ratio, units::ratio);
    format!("{ratio}{per} {} ({} → {})", row.name, times.base, times.new)
}

/// Each function is described as it was found in the worst row that has it.
fn shared_causes(run: &Run, rows: &[&Comparison]) -> Vec<(&'static str, String)> {
    let of_rows: Vec<_> = rows.iter().map(|row| causes::culprits(&row.causes)).collect();
    let mut seen = HashSet::new();
    let distinct = of_rows.iter().flatten().filter(|culprit| seen.insert(culprit.function));
    let shown = distinct.enumerate().filter(|(rank, culprit)| *rank == 0 || culprit.has_changed());
    let mut facts = Vec::new();
    for (_, culprit) in shown.take(1 + OTHER_CAUSES_SHOWN) {
        let has_it = |all: &&Vec<Culprit>| all.iter().any(|each| each.function == culprit.function);
        let (mut lines, count) =
            (culprit.lines(&run.short_names, false), of_rows.iter().filter(has_it).count());
        if count < rows.len() {
            lines[0] += &format!(" (in {count} of them)");
        }
        facts.extend(continued(if facts.is_empty() { "cause" } else { "also" }, lines));
    }
    facts
}
