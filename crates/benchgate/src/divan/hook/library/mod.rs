//! The hook: a preloaded library that wraps `clock_gettime`, and so sees every sample that an
//! unmodified Divan executable takes. `../protocol.rs` says what it is told, and what it reports.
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
mod reads;
mod ring;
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
    let attachment = attach::current().filter(|a| clock == os::MONOTONIC && a.task != Task::Idle);
    let Some(attachment) = attachment else {
        // SAFETY: the caller's arguments are passed on.
        return unsafe { os::real_clock_gettime(clock, time) };
    };
    // SAFETY: both come straight from our caller's call.
    let place = unsafe { reads::Place::of(frame, return_address) };
    let ns = match attachment.task {
        Task::FindReads => reads::note(attachment.seat, place),
        _ => samples::read(attachment, place),
    };
    // SAFETY: the caller gave this for us to write to.
    unsafe { time.write(Timespec::from_ns(ns)) };
    0
}
