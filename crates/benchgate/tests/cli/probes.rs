//! Every kernel of the suites is timed.
#![cfg(target_os = "linux")]

use std::collections::BTreeSet;
use std::process::Command;

use crate::support::{Exits, WORKSPACE, suites, target_dir};

/// What the suites export besides kernels.
const HELPERS: [&str; 10] = [
    "inline::reports::rebuilt_struct::lend",
    "inline::reports::rebuilt_struct::lend_rebuilt",
    "inline::reports::rebuilt_struct::length",
    "inline::reports::eq_byte_tuple::are_equal",
    "inline::reports::eq_byte_tuple::have_equal_bytes",
    "inline::reports::eq_four_bools::are_equal",
    "inline::reports::eq_four_bools::have_equal_bytes",
    "inline::loops::nullable::values",
    "stores::bulk::Path::fastest",
    "stores::bulk::Path::narrow",
];

/// The functions that a suite's library exports, other than its types' trait methods.
fn exported(suite: &str) -> BTreeSet<String> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(WORKSPACE).env("CARGO_TARGET_DIR", target_dir("suites"));
    cargo.args(["build", "--profile=bench", "--package", suite]).exits(0);
    let library = target_dir("suites").join(format!("release/lib{suite}.rlib"));
    let flags = ["--demangle", "--defined-only", "--extern-only"];
    let symbols = Command::new("nm").args(flags).arg(library).exits(0).stdout;
    let functions = symbols.lines().filter_map(|line| Some(line.split_once(" T ")?.1));
    functions
        .filter(|name| name.starts_with(suite) && !name.contains('<'))
        .map(Into::into)
        .collect()
}

#[test]
#[ignore = "needs nm"]
fn every_function_that_a_suite_exports_is_the_kernel_of_a_benchmark() {
    for suite in ["stores", "inline", "acmp"] {
        let results =
            suites(&format!("run -p {suite} --budget 1ns --format json")).exits(3).results();
        let kernels = results.benchmarks.into_iter().map(|b| b.code.expect(&b.name).function);
        let mut exported = exported(suite);
        exported.retain(|name| !HELPERS.contains(&name.as_str()));
        let kernels = BTreeSet::from_iter(kernels);
        let untimed = Vec::from_iter(exported.symmetric_difference(&kernels));
        assert!(untimed.is_empty(), "these have no benchmark, or are not exported: {untimed:#?}");
    }
}
