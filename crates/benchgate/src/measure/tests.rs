//! Plans and readings of scripted processes.

use std::sync::Arc;

use super::SubjectId;
use super::fake::Behaviour::{Calls, Takes};
use super::fake::{FakeRunner, Process, Script};
use crate::divan::Length;
use crate::model::results::{Method, Note, Sampling};

const ROUNDS: u32 = 3;

/// Two builds of one benchmark, in their last round.
struct Timed {
    /// Of the means, new over base.
    ratio: f64,
    base_ns: f64,
    sampling: [Sampling; 2],
    processes: Vec<Process>,
}

fn try_to_time(base: impl Into<Script>, new: impl Into<Script>) -> Result<Timed, Note> {
    let mut runner = FakeRunner::default();
    let benches = runner.benches(&[("b::a", base.into()), ("b::a", new.into())]);
    let engine = runner.engine(None);
    let mut members = Vec::new();
    for (id, bench) in benches.iter().enumerate() {
        members.push((SubjectId(id), Arc::new(engine.survey(bench).remove(0).1?)));
    }
    let (mut batch, mut faults) = engine.plan(&members, 0.05);
    if let Some((_, note)) = faults.pop() {
        return Err(note);
    }
    let mut last = Vec::new();
    for round in 0..ROUNDS {
        last = engine.time(&mut batch, round).map_err(|mut faults| faults.remove(0).1)?;
    }
    Ok(Timed {
        ratio: last[1].reading.mean_ns / last[0].reading.mean_ns,
        base_ns: last[0].reading.mean_ns,
        sampling: [last[0].sampling, last[1].sampling],
        processes: runner.processes(),
    })
}

fn time(base: impl Into<Script>, new: impl Into<Script>) -> Timed {
    try_to_time(base, new).unwrap()
}

fn without_hook(script: impl Into<Script>) -> Script {
    Script { has_hook: false, ..script.into() }
}

impl Timed {
    /// Fails unless both sides have the same.
    fn plan(&self) -> Sampling {
        assert_eq!(self.sampling[0], self.sampling[1]);
        self.sampling[0]
    }

    #[track_caller]
    fn has_ratio(&self, expected: f64) {
        assert!((self.ratio / expected - 1.0).abs() < 0.003, "{}, not {expected}", self.ratio);
    }
}

#[test]
fn both_sides_get_the_smaller_size_unless_one_is_far_slower() {
    let alike = time(Takes(100.0), Takes(700.0));
    assert_eq!((alike.plan().size, alike.plan().count, alike.plan().warm_up), (4, 99, Some(1)));
    alike.has_ratio(7.0);
    let unlike = time(Takes(10.0), Takes(5000.0));
    assert_eq!(unlike.sampling.map(|sampling| sampling.size), [256, 1]);
    unlike.has_ratio(500.0);

    let in_bursts = Calls(|call| if call % 25 == 0 { 125e3 } else { 10.0 });
    let authors = Script { size: Some(1), ..in_bursts.into() };
    assert_eq!(
        time(authors, Script { samples: 50, behaviour: Takes(5000.0), ..authors }).plan().count,
        49
    );
}

#[test]
fn no_process_goes_past_the_end_of_its_authors_run() {
    let authors = |size, samples| Script { size: Some(size), samples, ..Takes(50.0).into() };
    for has_hook in [true, false] {
        let (base, new) =
            (Script { has_hook, ..authors(100, 30) }, Script { has_hook, ..authors(8, 200) });
        let timed = time(base, new);
        assert!(timed.processes.iter().all(|process| process.calls <= [3000, 1600][process.bench]));
        let replays = timed.processes.iter().filter(|process| process.round.is_some());
        assert!(
            replays.clone().count() > 0 && replays.into_iter().all(|process| process.calls == 1600)
        );
    }
}

#[test]
fn a_slowdown_anywhere_after_the_first_sample_is_in_the_mean_with_its_true_weight() {
    let base = Script { size: Some(1), ..Takes(50e3).into() };
    let slowed: [fn(u64) -> f64; 4] = [
        |call| if call == 1 { 1040e3 } else { 50e3 },
        |call| if call == 99 { 1040e3 } else { 50e3 },
        |call| if (1..=10).contains(&call) { 149e3 } else { 50e3 },
        |call| if call % 10 == 5 { 149e3 } else { 50e3 },
    ];
    for calls in slowed {
        let new = Script { behaviour: Calls(calls), ..base };
        let timed = time(base, new);
        assert_eq!(timed.plan().method, Some(Method::Turns));
        timed.has_ratio(1.2);
        assert!(time(without_hook(base), without_hook(new)).ratio > 1.18);
    }
}

