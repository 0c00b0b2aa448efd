//! `benchgate run`: times each benchmark, and ranks it within its group.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;

use super::kernels::Kernels;
use super::profile::Profile;
use super::profile::naming::Namers;
use super::rounds::{self, Ending, Question};
use super::session::Session;
use super::{Counting, Options, Suite};
use crate::divan::{self, Bench};
use crate::judge::{rank, time};
use crate::measure::SubjectId;
use crate::measure::{Engine, Machine, Runner};
use crate::model::names;
use crate::model::results::{Benchmark, Environment, Note, Results};
use crate::sys::{console, process};

/// Enough for an interval that drops the three lowest and the three highest rounds.
const ROUNDS: usize = 16;
/// The fewest that give an interval. Without `--budget`, they will do once `LONG_RUN` is over.
const FEW_ROUNDS: usize = 6;
const LONG_RUN: Duration = Duration::from_secs(12);
/// Nothing is judged, so a long run can be shortened more readily than for a verdict.
const TOLERANCE: f64 = 0.1;

/// What to measure besides the times.
#[derive(Clone, Copy, Default)]
struct Extent {
    counts: bool,
    profiles: bool,
}

pub fn run(options: &Options, profiles: bool) -> Result<Results> {
    let (filter, project) = options.start()?;
    let suite = Suite::in_place(&options.cargo, &project, options.limits.timeout)?;
    let mut benches = filter.select(&suite.benches);
    filter.ensure_selected(&benches, &suite.benches)?;
    divan::ensure_distinct(&benches)?;
    let part = options.part("run", benches.iter().map(|bench| bench.name.as_str()));
    benches.retain(|bench| options.covers(&bench.name));

    let extent = Extent { counts: options.counting == Counting::Always, profiles };
    let machine = Machine::new();
    let engine = Engine { runner: &machine, limits: options.limits, will_count: extent.counts };
    Ok(Results {
        part,
        ..measure(engine, &benches, extent, suite.environment(machine.pinned_cpu()))
    })
}

fn measure(engine: Engine, benches: &[Bench], extent: Extent, environment: Environment) -> Results {
    let mut session = Session::new(engine);
    let subjects = session.survey(&Vec::from_iter(benches)).concat();
    let (questions, ending) = time_all(&mut session, &subjects);
    if extent.counts {
        session.count(subjects.iter().copied());
    }

    let (mut kernels, mut namers) = (Kernels::default(), Namers::default());
    let mut results = Results::new(environment);
    results.out_of_budget = ending == Ending::OutOfBudget;
    for group in questions.chunk_by(|a, b| a.about == b.about) {
        let mut records = ranked(&session, group);
        for (record, question) in records.iter_mut().zip(group) {
            record.code = kernels.explanation(&session[question.subject].bench);
            if extent.profiles && record.time_ns.is_some() && !process::interrupted() {
                match Profile::take(&mut session, question.subject, &mut namers) {
                    Ok(profile) => profile.save_into(record),
                    Err(error) => {
                        console::note(&format!("`{}` has no profile: {error:#}", record.name))
                    }
                }
                record.note = session[question.subject].note();
            }
        }
        results.benchmarks.extend(records);
    }
    results.benchmarks.sort_by(|a, b| names::order(&a.name, &b.name));
    results
}

fn time_all(session: &mut Session, subjects: &[SubjectId]) -> (Vec<Question<String>>, Ending) {
    let budget = session.engine.limits.budget;
    loop {
        let mut questions = questions(session, subjects);
        let ending = rounds::ask(session, &mut questions, |question, spent| {
            let is_long = budget.is_none() && spent > LONG_RUN;
            question.observations.len() >= if is_long { FEW_ROUNDS } else { ROUNDS }
        });
        // An anchor that crashes takes its group's rounds with it, so they start again without it.
        if questions.iter().all(|question| session.obstacle(question.versus).is_none()) {
            return (questions, ending);
        }
        subjects.iter().for_each(|&id| session[id].readings.clear());
    }
}

