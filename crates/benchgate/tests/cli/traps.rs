//! Inputs on which a gate easily goes wrong. Their ratios are checked by `cargo calibrate traps`.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::process::Command;

use benchgate::results::{Note, Presence, Verdict};

use crate::support::{Exits, target_dir, traps};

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
    let words = "compare --bench times bounded skipped empty renamed one_in_1000 warm_cache --base current --new features=worse";
    let results = traps(&format!("{words} --threshold 900% --format json")).exits(1).results();
    let row = |name: &str| results.comparisons.iter().find(|row| row.name.ends_with(name)).unwrap();
    assert_eq!(
        (&row("skipped::false").note, &row("empty").note),
        (&Some(Note::Skipped), &Some(Note::TooFast))
    );
    assert_eq!(
        [row("skipped::true").verdict, row("warm_cache").verdict],
        [Verdict::Pass, Verdict::Fail]
    );

    let benchmark =
        |name: &str| results.benchmarks.iter().find(|row| row.name.ends_with(name)).unwrap();
    let sampling = |name| benchmark(name).sampling.unwrap();
    assert_eq!(["handles", "memory", "one_in_1000"].map(|name| sampling(name).size), [8, 1, 2000]);
    let warm_cache = sampling("warm_cache");
    assert!(warm_cache.warm_up.unwrap() * warm_cache.size > 256 || cfg!(not(target_os = "linux")));

    let lone: Vec<_> = results.unmatched.iter().map(|row| (row.change, row.verdict)).collect();
    assert_eq!(lone, [(Presence::Removed, Some(Verdict::Fail)), (Presence::Added, None)]);
    assert!(benchmark("renamed::1001").time_ns.is_some());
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
    for flags in ["", "-Csymbol-mangling-version=v0"] {
        check(rules, "").env("RUSTFLAGS", flags).exits(1).says(&["1 failed, 1 passed"]);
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
