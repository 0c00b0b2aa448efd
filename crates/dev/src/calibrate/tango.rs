//! Tango on the same work, run through `cargo bench` as its README says.

use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result};
use benchgate::Exit;

use super::setting::{Setting, known_work};
use super::tally::Tally;
use crate::gate;

/// The times to give it, in seconds.
const LADDER: [&str; 7] = ["0.02", "0.05", "0.1", "0.2", "0.5", "1", "2"];

fn cargo_bench(features: &str) -> Command {
    let mut cargo = gate::cargo(&known_work());
    cargo.args(["bench", "--quiet", "--bench", "tango", "--features", features]);
    cargo
}

fn executable(features: &str) -> Result<PathBuf> {
    let messages = gate::output(cargo_bench(features).args(["--no-run", "--message-format=json"]))?;
    let messages =
        messages.lines().filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok());
    let path =
        messages.filter_map(|message| Some(message["executable"].as_str()?.into())).next_back();
    path.context("cargo built no executable")
}

/// Its runs at the shortest time that gets 99 in 100 right, or else at the longest.
pub fn quickest_right(setting: &Setting, workload: &str) -> Result<Tally> {
    let base = executable("tango")?;
    let sides = [("tango,more-0", Exit::Holds), ("tango,more-10", Exit::Broken)];
    for (features, _) in sides {
        executable(features)?;
    }
    let runs = setting.runs(100);
    let mut tally = Tally::default();
    for seconds in LADDER {
        tally = Tally::default();
        for (features, expected) in sides.into_iter().cycle().take(runs as usize) {
            let mut command = cargo_bench(features);
            command.args(["--", "compare"]).arg(&base);
            command.args(["-f", workload, "-t", seconds, "--noise-threshold", "5", "-o"]);
            let start = Instant::now();
            let exit = if command.output()?.status.success() { Exit::Holds } else { Exit::Broken };
            tally.add(exit, expected, start.elapsed());
            if 100 * tally.wrong > runs {
                break;
            }
        }
        if tally.is_right_in(99) {
            break;
        }
    }
    Ok(tally)
}
