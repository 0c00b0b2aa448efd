//! `--partition`, and merging the parts.

use benchgate::results::{Results, Verdict};
use serde_json::{Value, json};

use crate::support::{Exits, Printed, file, zoo};

/// More parts than benchmarks, so that some are empty.
const PARTS: usize = 5;
const THREE: &str = "--exact zoo::light zoo::heavy zoo::work";

/// Each part's exit code, and what it saved.
fn parts(command: &str) -> (Vec<i32>, Vec<Value>) {
    let part = |index| {
        let saved = file("");
        let mut part = zoo(&format!("{command} --partition {index}/{PARTS} --save"));
        let exit = part.arg(saved.path()).output().unwrap().status.code().unwrap();
        (exit, serde_json::from_slice::<Value>(&std::fs::read(saved.path()).unwrap()).unwrap())
    };
    (1..=PARTS).map(part).unzip()
}

fn report(parts: &[Value], exit: i32) -> Printed {
    let files: Vec<_> = parts.iter().map(|part| file(part.to_string())).collect();
    zoo("report --format json").args(files.iter().map(|file| file.path())).exits(exit)
}

fn names(results: &Results) -> Vec<&str> {
    results.benchmarks.iter().map(|row| row.name.as_str()).collect()
}

#[test]
fn the_parts_of_a_comparison_merge_into_one_verdict() {
    let command =
        format!("compare {THREE} --base current --new features=regressed --threshold 900%");
    let (mut exits, parts) = parts(&command);
    exits.sort();
    assert_eq!(exits, [0, 0, 0, 0, 1]);
    let whole = report(&parts, 1).results();
    assert_eq!(whole.verdicts(), [Verdict::Fail, Verdict::Pass, Verdict::Pass]);
    assert_eq!(
        (&*whole.comparisons[0].name, whole.benchmarks.len(), whole.part),
        ("zoo::work", 6, None)
    );

    report(&parts[1..], 2).says(&["missing: 1/5"]);
    report(&[&parts[..], &parts[2..3]].concat(), 2).says(&["part 3/5 is repeated"]);
    for (key, value, what) in [
        ("/builds/0/environment/commit", json!("0123"), "commits"),
        ("/environment/rustc", json!("rustc 1.0"), "compilers"),
        ("/threshold", json!(0.5), "thresholds"),
        ("/part/count", json!(6), "numbers of parts"),
        ("/part/selection", json!(0), "filters"),
    ] {
        let mut mixed = parts.clone();
        *mixed[4].pointer_mut(key).unwrap() = value;
        report(&mixed, 2).says(&["not parts of one command", what]);
    }

    let mut elsewhere = parts.clone();
    elsewhere[4]["environment"]["cpu"] = json!("Another CPU");
    assert!(report(&elsewhere, 1).results().environment.cpu.ends_with("; Another CPU"));
}

#[test]
fn each_benchmark_of_a_run_is_in_one_part() {
    let (exits, parts) = parts(&format!("run {THREE}"));
    assert_eq!(exits, [0; PARTS]);
    let rows = parts.iter().map(|part| part["benchmarks"].as_array().unwrap().len());
    assert_eq!(rows.sum::<usize>(), 3);
    assert_eq!(names(&report(&parts, 0).results()), ["zoo::heavy", "zoo::light", "zoo::work"]);
    zoo("run nonesuch --partition 1/2").exits(2).says(&["selects no benchmark"]);
    zoo("run --partition 3/2").exits(2).says(&["K is from 1 to N"]);
}

#[test]
fn a_rule_is_judged_once_with_both_its_subjects() {
    let rules = "[[time]]\nbench = 'zoo::{light,work}'\nversus = 'zoo::heavy'\nmax_ratio = 50\n\
                 [[time]]\nbench = 'zoo::heavy'\nversus = 'zoo::light'\nmax_ratio = 2\n";
    let saved = file(rules);
    let whole = report(&parts(&format!("check --rules {}", saved.path().display())).1, 1).results();
    assert_eq!(whole.verdicts(), [Verdict::Pass, Verdict::Pass, Verdict::Fail]);
    assert_eq!(names(&whole), ["zoo::heavy", "zoo::light", "zoo::work"]);

    let out_of_scope = "[[time]]\nbench = 'zoo::light'\nmax = '1 h'\nrustc = '<1.0'";
    crate::support::check(out_of_scope, "--partition 1/2", 2).says(&["nothing was checked"]);
}
