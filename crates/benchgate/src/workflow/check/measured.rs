//! Judges the rules that need their benchmarks run: those on time, and those on counts.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result};

use super::case::{Case, Reference};
use crate::divan;
use crate::judge::{self, time};
use crate::measure::Engine;
use crate::measure::SubjectId;
use crate::model::names;
use crate::model::results::{
    self, Check, Found, Limit, Note, Results, RuleKind, RuleResult, Verdict,
};
use crate::rules::Rule;
use crate::workflow::recount;
use crate::workflow::rounds::{self, Ending, Question};
use crate::workflow::session::Session;

/// What becomes of count rules.
pub enum Counts {
    /// One that cannot be counted is an error.
    Required,
    /// One that Valgrind cannot run is not run.
    WherePossible,
    LeftOut(Note),
}

/// The subjects of each benchmark by its name: one for each thread count.
type Variants<'a> = HashMap<&'a str, Vec<SubjectId>>;

/// Adds the cases' results, and the benchmarks that were measured for them. The command's `parts`
/// share the risk of a wrong failure.
pub fn judge(
    engine: Engine,
    cases: &[Case],
    counts: &Counts,
    parts: usize,
    results: &mut Results,
) -> Result<()> {
    let mut wanted = Vec::new();
    for case in cases {
        match (case.rule.kind, counts) {
            (RuleKind::Count, Counts::LeftOut(note)) => {
                let versus = case.versus.map(Reference::name);
                results.rules.push(judge::unmeasured(
                    case.rule,
                    &case.subject.name(),
                    versus.as_deref(),
                    note.clone(),
                ));
            }
            _ => wanted.push(case),
        }
    }

    let mut session = Session::new(engine);
    let variants = survey(&mut session, &wanted)?;
    let mut questions = Vec::new();
    for case in wanted {
        questions.extend(
            questions_of(&mut session, case, &variants).with_context(|| case.rule.place())?,
        );
    }
    let (mut timed, counted): (Vec<_>, Vec<_>) =
        questions.into_iter().partition(|q| q.about.kind == RuleKind::Time);

    let rows = timed.len() * parts;
    let ending =
        rounds::ask(&mut session, &mut timed, |question, _| judge_time(question, rows).is_settled);
    results.out_of_budget = ending == Ending::OutOfBudget;
    results.rules.extend(timed.iter().map(|question| time_result(&session, question, rows)));
    session.count(counted.iter().flat_map(Question::subjects));
    results.rules.extend(counted.iter().map(|question| count_result(&session, question, counts)));

    results.benchmarks.extend(variants.values().flatten().map(|&id| session[id].record()));
    results
        .benchmarks
        .retain(|row| row.time_ns.is_some() || row.counts.is_some() || row.note.is_some());
    results.benchmarks.sort_by(|a, b| names::order(&a.name, &b.name));
    Ok(())
}

fn survey<'a>(session: &mut Session, cases: &[&Case<'a>]) -> Result<Variants<'a>> {
    // By address, so that two benchmarks with one name are both kept, and refused below.
    let benches = cases.iter().flat_map(|case| case.references()).map(|reference| reference.bench);
    let benches: BTreeMap<_, _> = benches.map(|bench| (std::ptr::from_ref(bench), bench)).collect();
    let benches = Vec::from_iter(benches.into_values());
    divan::ensure_distinct(benches.iter().copied())?;
    Ok(benches.iter().map(|bench| bench.name.as_str()).zip(session.survey(&benches)).collect())
}

/// One question for each thread count that the case covers.
fn questions_of<'a>(
    session: &mut Session,
    case: &Case<'a>,
    variants: &Variants,
) -> Result<Vec<Question<&'a Rule>>> {
    let subjects = match case.subject.threads {
        Some(_) => vec![variant(session, case.subject, None, variants)?],
        None => variants[case.subject.bench.name.as_str()].clone(),
    };
    let mut questions = Vec::new();
    for subject in subjects {
        let versus = case
            .versus
            .map(|versus| variant(session, versus, session[subject].bench.threads, variants));
        let mut versus = versus.transpose()?;
        if versus == Some(subject) {
            versus = Some(session.twin(subject));
        }
        questions.push(Question {
            tolerance: tolerance(case.rule),
            ..Question::new(case.rule, subject, versus)
        });
    }
    Ok(questions)
}

