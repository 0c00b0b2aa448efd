//! Inputs on which the code, counts and causes beside a verdict easily go wrong.

use std::process::Command;

#[cfg(target_os = "linux")]
use benchgate::results::Comparison;
use benchgate::results::Verdict;

use crate::support::{Exits, Printed, file, traps};

fn check(rule: &str, exit: i32) -> Printed {
    let rules = file(format!("[[code]]\n{}", rule.replace("; ", "\n")));
    traps("check --bench profiled --rules").arg(rules.path()).exits(exit)
}

fn compare(words: &str) -> Command {
    traps(&format!("compare --bench profiled --format json {words}"))
}

const WORSE: &str = "--base current --new features=worse";

#[test]
fn work_that_is_handed_on_counts_or_is_not_judged() {
    let against = "versus = 'traps::clear_length'; max_extra_instructions";
    check(&format!("function = 'traps::clear_all'; {against} = 9"), 2).says(&["memset"]);
    check(&format!("function = 'traps::marks'; {against} = 1"), 1).says(&["; in traps::mark"]);
    check(&format!("function = 'traps::marks'; {against} = 9"), 0);
    check("function = 'traps::clear_all'; versus = 'traps::clear_all'; max_extra_stores = 0", 0);
}

#[test]
fn a_misspelt_path_is_refused_and_an_absent_one_holds() {
    let never = |path: &str, exit| {
        check(&format!("function = 'traps::marks'; never_calls = '{path}'"), exit)
    };
    never("traps::makr", 2).says(&["`traps::marks` calls `traps::mark`"]);
    never("traps::mark", 1);
    never("traps::marks", 0);
    never("openssl::encrypt", 0);
    check("function = 'traps::clear_all'; never_calls = 'memsett'", 2);
}

#[test]
fn a_changed_callee_is_a_change_of_its_caller() {
    let row = compare(&format!("callee_changed {WORSE} --threshold 900%")).exits(0).results();
    let code = row.comparisons[0].code.clone().unwrap();
    assert_eq!((code.changed, &*code.how), (true, "calls traps::mark, which changed"));

    let asm = |words| traps(&format!("asm --bench profiled {words}")).exits(0);
    asm(format!("traps::marks {WORSE}")).says(&[" traps::mark:\n", "+    mov"]);
    let list = asm(WORSE.to_owned()).says(&[
        "traps::mark: stores 1 × 1-byte → 4 × 1-byte",
        "traps::marks: calls traps::mark, which changed",
        "traps::digest: added, or no longer inlined",
    ]);
    assert!(!list.stdout.contains("clear_all"), "{}", list.stdout);
    let sizes = list.stdout.lines().filter_map(|line| line.split_whitespace().next()?.parse().ok());
    let sizes: Vec<usize> = sizes.take(list.stdout.matches(": ").count() - 1).collect();
    assert!(sizes.is_sorted_by(|a, b| a >= b), "{}", list.stdout);
    asm("--base current".to_owned()).says(&["0 functions of the selected packages differ"]);
}

#[test]
#[cfg(target_os = "linux")]
fn memory_is_that_of_one_iteration_and_none_is_zero() {
    let results = compare(&format!("_block {WORSE} --threshold 9000%")).exits(0).results();
    let memory = results.benchmarks.iter().map(|row| row.memory.unwrap());
    let found =
        Vec::from_iter(memory.map(|memory| (memory.allocations, memory.peak_bytes.unwrap())));
    assert_eq!(found, [(1.0, 1024.0), (1.0, 1024.0), (0.0, 0.0), (1.0, 1024.0)]);
    let unprofiled = traps("run --bench evidence boxed --budget 5s --format json").exits(0);
    assert_eq!(unprofiled.results().benchmarks[0].memory, None);
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn a_function_that_the_base_had_inlined_is_compared_together_with_its_caller() {
    let results = compare(&format!("no_longer_inlined {WORSE}")).exits(1).results();
    let Comparison { causes, .. } = &results.comparisons[0];
    assert_eq!(
        (&*causes[0].function, causes[0].was_inlined_into.as_deref()),
        ("traps::digest", Some("profiled::no_longer_inlined"))
    );
    assert!(causes[0].base_ns > 0.0, "{causes:?}");
}

#[test]
fn a_kernel_that_fails_with_other_flags_names_the_command_that_explains_it() {
    let words = "no_longer_inlined callee_changed --base current --new rustflags=-Copt-level=0";
    let results = compare(&format!("{words} --threshold 50%")).exits(1).results();
    let row = |name| results.comparisons.iter().find(|row| row.name.ends_with(name)).unwrap();
    assert_eq!(row("no_longer_inlined").explain_with, None);
    let command = row("callee_changed").explain_with.clone().unwrap();
    let words = command.strip_prefix("benchgate ").unwrap();
    assert!(
        words.starts_with("asm traps::marks --passes --base current --new rustflags="),
        "{words}"
    );
    traps(words).exits(0).says(&["rustflags=-Copt-level=0", "traps::marks:"]);
}

#[test]
#[ignore = "needs Valgrind"]
fn equal_code_with_a_random_hash_seed_has_equal_counts() {
    let policy = file(
        "[[compare]]\nbench = '*'\ngate = true\nthreshold = '9000%'\nmax_instructions_ratio = 1.0",
    );
    for _ in 0..3 {
        let results =
            compare(&format!("random_seed {WORSE} --rules")).arg(policy.path()).exits(0).results();
        let check = results.comparisons[0].costs[0];
        assert_eq!((check.verdict, check.base), (Verdict::Pass, check.new));
    }
}
