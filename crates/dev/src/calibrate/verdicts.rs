//! Trials of the verdict itself, on work whose true ratio is known.

use anyhow::{Context, Result};
use benchgate::Exit;

use super::setting::{Row, Setting, known_work};
use super::tally::{Tally, quantile};
use super::tango;

const WORKLOADS: [&str; 2] = ["store_kernel", "parser"];

fn comparing(workload: &str, more_percent: u32) -> String {
    format!(
        "compare --bench known_work {workload} --base current --new features=more-{more_percent}"
    )
}

/// Half the runs have equal work and should pass. The others have more, and should fail.
fn equal_and_more(
    setting: &Setting,
    workload: &str,
    more_percent: u32,
    limit: &str,
    runs: u32,
) -> Result<Tally> {
    let mut tally = Tally::default();
    for (more, expected) in [(0, Exit::Holds), (more_percent, Exit::Broken)] {
        setting.gate.build_for(&known_work(), &comparing(workload, more))?;
        for _ in 0..setting.runs(runs / 2) {
            let outcome = setting.gate.run(
                &known_work(),
                &format!("{} --threshold {limit}", comparing(workload, more)),
            )?;
            tally.add(outcome.exit, expected, outcome.took);
        }
    }
    Ok(tally)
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
    for workload in WORKLOADS {
        let ours = equal_and_more(setting, workload, 10, "5%", 200)?;
        let tangos = tango::quickest_right(setting, workload)?;
        rows.push(Row {
            trial: format!("equal work and 10% more, 5% limit, `{workload}`"),
            result: format!("{ours}. Tango: {tangos}"),
            target: "none wrong, in half the time that Tango needs to be right 99 times of 100",
            is_met: ours.wrong == 0 && ours.median_seconds() <= tangos.median_seconds() / 2.0,
        });
    }
    Ok(rows)
}

pub fn two_percent(setting: &Setting) -> Result<Vec<Row>> {
    let targets =
        [(1.5, "98% right, none wrong, median 1.5 s"), (5.0, "98% right, none wrong, median 5 s")];
    let mut rows = Vec::new();
    for (workload, (seconds, target)) in WORKLOADS.into_iter().zip(targets) {
        let tally = equal_and_more(setting, workload, 2, "1%", 100)?;
        rows.push(Row {
            trial: format!("equal work and 2% more, 1% limit, `{workload}`"),
            result: tally.to_string(),
            target,
            is_met: tally.is_right_in(98) && tally.wrong == 0 && tally.median_seconds() <= seconds,
        });
    }
    Ok(rows)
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
