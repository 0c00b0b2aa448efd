//! The hook: a preloaded library that wraps `clock_gettime`, and so sees every sample that an
//! unmodified Divan executable takes. `../protocol.rs` says what it is told, and what it reports.
//! It only logs and waits; `measure` decides what the figures mean.
//!
//! `build.rs` compiles it alone, with no dependencies. It never allocates once it is attached.
#![cfg(all(target_os = "linux", target_env = "gnu"))]

mod attach;
mod calibration;
mod interval;
mod os;
mod profile;
#[path = "../protocol.rs"]
mod protocol;
mod random;
mod reads;
mod samples;
mod threads;
mod ticks;
mod unwind;

use std::ffi::c_int;

use os::Timespec;
use protocol::Task;

/// Passes our caller's stack pointer on as a third argument, which Rust has no way to read.
///
/// # Safety
///
/// As for the C library's function.
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clock_gettime(clock: c_int, time: *mut Timespec) -> c_int {
    #[cfg(target_arch = "x86_64")]
    core::arch::naked_asm!("mov rdx, rsp", "mov rcx, [rsp]", "jmp {}", sym read_clock);
    #[cfg(target_arch = "aarch64")]
    core::arch::naked_asm!("mov x2, sp", "mov x3, x30", "b {}", sym read_clock);
}

unsafe extern "C" fn read_clock(
    clock: c_int,
    time: *mut Timespec,
    frame: *const u64,
    return_address: u64,
) -> c_int {
    // First, so that none of the work below counts towards a sample that this read ends.
    // SAFETY: the caller's arguments are passed on.
    let status = unsafe { os::real_clock_gettime(clock, time) };
    let Some(attachment) = attach::current().filter(|a| status == 0 && a.task != Task::Idle) else {
        return status;
    };
    if clock != os::MONOTONIC {
        samples::note_use_of_time(attachment);
        return status;
    }
    // SAFETY: the call above has just written to it.
    let time = unsafe { &mut *time };
    // SAFETY: both come straight from our caller's call.
    let place = || unsafe { reads::Place::of(frame, return_address) };
    let changed = match attachment.task {
        Task::FindReads => Some(reads::note(&attachment.shared.reads, place())),
        _ => samples::read(attachment, time.ns(), place),
    };
    if let Some(ns) = changed {
        *time = Timespec::from_ns(ns);
    }
    status
}
