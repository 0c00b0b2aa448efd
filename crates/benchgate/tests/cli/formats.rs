//! Saved results, in every format. `tests/fixtures/format-1` holds real files that must always open.

use std::fs;
use std::process::Stdio;

use pulldown_cmark::{Event, Options, Parser};
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::support::{Exits, FIXTURES, file, zoo};

const FORMATS: [&str; 7] = ["table", "json", "csv", "jmh", "junit", "markdown", "html"];
/// Each file, and the exit code of its verdict.
const SAVED: [(&str, i32); 6] = [
    ("run", 0),
    ("check", 1),
    ("compare", 1),
    ("run-0.2", 0),
    ("check-0.2", 1),
    ("compare-0.2", 1),
];
pub const HOSTILE: &str = "=1+1 <b>&\"'`` |\\| *a* [x](y)</script><img src=x onerror=alert(1)>\u{1b}[31m\u{9b}\u{202e}\r\n";

pub fn saved(name: &str) -> Value {
    serde_json::from_str(&fs::read_to_string(format!("{FIXTURES}/format-1/{name}.json")).unwrap())
        .unwrap()
}

pub fn report(files: &[Value], format: &str, exit: i32) -> String {
    let files: Vec<_> = files.iter().map(|results| file(results.to_string())).collect();
    zoo("report --format")
        .arg(format)
        .args(files.iter().map(NamedTempFile::path))
        .exits(exit)
        .stdout
}

/// Puts [`HOSTILE`] in front of every text but the format's own words.
pub fn poisoned(value: Value) -> Value {
    match value {
        Value::String(text) => json!(format!("{HOSTILE}{text}")),
        Value::Array(items) => items.into_iter().map(poisoned).collect(),
        Value::Object(fields) => {
            let ours = [
                "verdict",
                "kind",
                "change",
                "allocates",
                "panics",
                "method",
                "cost",
                "widths",
                "amount",
                "answer",
            ];
            let field = |(key, value): (String, _)| {
                (key.clone(), if ours.contains(&&*key) { value } else { poisoned(value) })
            };
            Value::Object(fields.into_iter().map(field).collect())
        }
        other => other,
    }
}

#[test]
fn format_1_opens_whole() {
    for (name, exit) in SAVED {
        assert_eq!(
            serde_json::from_str::<Value>(&report(&[saved(name)], "json", exit)).unwrap(),
            saved(name)
        );
    }
}

#[test]
fn the_files_of_0_3_open_whole_and_its_parts_merge() {
    let json = |files: &[Value], exit| {
        serde_json::from_str::<Value>(&report(files, "json", exit)).unwrap()
    };
    for name in ["run-0.3", "check-0.3"] {
        assert_eq!(json(&[saved(name)], 0), saved(name));
    }
    let parts = ["compare-0.3-part-1", "compare-0.3-part-2"].map(saved);
    let whole = json(&parts, 1);
    for key in ["comparisons", "benchmarks"] {
        let merged = whole[key].as_array().unwrap();
        let rows = Vec::from_iter(parts.iter().flat_map(|part| part[key].as_array().unwrap()));
        assert!(rows.len() == merged.len() && rows.iter().all(|row| merged.contains(row)), "{key}");
    }
}

/// JMH's format gives each figure of each benchmark a dozen lines. This keeps the benchmark with
/// the most figures, and three of its rounds.
fn with_few_figures(results: &Value) -> Value {
    let timed =
        results["benchmarks"].as_array().unwrap().iter().filter(|row| row["time_ns"].is_object());
    let figures = |row: &&Value| {
        ["counts", "counters", "memory"]
            .map(|key| row[key].as_object().map_or(0, |all| all.len()))
            .iter()
            .sum::<usize>()
    };
    let mut kept = timed.max_by_key(figures).unwrap().clone();
    if let Some(rounds) = kept.get_mut("forks_ns").and_then(Value::as_array_mut) {
        rounds.truncate(3);
    }
    let mut results = results.clone();
    results["benchmarks"] = json!([kept]);
    results
}

/// JSON is left out: it is the recorded file itself.
fn snapshot_each_format(name: &str, files: &[Value], exit: i32) {
    for format in FORMATS.into_iter().filter(|format| *format != "json") {
        let mut text = match format {
            "jmh" => report(&Vec::from_iter(files.iter().map(with_few_figures)), format, exit),
            _ => report(files, format, exit),
        };
        if format == "html" {
            // The style sheet and the script are the same in every page.
            let (head, rest) = text.split_once("<style>").unwrap();
            let body = rest.split_once("</style>").unwrap().1.split_once("<script>").unwrap().0;
            text = format!("{head}{body}").replace("><d", ">\n<d").replace("><tr", ">\n<tr");
        }
        insta::assert_snapshot!(format!("{name}-{format}"), text);
    }
}

#[test]
fn recorded_results_render_as_their_snapshots() {
    for (name, exit) in SAVED {
        snapshot_each_format(name, &[saved(name)], exit);
    }
    let mut other_machine = saved("check");
    other_machine["environment"]["cpu"] = json!("Another CPU");
    snapshot_each_format("two-files", &[saved("check"), other_machine], 1);
}

