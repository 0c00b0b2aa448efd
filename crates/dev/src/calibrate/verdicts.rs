//! Trials of the verdict itself, on work whose true ratio is known.

use std::time::Instant;

use anyhow::{Context, Result};
use benchgate::Exit;

use super::setting::{Row, Setting, known_work};
use super::tally::{Tally, quantile};
use super::tango::{self, Task};
use crate::gate::{self, Gate};

const WORKLOADS: [&str; 4] = ["store_kernel", "parser", "formatting", "sorting"];

fn comparing(workload: &str, more_percent: u32) -> String {
    format!(
        "compare --bench known_work {workload} --base current --new features=more-{more_percent}"
    )
}

/// Each run links its layouts afresh, as the first one after an edit does, unless `keeps_layouts`.
fn attempts(gate: &Gate, task: Task, keeps_layouts: bool) -> Result<Tally> {
    for more in [0, task.more] {
        gate.build_for(&known_work(), &comparing(task.workload, more))?;
    }
    let mut tally = Tally::default();
    for (more, expected) in task.cases() {
        if !keeps_layouts {
            gate.forget_layouts(&known_work())?;
        }
        let line =
            format!("{} --threshold {}% --budget 6s", comparing(task.workload, more), task.limit);
        let outcome = gate.run(&known_work(), &line)?;
        tally.add(outcome.exit, expected, outcome.took);
    }
    Ok(tally)
}

/// What cargo takes to find one build fresh.
fn cargos_seconds() -> Result<f64> {
    let mut seconds = Vec::new();
    for _ in 0..9 {
        let start = Instant::now();
        gate::output(tango::cargo_bench(0).arg("--no-run"))?;
        seconds.push(start.elapsed().as_secs_f64());
    }
    Ok(quantile(&seconds, 0.5))
}

pub fn same_function(setting: &Setting) -> Result<Vec<Row>> {
    let line = "check --bench known_work --rules rules.toml";
    setting.gate.build_for(&known_work(), line)?;
    let mut tally = Tally::default();
    for _ in 0..setting.runs(20) {
        let outcome = setting.gate.run(&known_work(), line)?;
        tally.add(outcome.exit, Exit::Holds, outcome.took);
    }
    let trial = "one 1 ns function under eight names, 5% limit".to_owned();
    Ok(vec![Row {
        trial,
        result: tally.to_string(),
        target: "none wrong",
        is_met: tally.wrong == 0,
    }])
}

pub fn ten_percent(setting: &Setting) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for workload in &WORKLOADS[..2] {
        let task = Task { workload, more: 10, limit: 5, runs: setting.runs(100) };
        let (ours, linked) =
            (attempts(&setting.gate, task, false)?, attempts(&setting.gate, task, true)?);
        let previous =
            attempts(setting.previous()?, Task { runs: setting.runs(20), ..task }, false)?;
        let (tangos, cargo) = (tango::quickest_right(task)?, cargos_seconds()?);
        rows.push(Row {
            trial: format!("equal work and 10% more, 5% limit, `{workload}`"),
            result: format!(
                "{ours}, or {:.2} s with the layouts kept. 0.2.0: {previous}. Tango: {tangos}. Cargo takes {cargo:.2} s a build",
                linked.median_seconds()
            ),
            target: "none wrong, and no slower than Tango without cargo's time",
            is_met: ours.wrong + linked.wrong == 0
                && ours.median_seconds() - 2.0 * cargo <= tangos.median_seconds() - cargo,
        });
    }
    Ok(rows)
}

pub fn two_percent(setting: &Setting) -> Result<Vec<Row>> {
    let [mut ours, mut previous, mut tangos] = std::array::from_fn(|_| Tally::default());
    for workload in WORKLOADS {
        let task = Task { workload, more: 2, limit: 1, runs: setting.runs(26) };
        let own = attempts(&setting.gate, task, false)?;
        let old = attempts(setting.previous()?, Task { runs: setting.runs(8), ..task }, false)?;
        let tango = tango::given(task, 2.0 * own.median_seconds())?;
        eprintln!("{workload}: {own}. 0.2.0: {old}. Tango: {tango}");
        ours.extend(own);
        previous.extend(old);
        tangos.extend(tango);
    }
    Ok(vec![Row {
        trial: "equal work and 2% more, 1% limit, on four workloads".to_owned(),
        result: format!("{ours}. 0.2.0: {previous}. Tango, given twice our time: {tangos}"),
        target: "98% right, none wrong, median 1.5 s; more right than Tango",
        is_met: ours.is_right_in(98)
            && ours.wrong == 0
            && ours.median_seconds() <= 1.5
            && ours.right > tangos.right,
    }])
}

/// The limit is put on the ratio that a few runs measure.
pub fn near_limit(setting: &Setting) -> Result<Vec<Row>> {
    let line = format!("{} --budget 4s", comparing("parser", 5));
    let mut ratios = Vec::new();
    for _ in 0..3 {
        let results = setting.gate.run(&known_work(), &line)?.results;
        ratios.push(results.comparisons[0].ratio.context("nothing was measured")?.median);
    }
    let limit = format!("{:.2}%", 100.0 * (quantile(&ratios, 0.5) - 1.0));
    let mut tally = Tally::default();
    for _ in 0..setting.runs(25) {
        let outcome = setting.gate.run(&known_work(), &format!("{line} --threshold {limit}"))?;
        tally.add(outcome.exit, Exit::Holds, outcome.took);
    }
    Ok(vec![Row {
        trial: format!("a true ratio on its limit of {limit}, with 4 s for each run"),
        result: format!(
            "{} passed, {} failed, {} undecided",
            tally.right, tally.wrong, tally.undecided
        ),
        target: "never both passes and failures",
        is_met: tally.right == 0 || tally.wrong == 0,
    }])
}
