use crate::support::{Exits, check, unoptimised, zoo};

const MERGED: &str = "[[code]]\nbench = 'zoo::kernels::store'\nmin_store_bytes = 4\n";
const CONSUMED: &str = "[[code]]\nfunction = 'zoo::feed'\ncalls = 'zoo::consume'\n";

fn rule(function: &str, assertion: &str) -> String {
    format!("[[code]]\nfunction = 'zoo::{function}'\n{assertion}")
}

#[test]
fn asm_takes_a_benchmark_or_a_function() {
    let by_benchmark = zoo("asm kernels::store").exits(0).says(&["zoo::store:", "1 × 4-byte"]);
    let by_function = zoo("asm zoo::store").exits(0).stdout;
    assert!(by_function.lines().all(|line| by_benchmark.stdout.contains(line)), "{by_function}");
    zoo("asm feed").exits(0).says(&["zoo::consume", ".L0:"]);
    zoo("asm twin_a").exits(0).says(&["same code as", "zoo::twin_b"]);
}

#[test]
fn a_name_that_is_ambiguous_or_unknown_is_exit_2() {
    zoo("asm kernels").exits(2).says(&["ambiguous", "zoo::kernels::feed", "zoo::kernels::store"]);
    zoo("asm zoo::stroe").exits(2).says(&["the nearest is `zoo::store`"]);
    let instances = zoo("asm zoo::generic").exits(2).says(&["2 candidates"]).stderr;
    let symbol = instances.rsplit("symbol ").next().unwrap().trim_end().trim_end_matches(')');
    zoo("asm").arg(symbol).exits(0).says(&["mul"]);
}

#[test]
fn a_defeated_merge_and_an_emptied_consumer_break_their_rules() {
    check(&format!("{MERGED}{CONSUMED}"), "", 0);
    let results =
        check(&format!("{MERGED}{CONSUMED}"), "--features regressed --format json", 1).results();
    let found: Vec<_> =
        results.rules.iter().map(|rule| (&*rule.measured, rule.offending.len())).collect();
    assert_eq!(found, [("stores: 4 × 1-byte", 4), ("calls: none", 0)]);
}

#[test]
fn every_assertion_can_hold_and_can_fail() {
    for (function, holds, fails) in [
        ("store", "max_store_bytes = 4", "max_store_bytes = 1"),
        ("feed", "min_load_bytes = 4", "min_load_bytes = 8"),
        ("twin_a", "max_instructions = 9", "max_instructions = 1"),
        // A function with no stores has no merged ones.
        ("twin_a", "vector = false", "min_store_bytes = 1"),
        ("twin_b", "panics = false", "panics = true"),
        ("store", "allocates = false", "vector = true"),
        ("boxed_by_a_callee", "allocates = true", "allocates = false"),
        (
            "boxed_by_a_callee",
            "never_calls = ['memcpy', 'zoo::spin']",
            "never_calls = '__rust_alloc'",
        ),
        ("store", "max_stores = 1", "max_stores = 0"),
        ("feed", "max_loads = 1", "max_loads = 0"),
        ("boxed_by_a_callee", "max_stack_bytes = 64", "max_stack_bytes = 0"),
    ] {
        let rules = format!("{}\n{}", rule(function, holds), rule(function, fails));
        check(&rules, "", 1).says(&["1 failed, 1 passed", ":4\n"]);
    }
}

#[test]
fn a_function_can_be_held_against_another() {
    let against = |limit| rule("feed", &format!("versus = 'zoo::twin_a'\n{limit}"));
    check(&against("max_extra_stores = 0"), "", 0);
    check(&against("max_extra_loads = 0"), "", 1).says(&["extra loads: 1"]);
    check(&against("max_extra_instructions = 2"), "", 1);
}

#[test]
fn what_cannot_be_seen_is_not_judged() {
    check(&rule("nonesuch", "allocates = false"), "", 2)
        .says(&["no function is named `zoo::nonesuch`"]);
    check(&rule("call_back", "allocates = false"), "", 2).says(&["cannot tell"]);
}

#[test]
fn the_shipped_rules_fail_an_unoptimised_build() {
    unoptimised(env!("CARGO_BIN_EXE_benchgate"), "check -p stores --no-counts --budget 1s")
        .exits(1)
        .says(&["FAIL stores::set_int::le_bytes_unchecked::Plain"]);
}
