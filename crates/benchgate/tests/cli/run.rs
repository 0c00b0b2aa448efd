use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use benchgate::results::{Counter, Results, Verdict};

use crate::support::{Exits, file, zoo};

fn names(results: &Results, prefix: &str) -> Vec<String> {
    let mut names: Vec<_> = results
        .benchmarks
        .iter()
        .filter_map(|b| Some(b.name.strip_prefix(prefix)?.to_owned()))
        .collect();
    names.sort();
    names
}

#[test]
fn every_shape_of_benchmark_is_measured() {
    let printed = zoo("run shapes cargo_gives --budget 10min --format json")
        .envs([("DIVAN_SAMPLE_COUNT", "0"), ("DIVAN_THREADS", "3")])
        .exits(0)
        .says(&["left out: target `foreign`"]);
    let results = printed.results();
    assert_eq!(
        names(&results, "zoo::shapes::args::"),
        ["", "(.*)[", "<b>=1+1|\u{1b}[31m", "a  b ", "a b", "größe", "two\nlines", "x::y", "│ 1 │"]
    );
    assert_eq!(names(&results, "zoo::shapes::generic::").len(), 4);
    assert_eq!(results.benchmarks.len(), 9 + 4 + 3);
    assert!(
        results.benchmarks.iter().all(|b| b.verdict() == Verdict::Pass && b.forks_ns.len() == 16)
    );
    assert!(
        results.environment.rustc.starts_with("rustc 1.") && results.environment.llvm.is_some()
    );
    assert!(!results.environment.cpu.is_empty());
}

#[test]
fn each_time_goes_to_its_own_benchmark() {
    let results = zoo("run --exact zoo::light zoo::heavy --format json").exits(0).results();
    let [heavy, light] = &results.benchmarks[..] else { panic!("{results:?}") };
    assert_eq!([&heavy.name, &light.name], ["zoo::heavy", "zoo::light"]);
    assert!(heavy.time_ns.unwrap().median > 3.0 * light.time_ns.unwrap().median);
    assert_eq!(heavy.versus_fastest, None, "nothing shows that the two do the same work");
}

#[test]
fn only_single_threaded_benchmarks_are_pinned() {
    let results = zoo("run parallel light --format json").exits(0).results();
    let can_pin = results.environment.pinned_cpu.is_some();
    let found: Vec<_> = results
        .benchmarks
        .iter()
        .map(|b| (&*b.name, b.sampling.unwrap().threads, b.sampling.unwrap().pinned))
        .collect();
    assert_eq!(
        found,
        [
            ("zoo::light", 1, can_pin),
            ("zoo::parallel::fixed", 2, false),
            ("zoo::parallel::own_thread", 1, false),
            ("zoo::parallel::several::t=1", 1, can_pin),
            ("zoo::parallel::several::t=2", 2, false),
        ]
    );
}

#[test]
fn filters_mean_what_they_mean_to_divan() {
    let selected = |words| {
        names(&zoo(&format!("run --format json --bench zoo {words}")).exits(0).results(), "zoo::")
    };
    assert_eq!(selected("l.ght|heavy|ignored --skip hea"), ["light"]);
    assert_eq!(selected("--ignored"), ["ignored"]);
    assert_eq!(selected("light ignored --include-ignored"), ["ignored", "light"]);
    assert_eq!(selected("--exact zoo::shapes::args::(.*)["), ["shapes::args::(.*)["]);
}

#[test]
fn a_filter_that_selects_nothing_is_an_error() {
    zoo("run zoo::lihgt").exits(2).says(&["selects no benchmark", "the nearest is `zoo::light`"]);
    zoo("run light nonesuch").exits(2).says(&["`nonesuch` selects no benchmark"]);
    zoo("run --exact light").exits(2);
    zoo("run --skip .").exits(2).says(&["no benchmark is selected"]);
    zoo("run zoo::ignored").exits(2).says(&["--include-ignored"]);
    zoo("run (").exits(2).says(&["not a regular expression"]);
}

#[test]
fn a_budget_too_small_for_an_interval_is_undecided() {
    zoo("run light --budget 1ns").exits(3).says(&["not measured", "UNDECIDED"]);
}

#[test]
fn an_unwritable_path_is_found_before_the_build() {
    for path in ["/nonexistent/results.json", "/dev/null", ".", "new-folder/"] {
        let printed = zoo("run light --save").arg(path).exits(2).says(&["cannot save to"]);
        assert!(!printed.stderr.contains("Finished"), "{path}");
    }
}

#[test]
fn a_saved_file_is_replaced_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let (path, link) = (folder.path().join("results.json"), folder.path().join("link"));
    fs::write(&path, "earlier").unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    std::os::unix::fs::symlink(&path, &link).unwrap();
    zoo("run --ignored panics --save").arg(&link).exits(2);
    assert_eq!(fs::read_to_string(&path).unwrap(), "earlier");

    let start = |filter| {
        zoo("run --save")
            .arg(&link)
            .arg(filter)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    for mut at_once in [start("light"), start("heavy")] {
        assert!(at_once.wait().unwrap().success());
    }
    let saved: Results = serde_json::from_str(&fs::read_to_string(&path).unwrap()).unwrap();
    assert_eq!(saved.benchmarks.len(), 1);
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn counters_and_the_allocation_profiler_reach_every_format() {
    let saved = file("");
    let results = zoo("run counters_and --format json --save").arg(saved.path()).exits(0).results();
    let benchmark = &results.benchmarks[0];
    assert_eq!(benchmark.counters, [(Counter::Bytes, 8.0), (Counter::Items, 2.0)].into());
    assert_eq!(
        benchmark.memory.map(|memory| (memory.allocations, memory.allocated_bytes)),
        Some((1.0, 100.0))
    );
    for format in ["table", "csv", "jmh", "junit", "markdown", "html"] {
        let throughput = if ["csv", "jmh"].contains(&format) { "bytes_processed" } else { "B/s" };
        zoo("report --format")
            .arg(format)
            .arg(saved.path())
            .exits(0)
            .says(&["allocated_bytes", throughput]);
    }
}

#[test]
fn like_is_ranked_with_like() {
    let results = zoo("run generic größe --format json").exits(0).results();
    let groups: BTreeSet<_> =
        results.benchmarks.iter().map(|row| row.group.as_deref().unwrap()).collect();
    assert_eq!(
        groups,
        ["zoo::shapes::generic::*::1", "zoo::shapes::generic::*::20", "zoo::shapes::*::größe"]
            .into()
    );
    assert!(results.benchmarks.iter().any(|row| row.versus_fastest.is_some()));
}
