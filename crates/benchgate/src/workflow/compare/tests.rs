//! Whole comparisons of scripted builds.

use std::time::Duration;

use super::*;
use crate::measure::fake::Behaviour::*;
use crate::measure::fake::{self, FakeRunner};
use crate::model::results::Verdict::{self, *};
use crate::model::results::{Cost, Counter, Edited, Environment, Note, Presence, Relaxed};

const SETTINGS: Settings = Settings {
    parts: 1,
    threshold: 0.05,
    allow_removed: false,
    counting: Counting::WhereLimited,
    can_count: true,
};

/// In `rules`, a semicolon ends a line.
fn compare_with(
    scripts: Pair<&[(&str, impl Into<fake::Script> + Copy)]>,
    rules: Pair<&str>,
    settings: &Settings,
) -> Results {
    let mut runner = FakeRunner::default();
    let base = Contender {
        label: "base".to_owned(),
        benches: runner.benches(scripts.base),
        is_in_other_parts: false,
        edits: Edits::default(),
    };
    let new = Contender {
        label: "new".to_owned(),
        benches: runner.benches(scripts.new),
        is_in_other_parts: false,
        edits: Edits::default(),
    };
    let files = rules.map(|text| vec![rules::parse(&text.replace("; ", "\n"), "rules").unwrap()]);
    let mut results = Results::new(Environment::default());
    let engine = runner.engine(Some(Duration::from_secs(2)));
    rows::judge(engine, &base, &[(new, Policies::new(files))], settings, &mut results).unwrap();
    results
}

/// A benchmark that takes 100 ns in the base, and `new_ns` in the new build.
fn verdict(new_ns: f64, base_rules: &str, new_rules: &str) -> Verdict {
    let scripts = Pair { base: &[("b::a", Takes(100.0))][..], new: &[("b::a", Takes(new_ns))] };
    compare_with(scripts, Pair { base: base_rules, new: new_rules }, &SETTINGS).verdict()
}

#[test]
fn each_change_gets_its_verdict() {
    let crashed = Note::Crashed { message: "it panicked".to_owned() };
    for (base, new, verdict, note) in [
        (Takes(100.0), Takes(103.0), Pass, None),
        (Takes(100.0), Takes(107.0), Fail, None),
        (Takes(100.0), Alternates(100.0, 110.0), Undecided, None),
        (Takes(0.0), Takes(0.1), NotRun, Some(Note::TooFast)),
        (Takes(0.0), Takes(1.0), Fail, None),
        (Takes(5.0), Takes(0.0), Pass, Some(Note::OptimisedAway)),
        (Skips, Skips, NotRun, Some(Note::Skipped)),
        (ThreadsApart(9.0), ThreadsApart(9.0), Undecided, Some(Note::ThreadsApart)),
        (Takes(9.0), CrashesInRound(9.0, 4), Error, Some(crashed.clone())),
        (OnThreads(9.0), CrashesAtOnce, Error, Some(crashed)),
    ] {
        let other = ("b::other", Takes(1.0));
        let scripts = Pair { base: &[("b::a", base), other][..], new: &[("b::a", new), other] };
        let results = compare_with(scripts, Pair::default(), &SETTINGS);
        let row = |name: &str| results.comparisons.iter().find(|row| row.name == name).unwrap();
        assert_eq!((row("b::a").verdict, &row("b::a").note), (verdict, &note));
        assert_eq!((row("b::other").verdict, results.unmatched.len()), (Pass, 0));
    }
}

#[test]
fn the_time_of_an_item_is_judged_where_the_counters_differ() {
    let row = |ns, items| {
        let counted = |ns, items| [("b::a", fake::Script { items, ..Takes(ns).into() })];
        let scripts = Pair { base: &counted(100.0, Some(1000.0))[..], new: &counted(ns, items) };
        let row = compare_with(scripts, Pair::default(), &SETTINGS).comparisons.remove(0);
        (row.verdict, row.ratio.unwrap().median, row.per)
    };
    assert_eq!(row(200.0, Some(2000.0)), (Pass, 1.0, Some(Counter::Items)));
    assert_eq!(row(100.0, Some(500.0)), (Fail, 2.0, Some(Counter::Items)));
    assert_eq!(row(200.0, Some(1000.0)), (Fail, 2.0, None));
    assert_eq!(row(200.0, None), (Fail, 2.0, None));
}

