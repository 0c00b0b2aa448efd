//! Measures a lineup, and gives each of its rows a verdict.

use std::collections::BTreeMap;

use anyhow::Result;

use super::edited::{self, merged, old_library_label};
use super::explain::{self, Judged};
use super::lineup::{self, Contender, Lineup};
use super::policy::{self, Policies, Terms};
use crate::code::diff;
use crate::divan::Bench;
use crate::judge::{cost, time};
use crate::measure::Engine;
use crate::measure::SubjectId;
use crate::model::results::{
    Benchmark, Comparison, Cost, CostCheck, Counts, Loosening, Note, Presence, Results, Unmatched,
    Verdict,
};
use crate::model::{Pair, names};
use crate::workflow::Counting;
use crate::workflow::kernels::Kernels;
use crate::workflow::recount;
use crate::workflow::rounds::{self, Ending, Question};
use crate::workflow::session::Session;

/// For a benchmark that is timed, but not judged.
const ROUNDS_TO_REPORT: usize = 12;

pub struct Settings {
    pub threshold: f64,
    pub allow_removed: bool,
    pub counting: Counting,
    pub can_count: bool,
    /// How many parts share the risk of a wrong failure.
    pub parts: usize,
}

/// What a question of `compare` is about. An added benchmark's has no `versus`.
struct Row<'a> {
    build: &'a str,
    /// Whether `versus` is the same benchmark, built against the base's library.
    is_against_old_library: bool,
    /// Why there is no such question about an edited benchmark.
    unchecked: Option<String>,
    usual: Terms,
    /// `usual`, unless `accepted` gives a reason for more.
    terms: Terms,
    accepted: Option<&'a str>,
}

/// Each new side comes with its policies.
pub fn judge(
    engine: Engine,
    base: &Contender,
    new: &[(Contender, Policies)],
    settings: &Settings,
    results: &mut Results,
) -> Result<()> {
    let mut session = Session::new(engine);
    let lineups =
        lineup::line_up(&mut session, base, &Vec::from_iter(new.iter().map(|(side, _)| side)))?;
    let mut questions = Vec::new();
    for (lineup, (side, policies)) in lineups.iter().zip(new) {
        questions.extend(questions_of(&session, lineup, &side.label, policies, settings));
        results.loosened.extend(loosened(&session, lineup, &side.label, policies, settings));
        let removals =
            lineup.removed.iter().map(|bench| removal(bench, &side.label, policies, settings));
        results.unmatched.extend(removals);
    }

    let gated = questions.iter().filter(|question| is_gated(question)).count() * settings.parts;
    let ending = rounds::ask(&mut session, &mut questions, |question, _| {
        if is_gated(question) {
            time::comparison(&question.observations, question.about.terms.threshold, gated)
                .is_settled
        } else {
            question.observations.len() >= ROUNDS_TO_REPORT
        }
    });
    let to_count: Vec<_> =
        questions.iter().filter(|question| needs_counts(&session, question, settings)).collect();
    session.count(to_count.into_iter().flat_map(Question::subjects));

    let mut records = records(&session, &base.label, &questions);
    let mut judged = BTreeMap::<_, Vec<_>>::new();
    for question in &questions {
        judged.entry(question.subject).or_default().push(question);
    }
    let mut rows = Vec::new();
    for (new, questions) in judged {
        let row_of = |question: &Question<Row>| {
            let ids = Pair { base: question.versus?, new };
            let row = comparison(&session, question, ids.map(|id| &records[&id]), gated, settings);
            Some(Judged { ratio: row.ratio, per: row.per, ids, row })
        };
        let (direct, mut unchecked) = (questions[0], questions[0].about.unchecked.clone());
        let mut second = questions.get(1).and_then(|question| row_of(question));
        let stops = |judged: &mut Judged| {
            session.obstacle([judged.ids.base]).is_some_and(|note| note != Note::OutOfBudget)
        };
        if second.take_if(stops).is_some() {
            unchecked = Some(edited::DOES_NOT_RUN.to_owned());
        }
        if direct.versus.is_none() {
            results.unmatched.push(Unmatched {
                unchecked: unchecked.clone(),
                ..addition(&records[&new], direct.about.build)
            });
        }
        rows.extend(merged(row_of(direct), second, unchecked, &old_library_label(&base.label)));
    }
    let ratio = |judged: &Judged| judged.ratio.map_or(1.0, |ratio| ratio.median);
    rows.sort_by(|a, b| a.row.verdict.cmp(&b.row.verdict).then(ratio(b).total_cmp(&ratio(a))));
    explain::failures(&mut session, &mut rows, &mut records);
    results.comparisons = rows.into_iter().map(|judged| judged.row).collect();
    results.benchmarks = records.into_values().collect();
    results.threshold = Some(settings.threshold);
    results.out_of_budget =
        ending == Ending::OutOfBudget && results.verdicts().contains(&Verdict::Undecided);
    results.unmatched.sort_by(|a, b| names::order(&a.name, &b.name));
    results.benchmarks.sort_by(|a, b| names::order(&a.name, &b.name));
    Ok(())
}

