//! `run` against what `cargo bench` shows, on any Divan project.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use benchgate::results::Benchmark;

use super::setting::{Row, Setting};
use super::tally::quantile;
use crate::gate;

const CARGO_BENCH_RUNS: u32 = 5;
/// Below this, what Divan takes off for its own loop is much of the time.
const LEAST_NS: f64 = 1.0;

/// The benchmarks that disagree are named on stderr.
pub fn against_cargo_bench(setting: &Setting, projects: &[PathBuf]) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for project in projects {
        let ours = setting.gate.run(project, "run")?.results;
        let runs = setting.runs(CARGO_BENCH_RUNS);
        let divans = steady_times(project, &[], runs)?;
        let (mut compared, mut close, mut close_alone) = (0, 0, 0);
        for Benchmark { name, time_ns, .. } in &ours.benchmarks {
            let Some((time, &together)) = time_ns.zip(divans.get(name)) else { continue };
            if time.median.max(together[0]) < LEAST_NS {
                continue;
            }
            compared += 1;
            if agrees(time.median, together) {
                close += 1;
                continue;
            }
            // Under `cargo bench`, it inherits the heap that the benchmarks before it have left.
            let filter = name.split("::t=").next().unwrap_or(name);
            let alone = steady_times(project, &["--exact", filter], runs)?.remove(name);
            if alone.is_some_and(|alone| agrees(time.median, alone)) {
                close_alone += 1;
            } else {
                eprintln!(
                    "{name}: {:.1} ns; Divan's {together:.1?}, alone {alone:.1?}",
                    time.median
                );
            }
        }
        rows.push(Row {
            trial: format!(
                "`run` against `cargo bench`, on `{}`",
                ours.environment.packages.join(", ")
            ),
            result: format!("{close} of {compared} within 1.25×; {close_alone} more when `cargo bench` runs them alone"),
            target: "95%",
            is_met: compared > 0 && 100 * close >= 95 * compared,
        });
    }
    Ok(rows)
}

/// Divan's mean includes its cold samples, so a warm mean lies between that and its median.
fn agrees(ours_ns: f64, [median, mean]: [f64; 2]) -> bool {
    (median.min(mean) / 1.25..=median.max(mean) * 1.25).contains(&ours_ns)
}

/// Each benchmark's median and mean in nanoseconds: the middle of several runs.
fn steady_times(project: &Path, filter: &[&str], runs: u32) -> Result<HashMap<String, [f64; 2]>> {
    let mut all = HashMap::<_, Vec<_>>::new();
    for _ in 0..runs {
        for (name, times) in
            table(&gate::output(gate::cargo(project).args(["bench", "--"]).args(filter))?)
        {
            all.entry(name).or_default().push(times);
        }
    }
    let middle = |runs: &[[f64; 2]]| {
        [0, 1].map(|column| quantile(&Vec::from_iter(runs.iter().map(|run| run[column])), 0.5))
    };
    Ok(all.into_iter().map(|(name, runs)| (name, middle(&runs))).collect())
}

/// Read here, and not by `benchgate`'s own reader, so that a fault of that one would show.
fn table(output: &str) -> Vec<(String, [f64; 2])> {
    let (mut path, mut rows) = (Vec::new(), Vec::new());
    for line in output.lines() {
        let (depth, rest) = match line.split_once("─ ") {
            Some((branches, rest)) => (branches.chars().count() / 3 + 1, rest),
            None if line.contains("fastest") => (0, line),
            None => continue,
        };
        path.truncate(depth);
        path.push(rest.split("  ").next().unwrap_or_default());
        let columns: Vec<_> = rest.split('│').map(nanoseconds).collect();
        if let [_, _, Some(median), Some(mean), ..] = columns[..] {
            rows.push((path.join("::"), [median, mean]));
        }
    }
    rows
}

fn nanoseconds(text: &str) -> Option<f64> {
    let (number, unit) = text.trim().split_once(' ')?;
    let power = ["ns", "µs", "ms", "s"].iter().position(|known| *known == unit)?;
    Some(number.parse::<f64>().ok()? * 1000f64.powi(power as i32))
}
