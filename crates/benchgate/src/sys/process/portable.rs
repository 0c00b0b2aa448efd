//! A child where there are no process groups. The console sends Ctrl-C to its descendants itself.

use std::io;
use std::process::{Command, ExitStatus};
use std::time::Duration;

use crate::sys::cpu;

/// Returns the status, and whether the child started threads or processes.
pub fn run(
    command: &mut Command,
    mut should_kill: impl FnMut() -> bool,
) -> io::Result<(ExitStatus, bool)> {
    let mut child = command.spawn()?;
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok((status, cpu::ran_in_parallel(child.id())));
        }
        if should_kill() {
            child.kill()?;
        }
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// Reading up to the end leaves the file's position, which the child shares, where it was.
pub fn read_at(mut file: &std::fs::File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    use std::io::{Read, Seek, SeekFrom};
    file.seek(SeekFrom::Start(offset))?;
    let read = file.read(buffer);
    file.seek(SeekFrom::End(0)).and(read)
}