#[test]
fn a_file_with_only_the_core_keys_opens() {
    let time = json!({"median": 2, "low": 1, "high": 3});
    let counts = json!({"instructions": 1, "loads": 1, "stores": 1});
    let results = json!({"format": 1, "environment": {},
        "benchmarks": [{"name": "a::b", "time_ns": time, "counts": counts}],
        "comparisons": [{"name": "a::b", "ratio": time, "verdict": "undecided"}]});
    snapshot_each_format("core-keys", std::slice::from_ref(&results), 3);
    zoo("report").arg(file(format!("\u{feff}{results:#}").replace('\n', "\r\n")).path()).exits(3);
}

#[test]
fn a_bad_file_gets_a_message_that_names_the_cause() {
    let whole = saved("run").to_string();
    let deep = format!("{{\"format\": 1, \"environment\": {}", "[".repeat(100_000));
    for (text, cause) in [
        (&whole[..whole.len() / 2], "cut short"),
        ("", "empty"),
        ("[{\"jmhVersion\": \"1.37\"}]", "not a file of benchgate results"),
        ("name,time", "not a file of benchgate results"),
        ("{\"format\": 2}", "format 2 is newer"),
        ("{\"format\": 1, \"environment\": {}}", "holds no results"),
        (&whole.replace("\"median\"", "\"mean\""), "damaged"),
        (&deep, "cut short"),
    ] {
        zoo("report").arg(file(text).path()).exits(2).says(&[cause]);
    }
    let huge = file("");
    huge.as_file().set_len(257 << 20).unwrap();
    zoo("report").arg(huge.path()).exits(2).says(&["limit of 256 MiB"]);
}

#[test]
fn users_text_stays_text() {
    let alone = SAVED.map(|(name, exit)| (vec![poisoned(saved(name))], exit));
    let together = (
        SAVED.map(|(name, _)| poisoned(saved(name))).into_iter().chain([saved("run")]).collect(),
        1,
    );
    for (files, exit) in alone.into_iter().chain([together]) {
        let [table, json, csv, jmh, junit, markdown, html] =
            FORMATS.map(|format| report(&files, format, exit));
        for text in [&table, &json, &csv, &jmh, &junit, &markdown, &html] {
            assert!(!text.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\r']), "{text:.300}");
        }
        assert!(
            html.contains("&lt;b&gt;")
                && !html.contains("<img")
                && html.matches("</script>").count() == 1
        );
        let xml = roxmltree::Document::parse(&junit).unwrap();
        assert!(xml.descendants().any(|node| {
            node.attribute("name").is_some_and(|name| name.starts_with("=1+1 <b>&\"'"))
        }));
        for record in csv::Reader::from_reader(csv.as_bytes()).records() {
            assert!(record.unwrap().iter().all(|field| !field.starts_with('=')));
        }
        for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES) {
            match event {
                // A commit is shown by its first twelve characters.
                Event::Code(code)
                    if code.contains("=1+1")
                        && code.trim_end_matches(" with changes") != &HOSTILE[..12] =>
                {
                    assert!(code.contains("<b>&\"'`` |\\| *a* [x](y)"), "{code}")
                }
                Event::Html(text) | Event::InlineHtml(text) => {
                    assert!(!text.contains("<b>"), "{text}")
                }
                Event::Text(text) => {
                    assert!(!text.contains("=1+1") || text.ends_with('\n'), "outside code: {text}")
                }
                _ => {}
            }
        }
    }
}

#[test]
fn markdown_has_the_verdict_first_and_folds_what_passed() {
    let markdown = report(&[saved("check")], "markdown", 1);
    let (open, folded) = markdown.split_once("<details>").unwrap();
    assert!(open.starts_with("## FAIL: 1 failed") && open.contains("| not run |"), "{open}");
    assert!(!open.contains("| pass |") && folded.contains("| pass |"));
}

#[test]
fn markdown_stays_under_githubs_limit_by_dropping_passing_rows_first() {
    let mut results = saved("compare");
    let (failure, pass) =
        (results["comparisons"][0].clone(), json!({"verdict": "pass", "code": null}));
    let row = |number: usize| {
        let mut row = failure.clone();
        row["name"] = json!(format!("{}::{number}", "long".repeat(40)));
        if !number.is_multiple_of(100) {
            row.as_object_mut().unwrap().extend(pass.as_object().unwrap().clone());
        }
        row
    };
    results["comparisons"] = (0..10_000).map(row).collect();
    let markdown = report(&[results], "markdown", 1);
    assert!((1_000_000..1 << 20).contains(&markdown.len()), "{}", markdown.len());
    assert!(markdown.contains("\n**FAIL** `100 benchmarks") && markdown.contains("… and 80 more"));
    assert_eq!(markdown.matches("| **FAIL** |").count(), 100);
    assert!(markdown.contains(" passing rows and 0 other rows."));
}

