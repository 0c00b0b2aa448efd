//! Runs one benchmark, in a process of its own.

use std::ffi::OsString;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::Bench;
use super::program::Layout;
use super::table::{self, Row};
use crate::sys::process::{self, Finished};
use crate::sys::text::tail;

/// What Divan warns when a benchmark's function returns without running anything.
const SKIP_WARNING: &str = "No benchmark function registered";

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub bench: &'a Bench,
    /// `None` for the executable as cargo linked it.
    pub layout: Option<&'a Layout>,
    /// `None` leaves it to the author, or else to Divan.
    pub size: Option<u32>,
    pub length: Length,
    pub cpu: Option<usize>,
    pub timeout: Duration,
    /// Moves what is allocated within its page, which address randomisation does not.
    pub heap_shift: usize,
    /// A program and arguments to run the executable under.
    pub tool: Option<&'a [OsString]>,
}

#[derive(Clone, Copy)]
pub enum Length {
    /// As `cargo bench` would run it.
    Authors,
    /// Likewise, but no longer than this.
    AuthorsWithin(Duration),
    /// This many samples, counting each thread's.
    Samples(u32),
    /// One sample on each thread, with no tuning before it.
    FirstSample,
}

pub struct Outcome {
    /// One for each thread count; none if the benchmark skipped itself.
    pub rows: Vec<Row>,
    pub wall: Duration,
    /// Whether it started threads or processes.
    pub parallel: bool,
}

impl Outcome {
    /// The row of `bench`. A `main` that fixes the thread counts runs them all, whatever we ask.
    pub fn row_of(&self, bench: &Bench) -> Result<&Row> {
        match (&self.rows[..], self.rows.iter().find(|row| row.threads == bench.threads)) {
            ([row], _) | (_, Some(row)) => Ok(row),
            _ => bail!("`{}` ran in one process, but not in the next", bench.name),
        }
    }
}

impl<'a> Request<'a> {
    pub fn new(bench: &'a Bench, length: Length, timeout: Duration) -> Self {
        Self {
            bench,
            layout: None,
            size: None,
            length,
            cpu: None,
            timeout,
            heap_shift: 0,
            tool: None,
        }
    }

    pub fn run(&self) -> Result<Outcome> {
        self.read(&self.finish(self.command())?, false)
    }

    pub(super) fn command(&self) -> Command {
        let mut command = self.bench.program.command(self.layout, self.tool);
        command.args(["--bench", "--exact", "--include-ignored", "--color", "never"]);
        let mut exactly = |samples: u32, seconds: &str| {
            command.args([
                "--sample-count",
                &samples.to_string(),
                "--min-time",
                "0",
                "--max-time",
                seconds,
            ]);
        };
        match self.length {
            Length::Authors => {}
            Length::Samples(samples) => exactly(samples, "1000000"),
            Length::FirstSample => exactly(1, "0.000000001"),
            Length::AuthorsWithin(time) => {
                _ = command.args(["--max-time", &time.as_secs_f64().to_string()])
            }
        }
        if let Some(size) = self.size {
            command.args(["--sample-size", &size.to_string()]);
        }
        if let Some(threads) = self.bench.threads {
            command.args(["--threads", &threads.to_string()]);
        }
        if self.heap_shift > 0 {
            // Divan keeps this name, which matches nothing, on its heap.
            command.args(["--skip", &"x".repeat(self.heap_shift)]);
        }
        command.arg("--").arg(&self.bench.path);
        command
    }

    /// Fails if the process does.
    pub(super) fn finish(&self, mut command: Command) -> Result<Finished> {
        let options = process::Options { timeout: Some(self.timeout), cpu: self.cpu, relay: None };
        let finished = process::run(&mut command, options)?;
        if let Some(fault) = finished.fault {
            bail!("`{}` {fault}{}", self.bench.name, tail(&finished.stderr));
        }
        Ok(finished)
    }

    /// A process that the hook `cut_off` has printed no figures.
    pub(super) fn read(&self, finished: &Finished, cut_off: bool) -> Result<Outcome> {
        let name = &self.bench.name;
        let mut rows = table::parse(&finished.stdout);
        let output = || tail(&finished.stdout) + &tail(&finished.stderr);
        ensure!(
            cut_off || !rows.is_empty() || finished.stderr.contains(SKIP_WARNING),
            "`{name}` gave no time; fix it, or leave it out with --skip{}",
            output()
        );
        ensure!(
            rows.is_sorted_by(|a, b| a.threads.is_some() && a.threads < b.threads),
            "cannot read Divan's output: `{name}` gave more than one time{}",
            output()
        );
        // That is how a `sample_count` of 0 shows.
        rows.retain(|row| row.samples > 0);
        Ok(Outcome { rows, wall: finished.wall, parallel: finished.parallel })
    }
}
