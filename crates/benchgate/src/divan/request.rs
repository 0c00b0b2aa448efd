//! Runs one benchmark, in a process of its own.

use std::ffi::OsString;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};

use super::Bench;
use super::hook::{self, Task, Trace};
use super::program::Layout;
use super::table::{self, Row, SKIP_WARNING};
use crate::model::results::Memory;
use crate::model::units::parse_ns;
use crate::sys::files;
use crate::sys::process::{self, Fault, Finished};
use crate::sys::text::tail;

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub bench: &'a Bench,
    /// `None` for the executable as cargo linked it.
    pub layout: Option<&'a Layout>,
    /// `None` leaves it to the author, or else to Divan.
    pub size: Option<u32>,
    pub length: Length,
    /// What the hook is to do, where it can be loaded.
    pub task: Option<Task>,
    pub cpu: Option<usize>,
    pub timeout: Duration,
    /// Moves what is allocated within its page, which address randomisation does not.
    pub heap_shift: usize,
    /// Unless it is 0, the hook makes the process's randomness depend only on this.
    #[cfg_attr(not(has_hook), allow(dead_code))]
    pub random_seed: u32,
    /// A program and arguments to run the executable under.
    pub tool: Option<&'a [OsString]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    /// As `cargo bench` would run it.
    Authors,
    /// This many samples, counting each thread's.
    Samples(u32),
    /// Divan's tuning of the size, and nothing after it.
    Tuning,
    /// One sample on each thread, with no tuning before it.
    FirstSample,
}

pub struct Outcome {
    /// One for each thread count; none if the benchmark skipped itself.
    pub rows: Vec<Row>,
    pub wall: Duration,
    /// Whether it started threads or processes.
    pub parallel: bool,
    /// The least time that Divan can measure.
    pub precision_ns: f64,
    /// Empty without the hook.
    pub trace: Trace,
}

/// The cause of a failure that was only that the time ran out.
#[derive(Debug)]
pub struct TimedOut(pub String);

impl std::fmt::Display for TimedOut {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0)
    }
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
            task: None,
            cpu: None,
            timeout,
            heap_shift: 0,
            random_seed: 0,
            tool: None,
        }
    }

    pub fn run(&self) -> Result<Outcome> {
        if self.task.is_some() && self.bench.program.can_be_hooked() {
            return hook::in_turns(&[*self])?.remove(0);
        }
        let options =
            process::Options { timeout: Some(self.timeout), cpu: self.cpu, ..Default::default() };
        self.read(process::run(&mut self.command(), options)?)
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
            // The author's `max_time` still holds, as a tuning can take long.
            Length::Tuning => _ = command.args(["--sample-count", "1", "--min-time", "0"]),
            Length::Samples(samples) => exactly(samples, "1000000"),
            Length::FirstSample => exactly(1, "0.000000001"),
        }
        if let Some(size) = self.size {
            command.args(["--sample-size", &size.to_string()]);
        }
        if let Some(threads) = self.bench.threads {
            command.args(["--threads", &threads.to_string()]);
        }
        if self.heap_shift > 0 {
            // Divan keeps this name, which matches nothing, on its heap. That moves the large blocks;
            // only the hook can move those that reuse what Divan has freed.
            command.args(["--skip", &"x".repeat(self.heap_shift)]);
        }
        command.arg("--").arg(&self.bench.path);
        command
    }

    /// Fails if the process did.
    pub(super) fn read(&self, finished: Finished) -> Result<Outcome> {
        let name = &self.bench.name;
        log::info!(
            "process: `{name}` of {}, {:?}, took {:.1?}",
            files::shown(self.bench.program.target.cargos_file()),
            self.length,
            finished.wall
        );
        if let Some(fault) = finished.fault {
            let message = format!("`{name}` {fault}{}", tail(&finished.stderr));
            return Err(match fault {
                Fault::TimedOut(_) => anyhow!(TimedOut(message)),
                _ => anyhow!(message),
            });
        }
        let mut rows = table::parse(&finished.stdout);
        let output = || tail(&finished.stdout) + &tail(&finished.stderr);
        ensure!(
            !rows.is_empty() || finished.stderr.contains(SKIP_WARNING),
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
        for row in rows.iter_mut().filter(|_| self.bench.program.profiles_allocations()) {
            row.extras.memory.get_or_insert(Memory { peak_bytes: Some(0.0), ..Memory::default() });
        }
        let precision =
            finished.stderr.lines().find_map(|line| line.split_once(table::PRECISION_HEADING));
        Ok(Outcome {
            rows,
            wall: finished.wall,
            parallel: finished.parallel,
            precision_ns: precision.and_then(|(_, time)| parse_ns(time).ok()).unwrap_or(0.0),
            trace: Trace::default(),
        })
    }
}