/// `base` is `None` for an added benchmark. The new side takes 100 ns.
fn edited(base: Option<f64>, old_library: Result<fake::Behaviour, &str>) -> Results {
    let mut runner = FakeRunner::default();
    let mut side = |label: &str, name, ns| Contender {
        label: label.to_owned(),
        benches: runner
            .benches(&[("b::other", Takes(1.0)), (name, Takes(ns))][..1 + usize::from(ns > 0.0)]),
        is_in_other_parts: false,
        edits: Edits::default(),
    };
    let (base, mut new) = (side("base", "b::a", base.unwrap_or(0.0)), side("new", "b::a", 100.0));
    let old = old_library.map(|behaviour| runner.benches(&[("b::a", behaviour)]).remove(0));
    new.edits.benches.insert("b::a".to_owned(), old.map_err(str::to_owned));
    let mut results = Results::new(Environment::default());
    let policies = Policies::new(Pair::default());
    rows::judge(runner.engine(None), &base, &[(new, policies)], &SETTINGS, &mut results).unwrap();
    results
}

#[test]
fn an_edited_benchmark_fails_if_either_of_its_comparisons_does() {
    for (base, old_ns, verdict) in [
        (Some(400.0), 50.0, Fail),
        (Some(50.0), 100.0, Fail),
        (Some(400.0), 100.0, Pass),
        (None, 50.0, Fail),
        (None, 400.0, Pass),
    ] {
        let results = edited(base, Ok(Takes(old_ns)));
        let row = results.comparisons.iter().find(|row| row.name == "b::a").unwrap();
        let Some(Edited::Checked { ratio, .. }) = &row.edited else { panic!("{row:?}") };
        assert_eq!((row.verdict, ratio.unwrap().median), (verdict, 100.0 / old_ns));
        assert_eq!(row.ratio.unwrap().median, 100.0 / base.unwrap_or(old_ns));
        assert!(results.comparisons.iter().any(|row| row.edited.is_none()));
    }
}

#[test]
fn an_edited_benchmark_that_the_old_library_cannot_run_says_so() {
    for (old, why) in [(Err("no compile"), "no compile"), (Ok(CrashesAtOnce), edited::DOES_NOT_RUN)]
    {
        let rows = edited(Some(100.0), old).comparisons;
        let row = rows.iter().find(|row| row.name == "b::a").unwrap();
        assert_eq!(
            (row.verdict, &row.edited),
            (Pass, &Some(Edited::Unchecked { why: why.to_owned() }))
        );
        assert_eq!(edited(None, old).unmatched[0].unchecked.as_deref(), Some(why));
    }
}

#[test]
fn a_crash_while_a_failure_is_explained_is_an_error_too() {
    let verdict = |crashes_in_process| {
        let new = fake::Script { crashes_in_process, ..Takes(200.0).into() };
        let scripts = Pair { base: &[("b::a", Takes(100.0).into())][..], new: &[("b::a", new)] };
        compare_with(scripts, Pair::default(), &SETTINGS).verdict()
    };
    // Planning takes three processes, and eight rounds take two each.
    assert_eq!([verdict(None), verdict(Some(3 + 8 * 2))], [Fail, Error]);
}

#[test]
fn a_lost_benchmark_fails_unless_it_is_accepted_or_allowed_and_an_added_one_is_timed() {
    let scripts = Pair {
        base: &[("b::kept", Takes(1.0)), ("b::old", Takes(1.0)), ("b::skips", Takes(1.0))][..],
        new: &[("b::kept", Takes(1.0)), ("b::new", Takes(100.0)), ("b::skips", Skips)],
    };
    let results = compare_with(scripts, Pair::default(), &SETTINGS);
    let lone: Vec<_> =
        results.unmatched.iter().map(|row| (row.name.as_str(), row.change, row.verdict)).collect();
    let removed = |name| (name, Presence::Removed, Some(Fail));
    assert_eq!(lone, [("b::new", Presence::Added, None), removed("b::old"), removed("b::skips")]);
    let added = results.benchmarks.iter().find(|row| row.name == "b::new").unwrap();
    assert_eq!(added.time_ns.unwrap().median, 100.0);

    let accept = "[[accept]]; bench = 'b::{old,skips}'; removed = true; why = 'gone'";
    assert_eq!(
        compare_with(scripts, Pair { base: "", new: accept }, &SETTINGS).verdict(),
        Accepted
    );
    assert_eq!(
        compare_with(scripts, Pair { base: accept, new: accept }, &SETTINGS).verdict(),
        Fail
    );
    assert_eq!(
        compare_with(scripts, Pair::default(), &Settings { allow_removed: true, ..SETTINGS })
            .verdict(),
        Pass
    );
}

