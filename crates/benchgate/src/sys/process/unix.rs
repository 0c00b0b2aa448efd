//! A child in a process group of its own, so that its descendants die with it.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitStatus};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

use crate::sys::cpu;

/// Returns the status, and whether the child started threads or processes.
pub fn run(
    command: &mut Command,
    mut should_kill: impl FnMut() -> bool,
) -> io::Result<(ExitStatus, bool)> {
    let mut child = command.process_group(0).spawn()?;
    let pid = Pid::from_child(&child);
    let (exit_sender, exit) = mpsc::channel();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            // Not reaped yet, so that its statistics stay readable and its id is not reused.
            let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
            _ = rustix::io::retry_on_intr(|| waitid(WaitId::Pid(pid), options));
            _ = exit_sender.send(());
        });
        while exit.recv_timeout(Duration::from_millis(50)) == Err(RecvTimeoutError::Timeout) {
            if should_kill() {
                _ = kill_process_group(pid, Signal::KILL);
                _ = child.kill();
            }
        }
    });
    let parallel = cpu::ran_in_parallel(child.id());
    _ = kill_process_group(pid, Signal::KILL);
    Ok((child.wait()?, parallel))
}

/// Leaves the file's position alone, which the child shares.
pub fn read_at(file: &std::fs::File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    std::os::unix::fs::FileExt::read_at(file, buffer, offset)
}
