//! The benchmarks on which a gate easily goes wrong. The tests use them too.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use benchgate::results::Verdict;

use super::setting::{Row, Setting};
use crate::gate;

const LINE: &str = "compare --bench times --base current --new features=worse";
const FAILING: [&str; 5] =
    ["::amortised::", "::warm_cache", "::returns::", "::odd::clock", "::contended"];
const UNTIMED: [&str; 2] = ["::skipped::false", "::odd::empty"];

fn right_verdict(name: &str) -> Verdict {
    if FAILING.iter().any(|part| name.contains(part)) {
        Verdict::Fail
    } else if UNTIMED.iter().any(|part| name.contains(part)) {
        Verdict::NotRun
    } else {
        Verdict::Pass
    }
}

pub fn idle_and_busy(setting: &Setting) -> Result<Vec<Row>> {
    let traps = gate::workspace().join("crates/benchgate/tests/fixtures/traps");
    setting.gate.build_for(&traps, LINE)?;
    let mut rows = Vec::new();
    for (machine, busy_cores) in
        [("idle", 0), ("with busy cores", std::thread::available_parallelism()?.get())]
    {
        let (mut right, mut undecided, mut wrong) = (0, Vec::new(), Vec::new());
        for _ in 0..setting.runs(20) {
            for row in
                with_busy_cores(busy_cores, || setting.gate.run(&traps, LINE))?.results.comparisons
            {
                match row.verdict {
                    verdict if verdict == right_verdict(&row.name) => right += 1,
                    Verdict::Undecided => undecided.push(row.name),
                    _ => wrong.push(row.name),
                }
            }
        }
        rows.push(Row {
            trial: format!("every timing trap, {} times, {machine}", setting.runs(20)),
            result: format!(
                "{right} right, {}, {}",
                named(&wrong, "wrong"),
                named(&undecided, "undecided")
            ),
            target: "none wrong",
            is_met: wrong.is_empty(),
        });
    }
    Ok(rows)
}

fn named(names: &[String], word: &str) -> String {
    let distinct: Vec<_> =
        BTreeSet::from_iter(names).into_iter().map(|name| format!("`{name}`")).collect();
    if names.is_empty() {
        format!("0 {word}")
    } else {
        format!("{} {word} ({})", names.len(), distinct.join(", "))
    }
}

fn with_busy_cores<T>(cores: usize, work: impl FnOnce() -> T) -> T {
    let is_done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        for _ in 0..cores {
            scope.spawn(|| while !std::hint::black_box(is_done.load(Ordering::Relaxed)) {});
        }
        let outcome = work();
        is_done.store(true, Ordering::Relaxed);
        outcome
    })
}
