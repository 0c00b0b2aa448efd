//! The benchmarks on which a gate easily goes wrong. The tests use them too.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use benchgate::results::Verdict;

use super::conditions::Conditions;
use super::score::Score;
use super::setting::{Row, Setting};
use crate::gate;

const LINE: &str = "compare --bench times --bench replays --base current --new features=worse";
const FAILING: [&str; 15] = [
    "::amortised::",
    "::warm_cache",
    "::returns::",
    "::odd::clock",
    "::contended",
    "::early::",
    "::worker",
    "::many_small_functions",
    "::thread_removed",
    "::half_the_items_each_dearer",
    "::one_flush",
    "::fifty_microseconds",
    "::slow_first_call",
    "::paced",
    "::late_in_a_long_run",
];
const UNTIMED: [&str; 2] = ["::skipped::false", "::odd::empty"];

fn project() -> PathBuf {
    gate::workspace().join("crates/benchgate/tests/fixtures/traps")
}

fn right_verdict(name: &str) -> Verdict {
    if FAILING.iter().any(|part| name.contains(part)) {
        Verdict::Fail
    } else if UNTIMED.iter().any(|part| name.contains(part)) {
        Verdict::NotRun
    } else {
        Verdict::Pass
    }
}

pub fn in_all_conditions(setting: &Setting) -> Result<Vec<Row>> {
    setting.gate.build_for(&project(), LINE)?;
    // Its one sample is so noisy that it would use up any budget.
    let line = format!("{LINE} --skip slow_inputs --budget 3min");
    let mut rows = Vec::new();
    for conditions in Conditions::ALL {
        let mut score = Score::default();
        for _ in 0..setting.runs(5) {
            for row in
                conditions.run(&mut setting.gate.command(&project(), &line))?.results.comparisons
            {
                score.add(&row, |verdict| verdict == right_verdict(&row.name));
            }
        }
        rows.push(Row {
            trial: format!("the timing traps, {conditions}"),
            result: score.to_string(),
            target: "none wrong",
            is_met: score.wrong.is_empty(),
        });
    }
    rows.extend([coarse_clock(setting)?, slow_inputs(setting)?]);
    Ok(rows)
}

fn coarse_clock(setting: &Setting) -> Result<Row> {
    let library = setting.gate.scratch("coarse-clock.so")?;
    let source = project().join("coarse-clock.c");
    gate::output(Command::new("cc").args(["-shared", "-fPIC", "-o"]).args([&library, &source]))?;
    let mut command = setting.gate.command(&project(), &format!("{LINE} fifty_microseconds"));
    let results = gate::verdict_of(command.env("LD_PRELOAD", library))?.results;
    let ratio = results.comparisons[0].ratio.context("it has no ratio")?.median;
    let base_ns = results.benchmarks[0].time_ns.context("it has no time")?.median;
    Ok(Row {
        trial: "a CPU clock that moves in steps of 10 ms".to_owned(),
        result: format!("{:?}, {ratio:.2}× of {:.0} µs", results.verdict(), base_ns / 1e3),
        target: "fails at 1.5×",
        is_met: results.verdict() == Verdict::Fail && (1.4..1.6).contains(&ratio),
    })
}

fn slow_inputs(setting: &Setting) -> Result<Row> {
    let outcome = setting.gate.run(&project(), &format!("{LINE} slow_inputs"))?;
    let (verdict, seconds) = (outcome.results.verdict(), outcome.took.as_secs_f64());
    Ok(Row {
        trial: "slow inputs under a short `max_time`".to_owned(),
        result: format!("{verdict:?}, in {seconds:.0} s"),
        target: "passes in 10 s",
        is_met: verdict == Verdict::Pass && seconds <= 10.0,
    })
}