/// A limit just beside 1 asks whether two times are nearly the same, so long runs are shortened less readily.
fn tolerance(rule: &Rule) -> f64 {
    let [Limit::Ratio(bounds)] = rule.limits[..] else { return rounds::USUAL_TOLERANCE };
    let distances = bounds.min.into_iter().chain(bounds.max).map(|limit| (limit - 1.0).abs());
    distances.filter(|&distance| distance > 0.0).fold(rounds::USUAL_TOLERANCE, f64::min)
}

/// The subject with the thread count that the rule gave or, if it gave none, with `otherwise`.
fn variant(
    session: &Session,
    reference: Reference,
    otherwise: Option<u32>,
    variants: &Variants,
) -> Result<SubjectId> {
    let ids = &variants[reference.bench.name.as_str()];
    if let [only] = ids[..]
        && (reference.threads.is_none() || session[only].replay.is_err())
    {
        return Ok(only);
    }
    let threads = reference.threads.or(otherwise);
    ids.iter().copied().find(|&id| session[id].bench.threads == threads).with_context(|| {
        let known: Vec<_> = ids.iter().map(|&id| session[id].bench.name.as_str()).collect();
        format!("`{}` must be one of: {}", reference.name(), known.join(", "))
    })
}

fn result(session: &Session, question: &Question<&Rule>, verdict: Verdict) -> RuleResult {
    let name = |id: SubjectId| session[id].bench.name.as_str();
    judge::result(question.about, name(question.subject), question.versus.map(name), verdict)
}

/// The result of a rule whose benchmarks could not be run.
fn obstructed(session: &Session, question: &Question<&Rule>) -> Option<RuleResult> {
    let note = session.obstacle(question.subjects())?;
    // A family may have members that skip themselves. A rule that can never be judged is an error.
    let is_passed_over =
        session[question.subject].is_skipped() && question.about.subject.has_wildcards();
    let verdict =
        if note == Note::Skipped && !is_passed_over { Verdict::Error } else { note.verdict() };
    Some(RuleResult { note: Some(note), ..result(session, question, verdict) })
}

fn judge_time(question: &Question<&Rule>, rows: usize) -> time::Judged {
    let [Limit::Time(bounds) | Limit::Ratio(bounds)] = question.about.limits[..] else {
        unreachable!("a time rule has one limit");
    };
    time::rule(&question.observations, bounds, rows)
}

fn time_result(session: &Session, question: &Question<&Rule>, rows: usize) -> RuleResult {
    obstructed(session, question).unwrap_or_else(|| {
        let time::Judged { verdict, estimate, rounds, note, .. } = judge_time(question, rows);
        let found = estimate.map(|estimate| Found::Number(estimate.median));
        let checks = vec![Check { limit: question.about.limits[0].clone(), found }];
        RuleResult { estimate, forks: rounds, note, checks, ..result(session, question, verdict) }
    })
}

