//! Tango on the same work, run through `cargo bench` as its README says.

use std::process::Command;
use std::time::Instant;

use anyhow::Result;
use benchgate::Exit;

use super::plain;
use super::setting::known_work;
use super::tally::Tally;
use crate::gate;

/// The times to give it, in seconds.
const LADDER: [f64; 7] = [0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0];

/// Equal work and more work, against a limit. Both are in percent.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub workload: &'a str,
    pub more: u32,
    pub limit: u32,
    pub runs: u32,
}

impl Task<'_> {
    /// How much more work each run has, and the right exit code.
    pub fn cases(self) -> impl Iterator<Item = (u32, Exit)> {
        [(0, Exit::Holds), (self.more, Exit::Broken)].into_iter().cycle().take(self.runs as usize)
    }
}

pub fn cargo_bench(more: u32) -> Command {
    let mut cargo = gate::cargo(&known_work());
    cargo.args(["bench", "--quiet", "--bench=tango", &format!("--features=tango,more-{more}")]);
    cargo
}

/// Its runs when it may sample for this long.
pub fn given(task: Task, seconds: f64) -> Result<Tally> {
    let base = plain::executables(&known_work(), &["--bench=tango", "--features=tango"])?.remove(0);
    for more in [0, task.more] {
        gate::output(cargo_bench(more).arg("--no-run"))?;
    }
    let mut tally = Tally::default();
    for (more, expected) in task.cases() {
        let mut command = cargo_bench(more);
        command.args(["--", "compare"]).arg(&base).args(["-f", task.workload, "-o"]);
        command.args([
            "-t",
            &format!("{seconds:.2}"),
            "--noise-threshold",
            &task.limit.to_string(),
        ]);
        let start = Instant::now();
        let exit = if command.output()?.status.success() { Exit::Holds } else { Exit::Broken };
        tally.add(exit, expected, start.elapsed());
    }
    Ok(tally)
}

/// Its runs at the shortest time that gets 99 in 100 right, or else at the longest.
pub fn quickest_right(task: Task) -> Result<Tally> {
    let mut tally = Tally::default();
    for seconds in LADDER {
        tally = given(task, seconds)?;
        if tally.is_right_in(99) {
            break;
        }
    }
    Ok(tally)
}
