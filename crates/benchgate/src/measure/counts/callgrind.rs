//! Runs a benchmark under Callgrind, and picks out what ran while Divan's clock did.
//!
//! Callgrind ends a part of its dump at each boundary of a sample, so set-up, calibration,
//! `with_inputs` and deferred drops fall into other parts.

use std::ffi::OsString;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::dump::{self, Tally};
use crate::build::Build;
use crate::divan::hook::Task;
use crate::divan::{Length, Request, boundaries};
use crate::measure::Replay;
use crate::sys::{files, process};

/// About how much slower a program runs under the cache simulation.
const SLOWDOWN: u32 = 50;
/// Divan allocates more often than this as it starts.
const START_UP_ALLOCATIONS: u64 = 100;

const OPTIONS: [&str; 15] = [
    "valgrind",
    "--tool=callgrind",
    "--command-line-only=yes",
    "--quiet",
    "--combine-dumps=yes",
    "--dump-instr=yes",
    "--dump-line=no",
    "--compress-pos=no",
    "--compress-strings=no",
    "--demangle=no",
    "--separate-recs=1",
    // One geometry, so that misses compare across machines.
    "--cache-sim=yes",
    "--I1=32768,8,64",
    "--D1=32768,8,64",
    "--LL=8388608,16,64",
];

pub fn require_valgrind() -> Result<()> {
    let version = process::output(Command::new("valgrind").arg("--version"));
    version.map(drop).context(
        "--counts needs Valgrind; install it (for instance `apt install valgrind`), or drop --counts",
    )
}

/// Valgrind runs only this machine's own code, and would have to take a runner's place.
pub fn can_count(build: &Build) -> bool {
    build.is_native()
        && build.targets.iter().all(|target| target.runner.is_empty())
        && require_valgrind().is_ok()
}

/// In samples that a benchmark's threads take together.
#[derive(Clone, Copy)]
pub struct Window {
    pub warm_up: u32,
    pub kept: u32,
}

pub struct Run {
    pub size: u32,
    /// How many samples `tally` covers.
    pub samples: u32,
    pub tally: Tally,
    /// `None` where an inlined allocator could have been missed.
    pub allocations: Option<u64>,
}

/// Start-up allocates much, and so shows whether the global allocator's work appears as calls.
fn allocations(start_up: &Tally, timed: &Tally) -> Option<u64> {
    // Nothing is inlined from C, so a marker with no call is then an allocation that was optimised
    // away. With an allocator written in Rust, it could also be an allocation that was inlined.
    let all_reach_c = start_up.uses_default_allocator
        || start_up.c_allocator_calls >= START_UP_ALLOCATIONS.max(start_up.markers * 9 / 10);
    let all_are_calls =
        start_up.allocator_calls >= START_UP_ALLOCATIONS && timed.markers <= timed.allocations;
    (all_reach_c || all_are_calls).then_some(timed.allocations)
}

pub fn run(
    replay: &Replay,
    size: u32,
    window: Window,
    random_seed: u32,
    timeout: Duration,
) -> Result<Run> {
    let (bench, threads) = (&replay.survey.bench, replay.plan.threads);
    let scratch = tempfile::tempdir()?;
    let mut tool: Vec<OsString> = OPTIONS.map(OsString::from).into();
    tool.push(format!("--dump-before={}", boundaries::FUNCTION_GLOB).into());
    if threads > 1 {
        // Waiting for each other takes more or fewer instructions each time.
        tool.push(format!("--toggle-collect={}", boundaries::WAITING_GLOB).into());
        tool.push("--collect-atstart=yes".into());
    }
    tool.push(OsString::from_iter([
        "--callgrind-out-file=".as_ref(),
        scratch.path().join("%p").as_os_str(),
    ]));

    let length = Length::Samples((window.warm_up + window.kept) * threads);
    let request = Request::new(bench, length, timeout.saturating_mul(SLOWDOWN));
    let request = Request {
        size: Some(size),
        tool: Some(&tool),
        task: Some(Task::Idle),
        random_seed,
        ..request
    };
    let outcome = request.run().context(
        "Valgrind could not run the benchmark. After SIGILL, the cause is an instruction that it \
         lacks, such as AVX-512 from -Ctarget-cpu=native: build for x86-64-v3 or less, or drop --counts",
    )?;
    // A `main` can fix either of these, whatever we ask.
    let row = outcome.row_of(bench)?;
    let (taken, size) = (row.samples / threads, row.size);

    let mut dumps = std::fs::read_dir(scratch.path())?;
    let (Some(file), None) = (dumps.next(), dumps.next()) else {
        bail!("Callgrind left no dump, or several; a benchmark that forks cannot be counted");
    };
    let bytes = files::map(&file?.path())?;
    let text = String::from_utf8_lossy(&bytes);
    let parts = dump::between_our_dumps(&text);
    ensure!(
        parts.len() == 1 + taken as usize * boundaries::calls_per_sample(threads),
        "Callgrind did not find Divan's samples in `{}`; if it is stripped, build with \
         CARGO_PROFILE_BENCH_STRIP=none",
        bench.program.target.name
    );

    let executable =
        bench.program.target.executable.path().file_name().unwrap_or_default().to_string_lossy();
    let add = |tally: &mut Tally, parts: &[&str]| {
        parts
            .iter()
            .try_for_each(|part| dump::add(tally, part, &executable))
            .context("cannot read Callgrind's dump")
    };
    let (mut start_up, mut tally) = (Tally::default(), Tally::default());
    add(&mut start_up, &parts[0])?;
    let warm_up = window.warm_up.min(taken / 2);
    for (call, part) in parts.iter().enumerate() {
        if boundaries::sample_timed_before(call, threads)
            .is_some_and(|sample| sample >= warm_up as usize)
        {
            add(&mut tally, part)?;
        }
    }
    let allocations = allocations(&start_up, &tally);
    Ok(Run { size, samples: taken - warm_up, tally, allocations })
}
