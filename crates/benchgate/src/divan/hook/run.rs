//! Starts hooked processes, all at once, and collects what each leaves.

use std::ffi::OsString;
use std::process::Command;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};

use anyhow::{Context, Result};

use super::board::{self, SharedBoard};
use super::protocol::SEAT_VARIABLE;
use super::{Hooked, Ring, Task};
use crate::divan::Request;
use crate::sys::threads;

/// Those whose tasks have pauses take turns, in the order given.
pub fn run_together(parties: Vec<(Request, Task)>, ring: Ring) -> Result<Vec<Result<Hooked>>> {
    let shared = SharedBoard::new(parties.len(), ring)?;
    let mut prepared = Vec::new();
    for (index, (request, task)) in parties.iter().enumerate() {
        prepared.push((index, request, command(request, task, &shared, index)?));
    }
    Ok(threads::in_parallel(prepared, |(index, request, command)| {
        run_one(request, command, &shared, index)
    }))
}

fn command(request: &Request, task: &Task, shared: &SharedBoard, index: usize) -> Result<Command> {
    let program = &request.bench.program;
    let (executable, foothold) = program.linked(request.layout);
    let seat = &shared.board().seats[index];
    board::assign(shared.board(), seat, task);
    board::lend_calibration(
        seat,
        foothold.context("the hook cannot be loaded")?,
        program.calibration.get(),
    );

    let mut command = request.command();
    let users =
        command.get_envs().find(|(name, _)| *name == "LD_PRELOAD").and_then(|(_, list)| list);
    let mut preload = OsString::from_iter(users.into_iter().flat_map(|list| [list, ":".as_ref()]));
    preload.push(board::library_path()?);
    let mut setting = OsString::from(format!("{index}:{}:", shared.path()));
    setting.push(executable.path());
    command.env("LD_PRELOAD", preload).env(SEAT_VARIABLE, setting);
    Ok(command)
}

fn run_one(
    request: &Request,
    command: Command,
    shared: &SharedBoard,
    index: usize,
) -> Result<Hooked> {
    let board = shared.board();
    let seat = &board.seats[index];
    let finished = request.finish(command);
    // The others must not wait for a process that has gone.
    if seat.turns_given.load(SeqCst) < seat.pause_count.load(Relaxed) {
        board.break_ring();
    }
    let was_cut_off = seat.was_cut_off.load(Relaxed) != 0;
    let outcome = request.read(&finished?, was_cut_off)?;
    if !outcome.rows.is_empty()
        && let Some(calibration) = board::calibration(seat)
    {
        _ = request.bench.program.calibration.set(calibration);
    }
    Ok(Hooked {
        outcome,
        reads: board::reads(seat),
        samples: shared.samples(index),
        sample_count: seat.samples.load(Relaxed),
        stacks: board::stacks(board),
        elapsed: board::elapsed(seat),
        was_cut_off,
        ring_broke: board.broken.load(SeqCst) != 0,
    })
}