/// Each subject is timed beside its group's *anchor*: the member that looks fastest. A question is
/// about a group's name, and those of one group stand together.
fn questions(session: &Session, subjects: &[SubjectId]) -> Vec<Question<String>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for &id in subjects {
        let bench = &session[id].bench;
        groups.entry(bench.group.name(bench.threads)).or_default().push(id);
    }
    let mut questions = Vec::new();
    for (name, members) in groups {
        let rough_ns = |id: SubjectId| {
            session[id].replay.as_ref().map_or(0.0, |replay| replay.survey.iteration_ns)
        };
        let measurable = members.iter().copied().filter(|&id| rough_ns(id) >= time::TOO_FAST_NS);
        let anchor = measurable.min_by(|&a, &b| rough_ns(a).total_cmp(&rough_ns(b)));
        for id in members {
            let question = Question::new(name.clone(), id, anchor.filter(|&anchor| anchor != id));
            questions.push(Question { tolerance: TOLERANCE, ..question });
        }
    }
    questions
}

/// The records of one group. One that is too fast to time is not ranked.
fn ranked(session: &Session, group: &[Question<String>]) -> Vec<Benchmark> {
    let mut records = Vec::new();
    let mut ratios = Vec::new();
    for question in group {
        let record =
            Benchmark { group: Some(question.about.clone()), ..session[question.subject].record() };
        let rounds = question.observations.iter().filter(|_| record.note != Some(Note::TooFast));
        ratios.push(
            rounds.map(|round| if round.versus.is_some() { round.value() } else { 1.0 }).collect(),
        );
        records.push(record);
    }
    for (record, ratio) in records.iter_mut().zip(rank::against_fastest(&ratios)) {
        record.versus_fastest = ratio.filter(|_| group.len() > 1);
    }
    records
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::measure::fake::{Behaviour, FakeRunner};
    use crate::model::results::Verdict;

    fn run(script: &[(&str, Behaviour)], budget: Option<Duration>) -> Results {
        let mut runner = FakeRunner::default();
        let benches = runner.benches(script);
        measure(runner.engine(budget), &benches, Extent::default(), Environment::default())
    }

    fn ratios(results: &Results) -> Vec<Option<f64>> {
        results.benchmarks.iter().map(|row| row.versus_fastest.map(|ratio| ratio.median)).collect()
    }

    #[test]
    fn no_row_is_below_the_fastest_even_if_the_first_look_misled() {
        let misleading = Behaviour::Changes { planned_ns: 5.0, timed_ns: 40.0 };
        let results = run(
            &[
                ("b::f::A", misleading),
                ("b::f::B", Behaviour::Takes(10.0)),
                ("b::f::C", Behaviour::Takes(20.0)),
            ],
            None,
        );
        assert_eq!(ratios(&results), [Some(4.0), Some(1.0), Some(2.0)]);
        assert!(results.benchmarks.iter().all(|row| row.forks_ns.len() == ROUNDS));
        assert_eq!(results.verdict(), Verdict::Pass);
    }

    #[test]
    fn like_is_ranked_with_like() {
        let script = [
            ("b::m::a::1", 2.0),
            ("b::m::a::1000", 4000.0),
            ("b::m::b::1", 6.0),
            ("b::m::b::1000", 2000.0),
        ];
        let results = run(&script.map(|(name, ns)| (name, Behaviour::Takes(ns))), None);
        assert_eq!(ratios(&results), [1.0, 2.0, 3.0, 1.0].map(Some));
    }

    #[test]
    fn unrelated_benchmarks_are_not_ranked() {
        let script = [("b::build", Behaviour::Takes(2.0)), ("b::render", Behaviour::Takes(30.0))];
        assert_eq!(ratios(&run(&script, None)), [None, None]);
    }

    #[test]
    fn odd_benchmarks_get_rows_and_leave_the_others_measured() {
        let script = [
            ("b::f::A", Behaviour::CrashesInRound(1.0, 3)),
            ("b::f::B", Behaviour::Skips),
            ("b::f::C", Behaviour::Takes(0.01)),
            ("b::f::D", Behaviour::Takes(9.0)),
        ];
        let results = run(&script, None);
        assert_eq!(
            results.verdicts(),
            [Verdict::Error, Verdict::NotRun, Verdict::Pass, Verdict::Pass]
        );
        assert_eq!(results.benchmarks[2].note, Some(Note::TooFast));
        assert_eq!(ratios(&results), [None, None, None, Some(1.0)]);
    }

    #[test]
    fn a_budget_that_ends_early_leaves_it_undecided() {
        let results = run(&[("b::f::A", Behaviour::Takes(1.0))], Some(Duration::from_millis(10)));
        assert_eq!((results.verdict(), results.out_of_budget), (Verdict::Undecided, true));
        assert_eq!(results.benchmarks[0].forks_ns.len(), 4);
    }
}
