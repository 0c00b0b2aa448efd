use benchgate::results::Verdict;

use crate::support::{Exits, check, file, zoo};

const HOLDS: &str = "[[time]]\nbench = 'zoo::light'\nversus = 'zoo::heavy'\nmax_ratio = 0.5\n";
const BROKEN: &str =
    "[[time]]\nbench = 'zoo::heavy'\nversus = 'zoo::light'\nmax_ratio = 2\nwhy = 'Because.'\n";

#[test]
fn only_what_the_rules_need_is_measured_and_only_until_they_are_decided() {
    let results = check(HOLDS, "--format json", 0).results();
    assert_eq!(
        results.benchmarks.iter().map(|b| &*b.name).collect::<Vec<_>>(),
        ["zoo::heavy", "zoo::light"]
    );
    assert!((8..60).contains(&results.rules[0].forks.len()));
}

#[test]
fn a_broken_rule_is_explained_and_its_results_are_kept() {
    let saved = file("");
    let words = format!("--save {}", saved.path().display());
    check(&format!("{HOLDS}\n{BROKEN}"), &words, 1).says(&[
        "FAIL zoo::heavy",
        "measured",
        "at most 2×",
        "Because.",
        ":6\n",
        "1 failed, 1 passed",
    ]);
    zoo("report").arg(saved.path()).exits(1).says(&["Because."]);
}

#[test]
fn every_kind_of_time_limit_can_fail() {
    check(&HOLDS.replace("max_ratio", "min_ratio"), "", 1);
    check("[[time]]\nbench = 'zoo::heavy'\nmax = '40 ns'", "", 1).says(&["at most 40.00 ns"]);
    check("[[time]]\nbench = 'zoo::light'\nmin = '10 s'", "", 1);
}

#[test]
fn a_file_from_a_windows_editor_reads_the_same() {
    check(&format!("\u{feff}\n{BROKEN}").replace('\n', "\r\n"), "", 1).says(&["Because.", ":2\n"]);
    let utf16: Vec<u8> = "\u{feff}[[time]]".encode_utf16().flat_map(u16::to_le_bytes).collect();
    zoo("check --rules").arg(file(utf16).path()).exits(2).says(&["not UTF-8"]);
}

#[test]
fn a_budget_that_ends_first_is_exit_3_unless_something_is_broken() {
    check(HOLDS, "--budget 1ns", 3).says(&["UNDECIDED", "a larger --budget"]);
    check(
        &format!("{HOLDS}[[code]]\nfunction = 'zoo::boxed'\nallocates = false"),
        "--budget 1ns",
        1,
    );
}

#[test]
fn nothing_passes_unmeasured() {
    check("", "", 2).says(&["no rules"]);
    zoo("check").exits(2).says(&["no rules"]);
    zoo("check --rules nonesuch.toml").exits(2).says(&["cannot read nonesuch.toml"]);
    check(&"#".repeat(1 << 20 | 1), "", 2).says(&["limit of 1 MiB"]);
    check(&HOLDS.replace("heavy", "haevy"), "", 2)
        .says(&[":1: no benchmark", "the nearest is `zoo::heavy`"]);
    check(HOLDS, "shapes", 2).says(&["selects no rule"]);
    check(&format!("{HOLDS}rustc = '<1.0'"), "", 2).says(&["out of scope", "nothing was checked"]);
    check("[[count]]\nbench = 'zoo::light'\nmax_loads = 1", "--no-counts", 2)
        .says(&["left out by --no-counts"]);
}

#[test]
fn rules_that_do_not_run_are_listed_but_never_as_passed() {
    let rules = format!(
        "{HOLDS}{BROKEN}target = 'cfg(target_arch = \"sparc\")'\n{BROKEN}rustc = '>=99'\n\
         [[count]]\nbench = 'zoo::light'\nmax_loads = 1\n{HOLDS}target = 'cfg(unix)'\nrustc = '>=1.85'"
    );
    let verdicts = check(&rules, "--no-counts --format json", 0).results().verdicts();
    use Verdict::{NotRun, OutOfScope, Pass};
    assert_eq!(verdicts, [Pass, OutOfScope, OutOfScope, NotRun, Pass]);
}

#[test]
fn a_filter_picks_the_rules_that_mention_a_benchmark() {
    let rules = format!("{HOLDS}[[time]]\nbench = 'zoo::work'\nmax = '1 ns'");
    check(&rules, "heavy", 0);
    check(&rules, "--skip work", 0);
    check(&rules, "work", 1);
}

#[test]
fn rules_reach_families_thread_counts_and_ignored_benchmarks() {
    let names = |bench: &str| {
        let rules = format!("[[time]]\nbench = '{bench}'\nmax = '1 h'");
        check(&rules, "--format json", 0)
            .results()
            .rules
            .into_iter()
            .map(|rule| rule.name)
            .collect::<Vec<_>>()
    };
    assert_eq!(names("zoo::{light,heavy}"), ["zoo::heavy", "zoo::light"]);
    assert_eq!(names("zoo::parallel::several").len(), 2);
    assert_eq!(names("zoo::parallel::several::t=2"), ["zoo::parallel::several::t=2"]);
    assert_eq!(names("zoo::shapes::args::(.*)["), ["zoo::shapes::args::(.*)["]);
    assert_eq!(names("zoo::ignored"), ["zoo::ignored"]);
    check("[[time]]\nbench = 'zoo::parallel::several::t=3'\nmax = '1 h'", "", 2)
        .says(&["must be one of", "t=2"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_known_breakage_passes_only_with_the_compilers_that_it_names() {
    let rule = |allocates: bool, known: &str| {
        format!(
            "[[code]]\nfunction = 'zoo::boxed'\nallocates = {allocates}\nknown_broken = {known}"
        )
    };
    check(&rule(false, "'*'"), "", 0).says(&["1 known to be broken"]);
    check(&rule(false, "['<1.0', '>=1.85']"), "", 0);
    check(&rule(false, "'<1.0'"), "", 1);
    check(&rule(true, "'*'"), "", 0).says(&["now fixed"]);
    check(&rule(false, "'soon'"), "", 2).says(&["`known_broken` is not a requirement"]);
}

#[test]
fn rules_are_read_from_the_comments_of_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    let check = |source: &str, keys: &str, exit| {
        let rules = folder.path().join("rules.toml");
        std::fs::write(folder.path().join("probe.rs"), source).unwrap();
        std::fs::write(&rules, format!("[[include]]\ncomments_in = '.'\n{keys}")).unwrap();
        zoo("check --rules").arg(rules).exits(exit)
    };
    let commented = |rule: &str| format!("//! ```benchgate\n{rule}```").replace('\n', "\n//! ");
    check(&commented(HOLDS), "", 0);
    check(&commented(BROKEN), "", 1).says(&["Because.", "probe.rs:2\n"]);
    check(&commented(BROKEN), "rustc = '<1.0'", 2).says(&["out of scope"]);
    check(&commented("[[compare]]\nbench = '*'\ngate = false\n"), "", 2).says(&["can hold only"]);
    check("fn main() {}", "", 2).says(&["has a ```benchgate block"]);
}