fn questions_of<'a>(
    session: &Session,
    lineup: &Lineup,
    build: &'a str,
    policies: &'a Policies,
    settings: &Settings,
) -> Vec<Question<Row<'a>>> {
    let shared = lineup.shared.iter().map(|pair| (pair.new, Some(pair.base)));
    let added = lineup.added.iter().map(|&id| (id, None));
    let mut questions = Vec::new();
    for (subject, versus) in shared.chain(added) {
        let bench = &session[subject].bench;
        let mut usual = policies.terms(bench, settings.threshold).new;
        if settings.counting == Counting::Never {
            usual.max_ratios.clear();
        }
        let acceptance = policies.acceptance(bench, false);
        let terms = acceptance.map_or(usual.clone(), |acceptance| usual.raised_by(acceptance));
        let accepted = acceptance.map(|acceptance| acceptance.why.as_str());
        let counterpart = lineup.against_old_library.get(&subject).cloned();
        let unchecked = counterpart.clone().and_then(Result::err);
        let second = counterpart.and_then(Result::ok).map(|old| (Some(old), true));
        for (versus, is_against_old_library) in [(versus, false)].into_iter().chain(second) {
            let (usual, terms, unchecked) = (usual.clone(), terms.clone(), unchecked.clone());
            let tolerance = terms.threshold;
            let row = Row { build, is_against_old_library, unchecked, usual, terms, accepted };
            questions.push(Question { tolerance, ..Question::new(row, subject, versus) });
        }
    }
    questions
}

fn is_gated(question: &Question<Row>) -> bool {
    question.versus.is_some() && question.about.terms.gate
}

/// Divan's `AllocProfiler`, where a benchmark has it, gives the figures on memory without Valgrind.
fn needs_counts(session: &Session, question: &Question<Row>, settings: &Settings) -> bool {
    let has_memory = question.subjects().all(|id| session[id].record().memory.is_some());
    let is_counted = |cost: &Cost| *cost == Cost::Instructions || !has_memory;
    let is_limited =
        question.versus.is_some() && question.about.terms.max_ratios.keys().any(is_counted);
    settings.counting == Counting::Always || (settings.can_count && is_limited)
}

fn records(
    session: &Session,
    base_label: &str,
    questions: &[Question<Row>],
) -> BTreeMap<SubjectId, Benchmark> {
    let (mut kernels, old_library) = (Kernels::default(), old_library_label(base_label));
    let mut records = BTreeMap::new();
    for question in questions {
        let label = if question.about.is_against_old_library { &old_library } else { base_label };
        let base = question.versus.map(|id| (id, label));
        for (id, label) in base.into_iter().chain([(question.subject, question.about.build)]) {
            records.entry(id).or_insert_with(|| Benchmark {
                build: Some(label.to_owned()),
                code: kernels.explanation(&session[id].bench),
                ..session[id].record()
            });
        }
    }
    records
}

fn cost_checks(terms: &Terms, sides: Pair<&Benchmark>) -> Vec<CostCheck> {
    let check = |(&kind, &limit): (&Cost, &f64)| {
        cost::check(kind, limit, sides.map(|side| side.cost(kind)))
    };
    terms.max_ratios.iter().map(check).collect()
}

/// Takes back the failures among `costs` that other counts of the same builds do not repeat.
fn doubt_counts(
    session: &Session,
    question: &Question<Row>,
    sides: Pair<&Benchmark>,
    costs: &mut [CostCheck],
) -> Option<Note> {
    let (ids, mut doubt) = ([question.versus?, question.subject], None);
    let is_counted = |check: &CostCheck| check.cost != Cost::AllocatedBytes;
    for check in
        costs.iter_mut().filter(|check| check.verdict == Verdict::Fail && is_counted(check))
    {
        let breaks = |again: &[Counts]| {
            let cost = |side: &Benchmark, counts| {
                Benchmark { counts: Some(counts), ..side.clone() }.cost(check.cost)
            };
            let measured =
                Pair { base: cost(sides.base, again[0]), new: cost(sides.new, again[1]) };
            cost::check(check.cost, question.about.terms.max_ratios[&check.cost], measured).verdict
                == Verdict::Fail
        };
        if let Some(note) = recount::doubt(session, &ids, breaks) {
            check.verdict = note.verdict();
            doubt = Some(note);
        }
    }
    doubt
}