#[test]
fn the_longest_pattern_that_sets_a_limit_wins() {
    let under = |rules| verdict(120.0, rules, rules);
    assert_eq!(under("[[compare]]; bench = 'b::*'; threshold = '30%'"), Pass);
    assert_eq!(
        under(
            "[[compare]]; bench = 'b::a'; threshold = '10%'; [[compare]]; bench = '*'; threshold = '30%'"
        ),
        Fail
    );
    assert_eq!(under("[[compare]]; bench = 'b::a'; gate = false"), ReportOnly);
    assert_eq!(
        under(
            "[[compare]]; bench = '*'; gate = false; [[compare]]; bench = 'b::a'; threshold = '1%'"
        ),
        Fail
    );
    assert_eq!(
        under(
            "[[compare]]; bench = '*'; max_instructions_ratio = 1.1; [[compare]]; bench = 'b::a'; threshold = '30%'"
        ),
        Fail
    );
    assert_eq!(
        under("[[compare]]; bench = '*'; threshold = '30%'; max_instructions_ratio = 1.2"),
        Pass
    );
    assert_eq!(
        under("[[compare]]; bench = '*'; threshold = '30%'; max_allocated_bytes_ratio = 1"),
        Error
    );
}

#[test]
fn an_acceptance_counts_once_and_only_up_to_its_ratio() {
    let accept = "[[accept]]; bench = 'b::a'; max_ratio = 1.3; why = 'less memory'";
    assert_eq!([100.0, 120.0, 140.0].map(|ns| verdict(ns, "", accept)), [Pass, Accepted, Fail]);
    assert_eq!(verdict(120.0, accept, accept), Fail);
    assert_eq!(verdict(120.0, accept, &accept.replace("less memory", " less  memory")), Fail);
    let counted = format!("[[compare]]; bench = '*'; max_instructions_ratio = 1; {accept}");
    assert_eq!(verdict(101.0, "", &counted), Accepted);
}

#[test]
fn a_policy_that_allows_more_than_the_bases_is_reported() {
    let script = &[("b::a", Takes(1.0))][..];
    let changes = |base, new| {
        let results =
            compare_with(Pair { base: script, new: script }, Pair { base, new }, &SETTINGS);
        Vec::from_iter(results.loosened.iter().map(|loosening| loosening.change))
    };
    let strict = "[[compare]]; bench = '*'; threshold = '2%'; max_instructions_ratio = 1";
    let dropped = Relaxed::Cost { cost: Cost::Instructions, base: 1.0, new: None };
    assert_eq!(changes(strict, ""), [Relaxed::Threshold { base: 0.02, new: 0.05 }, dropped]);
    assert_eq!(changes("", "[[compare]]; bench = '*'; gate = false"), [Relaxed::Gate]);
    assert_eq!(changes("", strict), []);
}

#[test]
fn a_count_fails_only_if_it_does_so_every_time() {
    let rules = "[[compare]]; bench = 'b::a'; max_instructions_ratio = 1.02";
    let judged = |by_chance: fn(u32) -> f64| {
        let base = fake::Script::from(Takes(100.0));
        let scripts = Pair {
            base: &[("b::a", base)][..],
            new: &[("b::a", fake::Script { by_chance, ..base })],
        };
        let row = compare_with(scripts, Pair { base: rules, new: rules }, &SETTINGS)
            .comparisons
            .remove(0);
        (row.verdict, row.note)
    };
    assert_eq!(judged(|_| 9.0), (Fail, None));
    assert_eq!(judged(|seed| 9.0 + f64::from(seed)), (Fail, None));
    assert_eq!(judged(|seed| 9.0 - f64::from(seed)), (Undecided, Some(Note::CountsVary)));
}
