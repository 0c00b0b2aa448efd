//! Inputs on which a gate easily goes wrong. Their ratios are checked by `cargo calibrate traps`.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::process::Command;

use benchgate::results::{Counter, Method, Note, Presence, Verdict};

use crate::support::{Exits, file, target_dir, traps};

fn check(rules: &str, words: &str) -> Command {
    let path = target_dir(&format!(
        "traps-{:x}.toml",
        BuildHasherDefault::<DefaultHasher>::default().hash_one(rules)
    ));
    std::fs::write(&path, rules).unwrap();
    let mut command = traps(&format!("check --bench evidence {words} --rules"));
    command.arg(path);
    command
}

#[test]
fn odd_benchmarks_get_their_rows_and_the_authors_sizes_are_kept() {
    let words = "compare --bench times bounded skipped renamed one_in_1000 warm_cache --base current --new features=worse";
    let results = traps(&format!("{words} --threshold 900% --format json")).exits(1).results();
    let row = |name: &str| results.comparisons.iter().find(|row| row.name.ends_with(name)).unwrap();
    assert_eq!(row("skipped::false").note, Some(Note::Skipped));
    assert_eq!(
        [row("skipped::true").verdict, row("warm_cache").verdict],
        [Verdict::Pass, Verdict::Fail]
    );

    let benchmark =
        |name: &str| results.benchmarks.iter().find(|row| row.name.ends_with(name)).unwrap();
    let sampling = |name| benchmark(name).sampling.unwrap();
    assert_eq!(["handles", "memory", "one_in_1000"].map(|name| sampling(name).size), [8, 1, 2000]);

    let lone: Vec<_> = results.unmatched.iter().map(|row| (row.change, row.verdict)).collect();
    assert_eq!(lone, [(Presence::Removed, Some(Verdict::Fail)), (Presence::Added, None)]);
    assert!(benchmark("renamed::1001").time_ns.is_some());
}

fn replays(words: &str) -> Command {
    traps(&format!(
        "compare --bench replays {words} --base current --new features=worse --format json"
    ))
}

#[test]
fn both_sides_have_one_plan_that_stays_within_the_authors_run() {
    let results = replays("drained small_output worker thread_added paced --threshold 900%")
        .exits(0)
        .results();
    for sides in results.benchmarks.chunks(2) {
        assert_eq!((&sides[0].name, sides[0].sampling), (&sides[1].name, sides[1].sampling));
    }
    let sampling = |name| {
        results.benchmarks.iter().find(|row| row.name.ends_with(name)).unwrap().sampling.unwrap()
    };
    let drained = sampling("drained");
    assert_eq!((drained.size, drained.count + drained.warm_up.unwrap()), (100, 100));
    for name in ["worker", "thread_added", "paced"] {
        assert_ne!(sampling(name).method, Some(Method::Turns), "{name}");
    }
}

#[test]
fn a_changed_counter_is_judged_for_one_item_and_every_format_says_so() {
    let saved = file("");
    let mut compare = replays("twice_the_items --threshold 50%");
    let results = compare.arg("--save").arg(saved.path()).exits(0).results();
    assert_eq!(results.comparisons[0].per, Some(Counter::Items));
    for format in ["table", "csv", "junit", "markdown", "html"] {
        traps("report --format").arg(format).arg(saved.path()).exits(0).says(&["per item"]);
    }
}

#[test]
fn a_crash_in_any_process_is_exit_2() {
    // Those of planning, and the first of the rounds.
    for process in 1..=6 {
        let tally = file("");
        let mut compare = replays("crashes_once --threshold 900%");
        compare.env("CRASH_TALLY", tally.path()).env("CRASH_AT", process.to_string());
        compare.exits(2).says(&["SIGABRT"]);
    }
}

#[test]
fn slow_inputs_end_at_the_authors_max_time() {
    let results = replays("slow_inputs --threshold 900% --timeout 20s").exits(0).results();
    let sampling = results.benchmarks[0].sampling.unwrap();
    // Each input takes a millisecond or more, of the hundred that the author allows.
    assert!(sampling.size * (sampling.count + sampling.warm_up.unwrap()) <= 200, "{sampling:?}");
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn lost_time_is_not_taken_off_by_a_coarse_clock_that_the_user_preloads() {
    let library = target_dir("coarse-clock.so");
    let source = format!("{}/traps/coarse-clock.c", crate::support::FIXTURES);
    Command::new("cc").args(["-shared", "-fPIC", &source, "-o"]).arg(&library).exits(0);
    let mut compare = replays("fifty_microseconds --threshold 900% --verbose");
    compare
        .env("LD_PRELOAD", library)
        .exits(0)
        .says(&["method Turns", "lost time taken off: false"]);
}

#[test]
fn code_rules_mean_what_their_names_say() {
    check("[[code]]\nfunction = 'traps::scalar_sum'\nvector = true", "").exits(1);
    check("[[code]]\nfunction = 'traps::header_then_helper'\nmin_store_bytes = 4", "")
        .exits(1)
        .says(&["traps::four_bytes"]);
    let rule = "[[code]]\nfunction = 'traps::scalar_sum'\nvector = false\ntarget = 'cfg(target_arch = \"x86-64\")'";
    check(rule, "").exits(2).says(&["the nearest is `x86_64`"]);
}

#[test]
fn a_method_is_found_under_either_spelling_and_either_mangling() {
    let rules = "[[code]]\nfunction = 'traps::Counter::next'\nmax_stores = 1\n\
                 [[code]]\nfunction = '<traps::Counter>::next'\nmax_stores = 0";
    for (flags, words) in [("", ""), ("-Csymbol-mangling-version=v0", "--profile quick")] {
        check(rules, words).env("RUSTFLAGS", flags).exits(1).says(&["1 failed, 1 passed"]);
    }
}

#[test]
#[ignore = "needs Valgrind"]
fn counts_are_right_or_unknown_but_never_a_false_zero() {
    let none = |name: &str| format!("[[count]]\nbench = 'evidence::{name}'\nmax_allocations = 0");
    check(&none("warming"), "").exits(1).says(&["measured 1 allocations"]);
    check(&none("one_allocation_in_100"), "").exits(1).says(&["0.01 allocations"]);
    check(&none("boxed"), "--features bump").exits(2).says(&["allocator"]);

    let under_lto = |rules: &str| {
        check(rules, "--features bump").env("CARGO_PROFILE_BENCH_LTO", "fat").output().unwrap()
    };
    let code_rule = "[[code]]\nfunction = 'traps::new_box'\nallocates = false";
    for rules in [&none("boxed"), code_rule] {
        let output = under_lto(rules);
        assert!(
            matches!(output.status.code(), Some(1 | 2)) && !output.stdout.is_empty(),
            "{output:?}"
        );
    }

    let counts = || {
        traps("run --bench evidence two_threads --counts --budget 1ns --format json")
            .exits(3)
            .results()
    };
    let [first, second] =
        [counts(), counts()].map(|results| results.benchmarks[0].counts.unwrap().instructions);
    assert!(first == second && first > 100.0, "{first} {second}");
}