#[test]
fn the_table_fits_the_window_and_loses_nothing() {
    for (name, exit) in SAVED {
        let command = || zoo(&format!("report ../format-1/{name}.json"));
        let whole = command().exits(exit).stdout;
        for columns in [60, 80, 120] {
            let fitted = command().env("COLUMNS", columns.to_string()).exits(exit).stdout;
            assert!(fitted.lines().all(|line| line.chars().count() <= columns), "{fitted}");
            let mut figures = whole.split_whitespace().filter(|word| word.parse::<f64>().is_ok());
            assert!(figures.all(|figure| fitted.contains(figure)), "{fitted}");
        }
    }
}

#[test]
fn junit_cases_that_were_not_decided_never_look_passed() {
    let mut results = saved("check");
    let rule = results["rules"][0].clone();
    let with = |verdict| {
        let mut rule = rule.clone();
        rule["verdict"] = json!(verdict);
        rule
    };
    results["rules"] = ["pass", "fail", "undecided", "not_run", "out_of_scope"].map(with).into();
    let junit = report(&[results], "junit", 1);
    let xml = roxmltree::Document::parse(&junit).unwrap();
    let cases = xml.descendants().filter(|node| node.has_tag_name("testcase"));
    let kinds: Vec<_> =
        cases.map(|case| case.first_element_child().unwrap().tag_name().name()).collect();
    assert_eq!(kinds, ["system-out", "failure", "error", "skipped", "skipped"]);
}

#[test]
fn csv_has_a_row_for_each_benchmark_and_leaves_the_unknown_empty() {
    let results = saved("run");
    let text = report(std::slice::from_ref(&results), "csv", 0);
    let rows: Vec<std::collections::HashMap<String, String>> =
        csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect();
    assert_eq!(rows.len(), results["benchmarks"].as_array().unwrap().len());
    assert_eq!(
        rows[0]["time_ns"].parse().ok(),
        results["benchmarks"][0]["time_ns"]["median"].as_f64()
    );
    assert_eq!(
        rows[0]["stores"].parse().ok(),
        results["benchmarks"][0]["counts"]["stores"].as_f64()
    );
    assert_eq!(rows[0]["cycles"], "");
}

#[test]
fn jmh_has_what_its_readers_take_and_nothing_of_a_jvm() {
    let text = report(&[saved("run"), saved("run"), saved("compare")], "jmh", 1);
    let entries: Vec<Value> = serde_json::from_str(&text).unwrap();
    let names: std::collections::HashSet<_> =
        entries.iter().map(|entry| entry["benchmark"].as_str().unwrap()).collect();
    assert_eq!(names.len(), entries.len());
    assert!(
        names.iter().all(
            |name| name.starts_with("stores.set_int.") && name.matches(['.', ' ']).count() == 2
        )
    );
    let (entry, metric) = (&entries[0], &entries[0]["primaryMetric"]);
    let time = &saved("run")["benchmarks"][0]["time_ns"];
    assert_eq!(
        (&metric["score"], &metric["scoreConfidence"]),
        (&time["median"], &json!([time["low"], time["high"]]))
    );
    assert_eq!(
        (&metric["scoreUnit"], &entry["mode"], &entry["forks"]),
        (&json!("ns/op"), &json!("avgt"), &json!(16))
    );
    assert!(
        metric["scoreError"].is_number()
            && entry["secondaryMetrics"]["·stores"]["score"].is_number()
    );
    assert!(!["jvm", "jdk", "vmName", "params", "·cycles"].iter().any(|key| text.contains(key)));
}

#[test]
fn a_matrix_is_labelled_by_what_differs_and_gives_no_timing_verdict() {
    let mut other = saved("run");
    other["environment"]["rustc"] = json!("rustc 9.9.0-nightly (abc 2030-01-01)");
    other["benchmarks"][0]["time_ns"] = json!({"median": 9e9, "low": 9e9, "high": 9e9});
    other["benchmarks"][0]["counts"]["loads"] =
        json!(other["benchmarks"][0]["counts"]["loads"].as_f64().unwrap() + 7.0);
    let table = report(&[saved("run"), other], "table", 0);
    let header = table.lines().find(|line| line.starts_with("benchmark")).unwrap();
    assert!(header.ends_with("  rustc 9.9.0-nightly") && !header.contains("x86"), "{header}");
    assert!(table.contains("(+7)") && !table.contains('×') && !table.contains("FAIL"));
}

#[test]
fn colour_can_be_turned_off_and_a_closed_pipe_is_quiet() {
    let command = || zoo("report ../format-1/check.json");
    assert!(command().env("CLICOLOR_FORCE", "1").exits(1).stdout.contains('\u{1b}'));
    assert!(
        !command()
            .envs([("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")])
            .exits(1)
            .stdout
            .contains('\u{1b}')
    );
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(command().stdout(writer).stderr(Stdio::piped()).exits(1).stderr, "");
}

#[test]
fn help_has_examples_and_completions_offer_the_public_commands() {
    zoo("--help").exits(0).says(&["Examples:", "Exit codes:"]);
    let script = zoo("completions bash").exits(0).stdout;
    assert!(script.contains("--threshold") && !script.contains("__launch"));
}