#[test]
fn a_slow_first_call_decides_neither_the_size_nor_the_mean() {
    let base = Calls(|call| if call == 0 { 1e6 } else { 100.0 });
    let new = Calls(|call| if call == 0 { 1.5e6 } else { 120.0 });
    let timed = time(base, new);
    assert_eq!(timed.plan().size, 32);
    timed.has_ratio(1.2);
    time(without_hook(base), without_hook(new)).has_ratio(1.2);
    let authors = |behaviour| Script { size: Some(1), ..Script::from(behaviour) };
    assert_eq!(time(authors(base), authors(new)).plan().size, 1);
}

#[test]
fn a_cache_that_fills_slowly_keeps_the_size_that_divan_gives_it() {
    let filling = Calls(|call| if call < 40 { 9000.0 } else { 30.0 });
    assert_eq!(time(filling, filling).plan().size, 1);
}

#[test]
fn what_one_side_rules_out_is_off_for_both() {
    let plain = Script { lost_ns: 5000.0, ..Takes(10e3).into() };
    let how = |new| {
        let timed = time(plain, new);
        timed.has_ratio(1.0);
        let mut replays = timed.processes.iter().filter(|process| process.round.is_some());
        assert!(replays.all(|process| process.cpu.is_some() == timed.plan().pinned));
        (timed.plan().method.unwrap(), timed.plan().pinned, timed.base_ns)
    };
    assert_eq!(how(plain), (Method::Turns, true, 10e3));
    assert_eq!(how(Script { has_worker: true, ..plain }), (Method::Alone, false, 15e3));
    assert_eq!(how(Script { depends_on_time: true, ..plain }), (Method::Alone, true, 10e3));
    assert_eq!(how(Script { has_fine_cpu_clock: false, ..plain }), (Method::Turns, true, 15e3));
    assert_eq!(how(without_hook(plain)), (Method::Table, true, 15e3));
}

#[test]
fn the_sides_pause_after_the_same_samples_and_swap_places() {
    let processes = time(Takes(40e3), Takes(90e3)).processes;
    let round: Vec<_> = processes.iter().filter(|process| process.round == Some(1)).collect();
    let [a, b, c, d] = round[..] else { panic!("{round:?}") };
    assert_eq!((a.bench, b.bench), (d.bench, c.bench));
    assert!(
        a.pauses.is_some() && a.pauses == b.pauses && c.pauses == d.pauses && a.pauses != c.pauses
    );
}

#[test]
fn sides_that_need_one_port_are_found_out_while_planning() {
    let server = Script { needs_port: true, ..Takes(100.0).into() };
    assert_eq!(time(server, server).plan().method, Some(Method::Alone));
}

#[test]
fn a_crash_in_any_one_process_is_never_passed_over() {
    let slow_first = Script::from(Calls(|call| if call == 0 { 1e6 } else { 100.0 }));
    for script in [Takes(100.0).into(), slow_first, without_hook(slow_first)] {
        let processes =
            time(script, script).processes.iter().filter(|process| process.bench == 1).count();
        assert!(processes > 2 * ROUNDS as usize);
        for number in 0..processes {
            let crashed =
                try_to_time(script, Script { crashes_in_process: Some(number), ..script });
            assert!(matches!(crashed, Err(Note::Crashed { .. })), "process {number}");
        }
    }
}

#[test]
fn the_authors_max_time_is_lifted_only_once_the_length_of_the_run_is_known() {
    let processes = time(Takes(100.0), Takes(100.0)).processes;
    let lengths: Vec<_> = processes.iter().filter(|p| p.bench == 0).map(|p| p.length).collect();
    assert_eq!(lengths[..3], [Length::FirstSample, Length::Authors, Length::Samples(2)]);
}

#[test]
fn a_long_run_is_shortened_only_where_its_start_agrees_with_the_whole() {
    let even = time(Takes(1e6), Takes(1.1e6));
    assert_eq!(even.plan().count, 5);
    even.has_ratio(1.1);
    let first_round = |timed: Timed| {
        timed.processes.iter().find(|process| process.round == Some(0)).unwrap().calls
    };
    assert_eq!([first_round(even), first_round(time(Takes(20e6), Takes(20e6)))], [100, 6]);

    let late = time(Takes(1e6), Calls(|call| if call >= 90 { 1.99e6 } else { 1e6 }));
    assert_eq!(late.plan().count, 99);
    late.has_ratio(1.1);

    let early = time(Takes(1e6), Calls(|call| if call < 5 { 1.495e6 } else { 1e6 }));
    assert!(early.ratio < 1.04, "a short prefix would give 1.4, and this gives {}", early.ratio);

    let growing = Calls(|call| 1e6 + 1e4 * call as f64);
    assert_eq!(time(growing, growing).plan().count, 99, "the time that is shown would be too low");
    assert_eq!(time(without_hook(Takes(1e6)), without_hook(Takes(1e6))).plan().count, 100);
}
