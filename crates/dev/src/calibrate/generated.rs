//! Generated benchmarks, against many plain runs of the same code.

use std::collections::hash_map::{Entry, HashMap};
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use benchgate::results::{Sampling, Verdict};

use super::conditions::Conditions;
use super::plain;
use super::score::Score;
use super::setting::{Row, Setting, known_work};
use super::tally::quantile;

const LINE: &str = "compare --bench generated --base current --new features=planted";
const FEWEST_RUNS: usize = 8;
const MOST_RUNS: usize = 64;
/// The truth is known once it lies this many standard errors from the limit.
const STANDARD_ERRORS: f64 = 4.0;

struct Trial {
    seeds: u32,
    least_slowdown: f64,
    threshold: f64,
    budget_seconds: u32,
}

pub fn thorough(setting: &Setting) -> Result<Vec<Row>> {
    let seeds = setting.runs(200);
    Trial { seeds, least_slowdown: 0.15, threshold: 0.05, budget_seconds: 3 * seeds / 4 }
        .run(setting, &Conditions::ALL)
}

/// So far from its limit that noise cannot make it fail.
pub fn quick(setting: &Setting) -> Result<Vec<Row>> {
    let idle = Conditions::ALL.into_iter().filter(|conditions| !conditions.is_busy);
    Trial { seeds: 18, least_slowdown: 3.0, threshold: 0.4, budget_seconds: 60 }
        .run(setting, &Vec::from_iter(idle))
}

impl Trial {
    fn variables(&self) -> [(&str, String); 2] {
        [
            ("GENERATED_SEEDS", self.seeds.to_string()),
            ("GENERATED_SLOWDOWN", self.least_slowdown.to_string()),
        ]
    }

    fn run(&self, setting: &Setting, conditions: &[Conditions]) -> Result<Vec<Row>> {
        let build = |features| plain::executables(&known_work(), &["--bench=generated", features]);
        let sides = [build("--features=")?.remove(0), build("--features=planted")?.remove(0)];
        setting.gate.build_for(&known_work(), LINE)?;
        let line = format!(
            "{LINE} --threshold {}% --budget {}s",
            100.0 * self.threshold,
            self.budget_seconds
        );

        let (mut truths, mut rows) = (HashMap::new(), Vec::new());
        for conditions in conditions {
            let mut command = setting.gate.command(&known_work(), &line);
            let results = conditions.run(command.envs(self.variables()))?.results;
            let (mut score, mut slower, mut unknown) = (Score::default(), 0, 0);
            for row in &results.comparisons {
                let timed = results.benchmarks.iter().find(|timed| timed.name == row.name);
                let sampling =
                    timed.and_then(|timed| timed.sampling).context("it was not timed")?;
                // The size decides how many calls a run makes, and so what it meets.
                let known = match truths.entry((row.name.clone(), sampling.size)) {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(new) => *new.insert(self.truth(&sides, &row.name, sampling)?),
                };
                let Some((truth, ratio)) = known else {
                    unknown += 1;
                    continue;
                };
                slower += usize::from(truth == Verdict::Fail);
                score.add(row, |verdict| verdict == truth);
                if ![truth, Verdict::Undecided].contains(&row.verdict) {
                    eprintln!(
                        "{}: {:?} at {:?}, but plain runs give {ratio:.3}",
                        row.name, row.verdict, row.ratio
                    );
                }
            }
            rows.push(Row {
                trial: format!(
                    "{} generated benchmarks, of which {slower} are slower, {conditions}",
                    self.seeds
                ),
                result: format!("{score}; plain runs leave {unknown} open"),
                target: "none wrong, and most decided",
                is_met: score.wrong.is_empty()
                    && slower > 0
                    && 2 * score.right > results.comparisons.len(),
            });
        }
        Ok(rows)
    }

    /// The verdict and the ratio that plain runs give, if they come to one. Both sides have one size.
    fn truth(
        &self,
        sides: &[PathBuf; 2],
        name: &str,
        sampling: Sampling,
    ) -> Result<Option<(Verdict, f64)>> {
        let run = |side: usize, more: &[&str]| {
            let mut command = Command::new(&sides[side]);
            command.envs(self.variables()).arg(format!("--sample-size={}", sampling.size));
            plain::run_alone(command.args(more), name)
        };
        let first_ns = |side| {
            let times =
                (0..3).map(|_| Ok(run(side, &["--sample-count=1", "--min-time=0"])?.mean_ns));
            anyhow::Ok(quantile(&times.collect::<Result<Vec<_>>>()?, 0.5))
        };
        let (first_ns, firsts) = ([first_ns(0)?, first_ns(1)?], f64::from(sampling.threads));

        let mut pairs = Vec::new();
        while pairs.len() < MOST_RUNS {
            let mut pair = [0.0; 2];
            let leader = fastrand::usize(..2);
            for side in [leader, 1 - leader] {
                let row = run(side, &[])?;
                pair[side] =
                    (row.mean_ns * row.samples - first_ns[side] * firsts) / (row.samples - firsts);
            }
            pairs.push(pair);

            let count = pairs.len() as f64;
            let excesses = pairs.iter().map(|[base, new]| new - (1.0 + self.threshold) * base);
            let mean = excesses.clone().sum::<f64>() / count;
            let variance =
                excesses.map(|excess| (excess - mean).powi(2)).sum::<f64>() / (count - 1.0);
            if pairs.len() >= FEWEST_RUNS
                && mean.abs() > STANDARD_ERRORS * (variance / count).sqrt()
            {
                let total = |side: usize| pairs.iter().map(|pair| pair[side]).sum::<f64>();
                return Ok(Some((
                    if mean > 0.0 { Verdict::Fail } else { Verdict::Pass },
                    total(1) / total(0),
                )));
            }
        }
        Ok(None)
    }
}
