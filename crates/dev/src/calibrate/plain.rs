//! Runs Divan executables as `cargo bench` does, with nothing of `benchgate`'s.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::gate;

/// One row of Divan's table.
pub struct Figures {
    pub name: String,
    pub median_ns: f64,
    pub mean_ns: f64,
    pub samples: f64,
}

/// Builds the bench targets that `arguments` choose.
pub fn executables(project: &Path, arguments: &[&str]) -> Result<Vec<PathBuf>> {
    let mut cargo = gate::cargo(project);
    let messages =
        gate::output(cargo.args(["bench", "--no-run", "--message-format=json"]).args(arguments))?;
    let messages =
        messages.lines().filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok());
    let benches = messages.filter(|message| message["target"]["kind"][0] == "bench");
    let paths: Vec<_> =
        benches.filter_map(|message| Some(message["executable"].as_str()?.into())).collect();
    ensure!(!paths.is_empty(), "cargo built no benchmark");
    Ok(paths)
}

/// Runs one benchmark, in a process of its own.
pub fn run_alone(command: &mut Command, name: &str) -> Result<Figures> {
    let filter = name.split("::t=").next().unwrap_or(name);
    let output = gate::output(command.args(["--bench", "--exact", filter]))?;
    table(&output)
        .into_iter()
        .find(|row| row.name == name)
        .with_context(|| format!("`{name}` gave no row"))
}

/// Read here, and not by `benchgate`'s own reader, so that a fault of that one would show.
fn table(output: &str) -> Vec<Figures> {
    let (mut path, mut rows) = (Vec::new(), Vec::new());
    for line in output.lines() {
        let (depth, rest) = match line.split_once("─ ") {
            Some((branches, rest)) => (branches.chars().count() / 3 + 1, rest),
            None if line.contains("fastest") => (0, line),
            None => continue,
        };
        path.truncate(depth);
        path.push(rest.split("  ").next().unwrap_or_default());
        if let [_, _, median, mean, samples, ..] = Vec::from_iter(rest.split('│'))[..]
            && let (Some(median_ns), Some(mean_ns)) = (nanoseconds(median), nanoseconds(mean))
            && let Ok(samples) = samples.trim().parse()
        {
            rows.push(Figures { name: path.join("::"), median_ns, mean_ns, samples });
        }
    }
    rows
}

fn nanoseconds(text: &str) -> Option<f64> {
    let (number, unit) = text.trim().split_once(' ')?;
    let power = ["ns", "µs", "ms", "s"].iter().position(|known| *known == unit)?;
    Some(number.parse::<f64>().ok()? * 1000f64.powi(power as i32))
}