fn count_result(session: &Session, question: &Question<&Rule>, counts: &Counts) -> RuleResult {
    if let Some(result) = obstructed(session, question) {
        return result;
    }
    let counts_of = |id: SubjectId| session[id].record().counts;
    let fault = question.subjects().find_map(|id| session[id].counting_fault());
    match (counts_of(question.subject), fault) {
        (Some(own), None) => {
            let versus = question.versus.and_then(counts_of);
            let judge::count::Judged { verdict, checks, note } =
                judge::count::judge(&question.about.limits, &own, versus.as_ref());
            let breaks = |again: &[results::Counts]| {
                judge::count::judge(&question.about.limits, &again[0], again.get(1)).verdict
                    == Verdict::Fail
            };
            let ids = Vec::from_iter([question.subject].into_iter().chain(question.versus));
            let doubt =
                (verdict == Verdict::Fail).then(|| recount::doubt(session, &ids, breaks)).flatten();
            let verdict = doubt.as_ref().map_or(verdict, Note::verdict);
            RuleResult { checks, note: doubt.or(note), ..result(session, question, verdict) }
        }
        (_, fault) => {
            let note = fault.cloned().unwrap_or(Note::NeedsValgrind);
            let verdict =
                if matches!(counts, Counts::Required) { Verdict::Error } else { Verdict::NotRun };
            RuleResult { note: Some(note), ..result(session, question, verdict) }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::divan::{Filter, Selection};
    use crate::measure::fake::Behaviour::{self, *};
    use crate::measure::fake::FakeRunner;
    use crate::model::results::Environment;
    use crate::rules;
    use crate::workflow::check::names::BenchNames;

    const SCRIPT: [(&str, Behaviour); 8] = [
        ("b::fast", Takes(10.0)),
        ("b::slow", Takes(20.0)),
        ("b::shaky", Alternates(19.0, 21.0)),
        ("b::empty", Takes(0.0)),
        ("b::threads", OnThreads(10.0)),
        ("b::odd::skips", Skips),
        ("b::odd::runs", Takes(10.0)),
        ("b::crashes", CrashesInRound(10.0, 2)),
    ];

    fn check(text: &str, counts: &Counts) -> Result<Vec<Verdict>> {
        let mut runner = FakeRunner::default();
        let (known, filter) = (runner.benches(&SCRIPT), Filter::new(&Selection::default())?);
        let file = rules::parse(&text.replace("; ", "\n"), "rules")?;
        let mut cases = Vec::new();
        for rule in &file.rules {
            cases.extend(BenchNames { known: &known, filter: &filter, package: None }.cases(rule)?);
        }
        let mut results = Results::new(Environment::default());
        judge(runner.engine(Some(Duration::from_secs(1))), &cases, counts, 1, &mut results)?;
        Ok(results.verdicts())
    }

    #[test]
    fn each_time_rule_gets_its_verdict() {
        use Verdict::*;
        for (rule, expected) in [
            ("bench = 'b::slow'; versus = 'b::fast'; max_ratio = 2.1", &[Pass][..]),
            ("bench = 'b::slow'; versus = 'b::fast'; max_ratio = 1.9", &[Fail]),
            ("bench = 'b::slow'; versus = 'b::slow'; max_ratio = 1.05", &[Pass]),
            ("bench = 'b::shaky'; max = '20 ns'", &[Undecided]),
            ("bench = 'b::fast'; versus = 'b::empty'; max_ratio = 1000", &[Error]),
            ("bench = 'b::threads'; max = '15 ns'", &[Pass, Fail]),
            ("bench = 'b::threads::t=2'; versus = 'b::threads::t=1'; min_ratio = 1.9", &[Pass]),
            ("bench = 'b::odd::*'; max = '15 ns'", &[NotRun, Pass]),
            ("bench = 'b::odd::skips'; max = '15 ns'", &[Error]),
            ("bench = 'b::{fast,crashes}'; max = '15 ns'", &[Pass, Error]),
        ] {
            assert_eq!(
                check(&format!("[[time]]; {rule}"), &Counts::Required).unwrap(),
                expected,
                "{rule}"
            );
        }
    }

    #[test]
    fn a_thread_count_that_the_benchmark_lacks_is_an_error() {
        let error = check("[[time]]; bench = 'b::threads::t=4'; max = '1 s'", &Counts::Required)
            .unwrap_err();
        assert_eq!(
            format!("{error:#}"),
            "rules:1: `b::threads::t=4` must be one of: b::threads::t=1, b::threads::t=2"
        );
    }

    #[test]
    fn count_rules_are_judged_unless_left_out() {
        let rules = "[[count]]; bench = 'b::{fast,slow}'; max_instructions = 10; \
                     [[count]]; bench = 'b::fast'; max_allocations = 0";
        assert_eq!(
            check(rules, &Counts::WherePossible).unwrap(),
            [Verdict::Pass, Verdict::Fail, Verdict::Error]
        );
        assert_eq!(
            check(rules, &Counts::LeftOut(Note::CountsLeftOut)).unwrap(),
            [Verdict::NotRun; 3]
        );
    }
}
