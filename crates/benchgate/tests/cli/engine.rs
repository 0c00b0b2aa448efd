//! The hook, and the schedule that runs without it.
#![cfg(all(target_os = "linux", target_env = "gnu"))]

use benchgate::results::{Method, Sampling, Verdict};

use crate::support::{Exits, FIXTURES, benchgate, file, zoo};

fn habit(words: &str) -> std::process::Command {
    zoo(&format!("{words} --bench habits --ignored --format json"))
}

fn sampling(command: &mut std::process::Command) -> Sampling {
    command.exits(0).results().benchmarks[0].sampling.unwrap()
}

#[test]
fn processes_take_turns_in_fresh_layouts() {
    let first = sampling(&mut habit("compare plain --threshold 900% --base current"));
    assert_eq!((first.method, first.relinked), (Some(Method::Turns), Some(true)));
    assert!(first.size > 1 && first.warm_up.unwrap() > 0);
    assert_eq!(sampling(&mut habit("run sleeps")).size, 1);
}

#[test]
fn small_blocks_move_from_round_to_round() {
    let places = file("");
    habit("run notes_its_blocks").env("ZOO_PLACES", places.path()).exits(0);
    let places = std::fs::read_to_string(places).unwrap();
    for block in 0..3 {
        let each = places.lines().map(|line| line.split(' ').nth(block));
        assert!(std::collections::BTreeSet::from_iter(each).len() > 8, "{places}");
    }
}

#[test]
fn verbose_logs_each_plan_process_and_phase() {
    habit("run plain -v").exits(0).says(&[
        "plan: `habits::plain`",
        "process: ",
        "phase: timing took",
    ]);
    assert!(!habit("run plain").exits(0).stderr.contains("phase: "));
}

#[test]
fn sampling_keeps_errno_and_interrupts_nothing_outside_a_sample() {
    let results = habit("run minds_signals --profile-time").exits(0).results();
    assert!(!results.benchmarks[0].profile.is_empty());
}

#[test]
fn a_size_or_a_thread_count_from_a_group_or_the_builder_is_honoured() {
    assert_eq!(sampling(&mut habit("run sized")).size, 3);
    let built = sampling(habit("run plain").env("ZOO_BUILDER", "1"));
    assert_eq!((built.size, built.threads), (5, 2));
}

#[test]
fn the_users_preload_stays_and_the_hook_reaches_no_child() {
    let mut run = habit("run keeps_its_environment");
    run.env("LD_PRELOAD", "libresolv.so.2").env("ZOO_PRELOAD", "libresolv.so.2");
    assert_eq!(sampling(&mut run).method, Some(Method::Alone));
}

#[test]
fn sides_that_cannot_run_together_are_timed_one_after_another() {
    let lock = file("");
    let mut compare =
        habit("compare holds_a_lock --threshold 900% --base current --new features=regressed");
    assert_eq!(sampling(compare.env("ZOO_LOCK", lock.path())).method, Some(Method::Alone));
}

#[test]
fn a_side_that_dies_in_its_turn_is_named_and_holds_nothing_up() {
    let mut compare =
        habit("compare dies_late plain --threshold 900% --base current --new features=regressed");
    let printed = compare.exits(2).says(&["too late"]);
    assert_eq!(printed.results().verdicts(), [Verdict::Error, Verdict::Pass]);
}

#[test]
fn a_side_that_hangs_in_its_turn_is_named_and_not_the_one_that_waits_for_it() {
    let mut compare =
        habit("compare dies_late --timeout 2s --base current --new features=regressed");
    let results = compare.env("ZOO_HANG", "1").exits(2).says(&["timed out"]).results();
    let failed = results.benchmarks.iter().filter(|row| row.note.is_some());
    assert_eq!(
        Vec::from_iter(failed.map(|row| row.build.as_deref())),
        [Some("features=regressed")]
    );
}

#[test]
fn a_static_executable_is_judged_without_the_hook() {
    let words = "compare --bench zoo work light --threshold 900% --base current --new features=regressed --format json";
    let mut compare = benchgate(format!("{FIXTURES}/zoo"), "zoo-static", words);
    let printed = compare
        .args(["--target", "host-tuple", "--profile", "quick"])
        .env("RUSTFLAGS", "-Ctarget-feature=+crt-static")
        .exits(1);
    let results = printed.says(&["cannot say why `zoo::work` failed"]).results();
    assert_eq!(results.verdicts(), [Verdict::Fail, Verdict::Pass]);
    assert!(
        results.benchmarks.iter().all(|row| row.sampling.unwrap().method == Some(Method::Table))
    );
}
