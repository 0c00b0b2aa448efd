//! Starts hooked processes, and collects what each leaves.

use std::ffi::OsString;
use std::process::Command;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result};

use super::protocol::SLOT_VARIABLE;
use super::shared::{self, SharedMemory};
use super::spans::Spans;
use super::task::{Task, Trace};
use crate::divan::{Outcome, Request};
use crate::sys::{process, threads};

/// The processes are alive at once, but only one runs at a time, in the order given.
pub fn in_turns(requests: &[Request]) -> Result<Vec<Result<Outcome>>> {
    let memory = SharedMemory::new(requests.len(), requests[0].cpu)?;
    Ok(threads::in_parallel(requests.iter().enumerate(), |(slot, request)| {
        run_one(request, &memory, slot)
    }))
}

fn run_one(request: &Request, memory: &SharedMemory, slot: usize) -> Result<Outcome> {
    let shared = memory.shared();
    let is_waiting = || shared.has_arrived(slot) && !shared.has_turn(slot);
    let options = process::Options {
        timeout: Some(request.timeout),
        is_waiting: Some(&is_waiting),
        confines_itself: true,
        ..Default::default()
    };
    let finished =
        command(request, memory, slot).and_then(|mut command| process::run(&mut command, options));
    shared.leave(slot);

    let mut outcome = request.read(finished?)?;
    let program = &request.bench.program;
    if !outcome.rows.is_empty()
        && let Some(calibration) = memory.calibration(slot)
    {
        _ = program.calibration.set(calibration);
    }
    let spans = match (request.task, &outcome.rows[..]) {
        (Some(Task::FindSpans), [row]) => Spans::find(&memory.reads(), row),
        _ => None,
    };
    let clocks = program.calibration.get().map(|calibration| calibration.clocks);
    outcome.trace = Trace { spans, clocks, ..memory.trace(slot) };
    Ok(outcome)
}

fn command(request: &Request, memory: &SharedMemory, slot: usize) -> Result<Command> {
    let program = &request.bench.program;
    let (executable, statics) = program.linked(request.layout);
    memory.assign(slot, request.task.unwrap_or(Task::Idle));
    memory.shared().slots[slot].heap_shift.store(request.heap_shift as u32, Relaxed);
    memory.shared().slots[slot].random_seed.store(request.random_seed, Relaxed);
    let statics = statics.context("the hook cannot be loaded")?;
    memory.lend_calibration(slot, statics, program.calibration.get());

    let mut command = request.command();
    // Ours comes first, so that it is the one that Divan calls. It passes each call on.
    let mut preload = OsString::from(shared::library_path()?);
    if let Some((_, Some(users))) = command.get_envs().find(|(name, _)| *name == "LD_PRELOAD") {
        preload.extend([":".as_ref(), users]);
    }
    let mut setting = OsString::from(format!("{slot}:{}:", memory.path()));
    setting.push(executable.path());
    command.env("LD_PRELOAD", preload).env(SLOT_VARIABLE, setting);
    Ok(command)
}
