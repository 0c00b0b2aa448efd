//! What a reviewer reads first: each cause once, one entry to accept, and the speed-ups.

use serde_json::{Value, json};

use crate::formats::report;

fn row(name: &str, ratio: f64, causes: &[Value]) -> Value {
    json!({"name": name, "build": "current", "verdict": if ratio > 1.0 { "fail" } else { "pass" },
        "ratio": {"median": ratio, "low": ratio - 0.01, "high": ratio + 0.01}, "causes": causes})
}

fn results(rows: &[Value]) -> Value {
    let side = |label| json!({"label": label, "environment": {}, "is_revision": label == "HEAD"});
    json!({"format": 1, "environment": {}, "threshold": 0.05,
        "builds": [side("HEAD"), side("current")], "comparisons": rows})
}

#[test]
fn a_shared_cause_is_told_once_and_leads_with_the_function_that_changed() {
    let clone = [json!({"function": "<lib::arg::Arg as core::clone::Clone>::clone", "new_ns": 9,
        "changed_caller": "lib::command::Command::build"})];
    let other = [json!({"function": "lib::help::render", "new_ns": 5, "code_changed": true})];
    let rows = [row("b::x", 1.5, &clone), row("b::y", 1.3, &other), row("b::z", 1.2, &clone)];
    let text = report(&[results(&rows)], "table", 1);
    let (_, findings) = text.split_once("FAIL 2 benchmarks [current]\n").unwrap();
    let lines: Vec<_> = findings.lines().map(str::trim).collect();
    assert_eq!(
        lines[..2],
        ["cause    Command::build: code changed", "spends more time in Arg::clone"]
    );
    assert!(lines[2].contains("1.500× b::x") && lines[3].contains("1.200× b::z"), "{text}");
    assert!(findings.contains("FAIL b::y [current]\n  cause    help::render: "), "{text}");
    for format in ["table", "markdown"] {
        let text = report(&[results(&rows)], format, 1);
        assert_eq!(["Arg::clone", "[[accept]]"].map(|part| text.matches(part).count()), [1, 1]);
    }
}

#[test]
fn speed_ups_are_counted_and_the_largest_is_not_folded_away() {
    let rows = [row("b::same", 1.0, &[]), row("b::better", 0.8, &[]), row("b::best", 0.5, &[])];
    let text = report(&[results(&rows)], "markdown", 0);
    assert!(text.lines().next().unwrap().ends_with("2 faster, at best 0.500× the time"), "{text}");
    let (_, shown) = text.split_once("### Largest speed-ups").unwrap();
    assert!(shown.find("b::best").unwrap() < shown.find("b::better").unwrap());
    assert!(!shown.contains("b::same"));
}
