//! One verdict in full: what was measured, against what, and the code behind it.

use super::accepting;
use super::report::{Run, full_name};
use crate::model::results::{
    Benchmark, Comparison, Edited, Note, Presence, RuleResult, Unmatched, Verdict,
};
use crate::model::units;
use crate::render::words::figures::{self, Figure};
use crate::render::words::{causes, policy, verdicts};

const OFFENDING_SHOWN: usize = 16;
const TOO_CLOSE: &str = "it is too close to its limit, or too noisy, to decide in the time allowed";

pub struct Finding {
    pub verdict: Verdict,
    pub name: String,
    /// A rule's file and line.
    pub place: Option<String>,
    /// A fact with an empty name goes on from the one before it.
    pub facts: Vec<(&'static str, String)>,
    /// Offending instructions, or what a crashed process printed.
    pub lines: Vec<String>,
    /// The entry that would accept it alone.
    pub acceptance: Vec<String>,
}

impl Finding {
    pub(super) fn new(
        verdict: Verdict,
        name: String,
        mut facts: Vec<(&'static str, String)>,
        note: Option<&Note>,
    ) -> Self {
        let fallback = (verdict == Verdict::Undecided).then(|| TOO_CLOSE.to_owned());
        facts.extend(note.map(verdicts::explained).or(fallback).map(|words| ("note", words)));
        Self {
            verdict,
            name,
            place: None,
            facts,
            lines: verdicts::output(note),
            acceptance: Vec::new(),
        }
    }
}

/// One for each rule, comparison and unmatched benchmark or, in a `run`, for each benchmark.
pub fn all(run: &Run) -> Vec<Finding> {
    let results = &run.results;
    let mut findings: Vec<_> = results.rules.iter().map(rule).collect();
    findings.extend(results.comparisons.iter().map(|row| comparison(run, row)));
    findings.extend(results.unmatched.iter().map(|row| unmatched(run, row)));
    if findings.is_empty() {
        findings.extend(results.benchmarks.iter().map(benchmark));
    }
    for finding in &mut findings {
        finding.name = run.tagged(&finding.name);
    }
    findings
}

fn rule(rule: &RuleResult) -> Finding {
    let place = format!("{}:{}", rule.file, rule.line);
    let mut facts = Vec::from_iter(rule.versus.clone().map(|versus| ("versus", versus)));
    facts.extend([("measured", rule.measured.clone()), ("limit", rule.limit.clone())]);
    facts.extend(
        rule.why.as_ref().map(|why| ("why", why.trim().lines().collect::<Vec<_>>().join(" "))),
    );
    facts.push(("rule", place.clone()));
    let mut finding = Finding::new(rule.verdict, rule.name.clone(), facts, rule.note.as_ref());
    finding.place = Some(place);
    finding.lines.extend(rule.offending.iter().take(OFFENDING_SHOWN).cloned());
    if rule.offending.len() > OFFENDING_SHOWN {
        finding.lines.push(format!("… and {} more", rule.offending.len() - OFFENDING_SHOWN));
    }
    finding
}

/// The times, the limits and the kernel.
pub fn comparison_facts(run: &Run, row: &Comparison) -> Vec<(&'static str, String)> {
    let mut facts = Vec::new();
    let sides = run.sides(row).map(|side| side.filter(|side| side.time_ns.is_some()).map(timed));
    facts.extend(sides.base.map(|time| ("base", time)));
    facts.extend(sides.new.map(|time| ("new", time)));
    if row.ratio.is_some() {
        let per = row
            .per
            .map(|counter| format!(" {}, as the sides' counters differ", figures::per(counter)));
        facts
            .push(("ratio", figures::estimate(row.ratio, units::ratio) + &per.unwrap_or_default()));
        facts.push(("limit", format!("at most {}", units::ratio(run.limit(row)))));
    }
    facts.extend(row.edited.as_ref().map(|edited| match edited {
        Edited::Checked { ratio, .. } => {
            let ratio = figures::estimate(*ratio, units::ratio);
            ("edited", format!("the new benchmark takes {ratio} of its time with the old library"))
        }
        Edited::Unchecked { why } => unchecked(why),
    }));
    facts.extend(row.costs.iter().map(|check| ("cost", policy::cost(check))));
    facts.extend(row.accepted.clone().map(|why| ("accepted", why)));
    let changes = row.code.iter().flat_map(|code| code.how.split("; "));
    facts.extend(continued("kernel", changes.map(String::from)));
    facts
}

/// One fact in several lines.
pub(super) fn continued(
    name: &'static str,
    lines: impl IntoIterator<Item = String>,
) -> impl Iterator<Item = (&'static str, String)> {
    [name].into_iter().chain(std::iter::repeat("")).zip(lines)
}

fn unchecked(why: &str) -> (&'static str, String) {
    ("edited", format!("could not be checked against the old library: {why}"))
}

fn comparison(run: &Run, row: &Comparison) -> Finding {
    let mut finding = comparison_without_causes(run, row);
    let culprits = causes::culprits(&row.causes);
    let lines = culprits.iter().map(|culprit| culprit.lines(&run.short_names, true));
    finding.facts.splice(..0, lines.flat_map(|lines| continued("cause", lines)));
    finding
}

pub(super) fn comparison_without_causes(run: &Run, row: &Comparison) -> Finding {
    let mut facts = comparison_facts(run, row);
    let mut changes = Vec::new();
    for (figure, values) in run.sides(row).both().into_iter().flat_map(Figure::of_both) {
        if figure.differs(values) {
            changes.push(format!(
                "{} {} → {}",
                figure.key(),
                figure.show(values.base),
                figure.show(values.new)
            ));
        }
    }
    facts.extend((!changes.is_empty()).then(|| ("counts", changes.join(", "))));
    facts.extend(
        causes::caveat(&row.causes, row.sampled_code_changed)
            .map(|caveat| ("note", caveat.to_owned())),
    );

    facts.extend(row.explain_with.clone().map(|command| ("passes", command)));

    let mut finding =
        Finding::new(row.verdict, full_name(&row.name, Some(&row.build)), facts, row.note.as_ref());
    if row.verdict == Verdict::Fail && accepting::is_possible(run) {
        finding.acceptance = policy::accepting(&[row]);
    }
    finding
}

fn unmatched(run: &Run, row: &Unmatched) -> Finding {
    let added = run.benchmark(&row.build, &row.name);
    let change = match (row.change, row.verdict) {
        (Presence::Added, _) => "added",
        (Presence::Removed, Some(Verdict::Fail)) => {
            "removed: the base has it, and this build lacks, ignores or skips it; --allow-removed allows that"
        }
        (Presence::Removed, _) => "removed",
    };
    let mut facts = vec![("change", change.to_owned())];
    facts.extend(added.map(|added| ("time", timed(added))));
    facts.extend(row.unchecked.as_deref().map(unchecked));
    facts.extend(row.accepted.clone().map(|why| ("accepted", why)));
    let (verdict, note) =
        (row.verdict.unwrap_or(Verdict::NotRun), added.and_then(|added| added.note.as_ref()));
    let mut finding = Finding::new(verdict, full_name(&row.name, Some(&row.build)), facts, note);
    if verdict == Verdict::Fail && accepting::is_possible(run) {
        finding.acceptance = policy::accepting_removal([row.name.as_str()]);
    }
    finding
}

fn benchmark(benchmark: &Benchmark) -> Finding {
    let mut facts = vec![("time", timed(benchmark))];
    facts.extend(
        Figure::all()
            .filter_map(|figure| Some((figure.key(), figure.show(Some(figure.of(benchmark)?))))),
    );
    Finding::new(benchmark.verdict(), benchmark.name.clone(), facts, benchmark.note.as_ref())
}

/// Its time, and its throughput if it has one.
pub fn timed(benchmark: &Benchmark) -> String {
    let (time, throughput) =
        (figures::estimate(benchmark.time_ns, units::time), figures::throughput(benchmark));
    if throughput.is_empty() { time } else { format!("{time}, {throughput}") }
}
