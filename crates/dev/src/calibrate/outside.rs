//! Trials on any Divan project.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use benchgate::results::{Benchmark, Verdict};

use super::conditions::Conditions;
use super::plain;
use super::score::Score;
use super::setting::{Row, Setting};
use super::tally::quantile;

const PLAIN_RUNS: u32 = 5;
const WITHIN: f64 = 1.1;
/// Below this, what Divan takes off for its own loop is much of the time.
const LEAST_NS: f64 = 1.0;

/// Each project must be a clean checkout.
pub fn unchanged(setting: &Setting, projects: &[PathBuf]) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for project in projects {
        let line = "compare --base rev=HEAD";
        let built = setting.gate.build_for(project, line)?;
        let line = format!("{line} --budget {}s", 30 + built.comparisons.len() / 2);
        for conditions in Conditions::ALL {
            let mut score = Score::default();
            for _ in 0..setting.runs(2) {
                for row in
                    conditions.run(&mut setting.gate.command(project, &line))?.results.comparisons
                {
                    score.add(&row, |verdict| matches!(verdict, Verdict::Pass | Verdict::NotRun));
                }
            }
            rows.push(Row {
                trial: format!(
                    "`{}` unchanged, {conditions}",
                    built.environment.packages.join(", ")
                ),
                result: score.to_string(),
                target: "none wrong",
                is_met: score.wrong.is_empty(),
            });
        }
    }
    Ok(rows)
}

/// The benchmarks that disagree are named on stderr.
pub fn against_cargo_bench(setting: &Setting, projects: &[PathBuf]) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for project in projects {
        let executables = plain::executables(project, &[])?;
        let ours = setting.gate.run(project, "run")?.results;
        let (mut compared, mut close, mut between) = (0, 0, 0);
        for Benchmark { name, time_ns, .. } in &ours.benchmarks {
            let Some(ours_ns) = time_ns.map(|time| time.median).filter(|&ns| ns >= LEAST_NS) else {
                continue;
            };
            let target = format!("{}-", name.split("::").next().unwrap_or(name));
            let is_its = |path: &&PathBuf| {
                path.file_name().is_some_and(|file| file.to_string_lossy().starts_with(&target))
            };
            let executable = executables
                .iter()
                .find(is_its)
                .with_context(|| format!("no executable has `{name}`"))?;
            let mut runs = Vec::new();
            for _ in 0..setting.runs(PLAIN_RUNS) {
                runs.push(plain::run_alone(Command::new(executable).current_dir(project), name)?);
            }
            let mean_ns = quantile(&Vec::from_iter(runs.iter().map(|run| run.mean_ns)), 0.5);
            let median_ns = quantile(&Vec::from_iter(runs.iter().map(|run| run.median_ns)), 0.5);

            compared += 1;
            if (mean_ns / WITHIN..=mean_ns * WITHIN).contains(&ours_ns) {
                close += 1;
            } else {
                // Divan's mean has the first sample in it, and ours does not.
                between += usize::from((median_ns / WITHIN..=mean_ns).contains(&ours_ns));
                eprintln!(
                    "{name}: {ours_ns:.1} ns; Divan's mean {mean_ns:.1}, and median {median_ns:.1}"
                );
            }
        }
        rows.push(Row {
            trial: format!("`run` against the mean of `cargo bench` run alone, on `{}`", ours.environment.packages.join(", ")),
            result: format!("{close} of {compared} within {WITHIN}×; {between} more lie between Divan's median and its mean"),
            target: "95%",
            is_met: compared > 0 && 100 * close >= 95 * compared,
        });
    }
    Ok(rows)
}
