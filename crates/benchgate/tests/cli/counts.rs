use std::collections::HashMap;

use benchgate::results::{Counts, Metric};

use crate::support::{Exits, check, file, zoo};

fn counted(words: &str) -> HashMap<String, Counts> {
    let results =
        zoo(&format!("run --counts --budget 1ns --format json {words}")).exits(3).results();
    results
        .benchmarks
        .into_iter()
        .map(|benchmark| (benchmark.name, benchmark.counts.unwrap()))
        .collect()
}

#[test]
fn a_missing_valgrind_is_exit_2_with_the_remedy() {
    zoo("run --counts").env("PATH", "").exits(2).says(&["--counts needs Valgrind; install it"]);
}

#[test]
#[ignore = "needs Valgrind"]
fn a_policy_limits_instructions_and_names_the_function_that_added_them() {
    let policy = file(
        "[[compare]]\nbench = 'zoo::work'\nthreshold = '99999%'\nmax_instructions_ratio = 1.02",
    );
    let compare = |words| {
        zoo(&format!(
            "compare --bench zoo work --base current --new features=regressed {words} --rules"
        ))
    };
    let row = compare("--format json").arg(policy.path()).exits(1).results().comparisons.remove(0);
    let (check, cause) = (row.costs[0], &row.causes[0]);
    assert_eq!(
        (&*cause.function, cause.extra_instructions),
        ("zoo::spin", Some(check.new.unwrap() - check.base.unwrap()))
    );
    compare("--no-counts").arg(policy.path()).exits(0);
}

#[test]
#[ignore = "needs Valgrind"]
fn counts_are_those_of_the_timed_region_and_repeat() {
    let words = "light heavy kernels parallel::several shapes::prints counters_and";
    let (counts, again) = (counted(words), counted(words));
    let of = |name: &str| counts[&format!("zoo::{name}")];
    assert!((of("heavy").stores - of("light").stores - 99_000.0).abs() < 1.0);
    assert!((of("parallel::several::t=2").stores - of("light").stores).abs() < 20.0);
    assert_eq!(of("kernels::feed").allocations, Some(0.0), "with_inputs is not counted");
    assert_eq!(of("kernels::boxed").allocations, Some(1.0));
    assert_eq!(of("shapes::counters_and_allocations").allocations, Some(1.0));
    for name in ["zoo::light", "zoo::heavy", "zoo::kernels::feed", "zoo::kernels::store"] {
        for metric in Metric::EXACT {
            assert_eq!(
                (metric.of)(&counts[name]),
                (metric.of)(&again[name]),
                "{name} {}",
                metric.key
            );
        }
    }
}

#[test]
#[ignore = "needs Valgrind"]
fn count_rules_catch_a_defeated_merge_and_an_emptied_consumer() {
    let rules = "[[count]]\nbench = 'zoo::kernels::feed'\nmin_loads = 1000\n\
                 [[count]]\nbench = 'zoo::work'\nversus = 'zoo::light'\nmax_extra_stores = 0\n";
    let stores = counted("kernels::store")["zoo::kernels::store"].stores;
    let rules = format!("{rules}[[count]]\nbench = 'zoo::kernels::store'\nmax_stores = {stores}");
    check(&rules, "", 0).says(&["3 passed"]);
    check(&rules, "--counts --features regressed", 1).says(&["3 failed", "99000 extra stores"]);
}

#[test]
#[ignore = "needs Valgrind"]
fn asm_marks_each_instruction_with_its_share() {
    let listing = zoo("asm kernels::feed --counts").exits(0).stdout;
    let shares =
        listing.lines().filter_map(|line| line.split_once('%')?.0.trim().parse::<f64>().ok());
    assert!((shares.sum::<f64>() - 100.0).abs() < 1.0, "{listing}");
    assert!(
        listing.lines().any(|line| line.contains(" 1000 ") && line.contains("zoo::consume")),
        "{listing}"
    );
    zoo("asm zoo::spin --counts").exits(2).says(&["--during"]);
    zoo("asm zoo::spin --counts --during kernels::store").exits(2).says(&["does not run"]);
}
