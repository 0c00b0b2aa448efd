use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::json;

use crate::formats::{report, saved};
use crate::support::{Exits, file, zoo};

fn fault(name: &str) -> Command {
    zoo(&format!("run --include-ignored faults::{name} zoo::light"))
}

#[test]
fn each_fault_is_exit_2_with_its_cause() {
    fault("panics").exits(2).says(&["`faults::panics` failed", "out of cheese"]);
    fault("aborts").exits(2).says(&["`faults::aborts` was killed", "SIGABRT"]);
    fault("exits_quietly").exits(2).says(&["`faults::exits_quietly` gave no time"]);
    fault("floods").exits(2).says(&["`faults::floods` printed more than the limit of 64 MiB"]);
    fault("forges_a_row").exits(2).says(&["cannot read Divan's output", "faults::forges_a_row"]);
    fault("twins").exits(2).says(&["two benchmarks are named `faults::twins::1`"]);
}

#[test]
fn the_others_are_still_printed_and_saved_after_a_crash() {
    let saved = file("");
    fault("panics")
        .arg("--save")
        .arg(saved.path())
        .exits(2)
        .says(&["1 could not be judged, 1 measured"]);
    zoo("report").arg(saved.path()).exits(2).says(&["out of cheese", "zoo::light"]);
}

#[test]
fn a_benchmark_that_runs_nothing_is_never_a_pass_on_its_own() {
    fault("registers_nothing").exits(0).says(&["Measured 1 benchmark; 1 skipped"]);
    zoo("run --ignored registers_nothing").exits(2).says(&["NOT JUDGED: 1 skipped"]);
}

#[test]
fn a_failed_build_is_exit_2() {
    zoo("run --features nonesuch").exits(2).says(&["the build failed", "nonesuch"]);
    zoo("run --bench foreign").exits(2).says(&["no Divan benchmarks"]);
}

/// No real loop is sure to take under 0.3 ns, so the tests in `workflow` script the measuring.
#[test]
fn a_zero_denominator_is_exit_2() {
    let mut results = saved("check");
    results["rules"][0]["verdict"] = json!("error");
    results["rules"][0]["note"] = json!({"kind": "versus_too_fast"});
    assert!(report(&[results], "table", 2).contains("`versus` is too fast to time"));
}

fn wait_until(what: &str, condition: impl Fn() -> bool) {
    let polls = (0..6000).map(|_| std::thread::sleep(Duration::from_millis(100)));
    assert!(condition() || polls.into_iter().any(|()| condition()), "{what}");
}

/// Waits for the hanging benchmark and its child to be gone, or at least dead.
fn assert_ended(pids: &Path) {
    let pids = fs::read_to_string(pids).unwrap();
    assert_eq!(pids.split_whitespace().count(), 2);
    let alive = |pid| {
        let state = Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
        !matches!(state.trim_ascii().first(), None | Some(b'Z'))
    };
    // Far less than they would sleep if left alone.
    for _ in 0..100 {
        if !pids.split_whitespace().any(alive) {
            return;
        }
        std::thread::sleep(Duration::from_millis(100));
    }
    panic!("{pids} still running");
}

#[test]
fn a_hang_is_cut_off_with_its_children() {
    let pids = file("");
    fault("hangs")
        .args(["--timeout", "3s"])
        .env("ZOO_PIDS", pids.path())
        .exits(2)
        .says(&["`faults::hangs` timed out"]);
    assert_ended(pids.path());
}

#[test]
fn ctrl_c_leaves_no_child_running() {
    for signal in [rustix::process::Signal::INT, rustix::process::Signal::TERM] {
        let pids = file("");
        let mut running =
            fault("hangs").env("ZOO_PIDS", pids.path()).stderr(Stdio::null()).spawn().unwrap();
        wait_until("the benchmark never started", || {
            fs::read_to_string(&pids).unwrap().ends_with('\n')
        });
        rustix::process::kill_process(rustix::process::Pid::from_child(&running), signal).unwrap();
        assert_eq!(running.wait().unwrap().code(), Some(130));
        assert_ended(pids.path());
    }
}