fn comparison(
    session: &Session,
    question: &Question<Row>,
    sides: Pair<&Benchmark>,
    gated: usize,
    settings: &Settings,
) -> Comparison {
    let Row { build, usual, terms, accepted, .. } = &question.about;
    let mut judged = time::comparison(&question.observations, terms.threshold, gated);
    let mut costs = Vec::new();
    match session.obstacle(question.subjects()) {
        Some(note) => judged = judged.overruled_by(note),
        None => costs = cost_checks(terms, sides),
    }
    let doubt = doubt_counts(session, question, sides, &mut costs);
    let counting_fault = question.subjects().find_map(|id| session[id].counting_fault());
    let (mut verdict, mut note) = (judged.verdict, judged.note);
    if let Some(fault) = counting_fault {
        (verdict, note) = (Verdict::Error, Some(fault.clone()));
    } else if let Some(gravest) =
        costs.iter().map(|check| check.verdict).min().filter(|&gravest| gravest < verdict)
    {
        verdict = gravest;
        note = doubt.or((gravest == Verdict::Error).then_some(Note::CostUnknown)).or(note);
    }

    let meets_usual_terms = || {
        time::comparison(&question.observations, usual.threshold, gated).verdict == Verdict::Pass
            && cost_checks(usual, sides).iter().all(|check| check.verdict == Verdict::Pass)
    };
    let verdict = match verdict {
        Verdict::Fail | Verdict::Undecided | Verdict::Pass if !terms.gate => Verdict::ReportOnly,
        Verdict::Pass if accepted.is_some() && !meets_usual_terms() => Verdict::Accepted,
        verdict => verdict,
    };
    Comparison {
        name: sides.new.name.clone(),
        build: (*build).to_owned(),
        ratio: judged.estimate,
        per: judged.per,
        verdict,
        fork_ratios: judged.rounds,
        code: sides.map(|side| side.code.as_ref()).both().map(|both| diff::change(both.map(Some))),
        note,
        threshold: (terms.threshold != settings.threshold).then_some(terms.threshold),
        costs,
        accepted: accepted.filter(|_| verdict != Verdict::Pass).map(str::to_owned),
        causes: Vec::new(),
        sampled_code_changed: None,
        edited: None,
        rules_file: None,
        explain_with: None,
    }
}

fn addition(added: &Benchmark, build: &str) -> Unmatched {
    let verdict = Some(added.verdict()).filter(|&verdict| verdict == Verdict::Error);
    Unmatched {
        name: added.name.clone(),
        build: build.to_owned(),
        change: Presence::Added,
        verdict,
        accepted: None,
        rules_file: None,
        unchecked: None,
    }
}

fn removal(bench: &Bench, build: &str, policies: &Policies, settings: &Settings) -> Unmatched {
    let accepted = policies.acceptance(bench, true).map(|acceptance| acceptance.why.clone());
    let verdict = match accepted {
        Some(_) => Some(Verdict::Accepted),
        None => (!settings.allow_removed).then_some(Verdict::Fail),
    };
    Unmatched {
        name: bench.name.clone(),
        build: build.to_owned(),
        change: Presence::Removed,
        verdict,
        accepted,
        rules_file: None,
        unchecked: None,
    }
}

fn loosened(
    session: &Session,
    lineup: &Lineup,
    build: &str,
    policies: &Policies,
    settings: &Settings,
) -> Vec<Loosening> {
    let mut all = Vec::<Loosening>::new();
    for bench in lineup.shared.iter().map(|pair| &session[pair.new].bench) {
        for change in policy::relaxations(&policies.terms(bench, settings.threshold)) {
            match all.iter_mut().find(|known| known.change == change) {
                Some(known) => known.benchmarks.push(bench.name.clone()),
                None => all.push(Loosening {
                    build: build.to_owned(),
                    change,
                    benchmarks: vec![bench.name.clone()],
                }),
            }
        }
    }
    all
}
