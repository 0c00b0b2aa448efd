//! Results go to stdout; progress and diagnostics to stderr.

use std::io::{ErrorKind, Write};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::sys::text::visible;

/// Writes a result. A reader that has gone away is no fault.
pub fn print(text: &str) -> Result<()> {
    let mut stdout = anstream::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write to stdout"),
    }
}

pub fn note(message: &str) {
    for line in message.lines() {
        _ = writeln!(std::io::stderr(), "{}", visible(line));
    }
}

/// A bar that is drawn on a terminal only, and only when told to: no thread ticks beside a timing.
pub fn progress(phase: &'static str, length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix:>9} [{bar:24}] {pos}/{len} {elapsed} {msg}")
        .expect("the template is constant")
        .progress_chars("=> ");
    ProgressBar::new(length as u64)
        .with_style(style)
        .with_prefix(phase)
        .with_finish(ProgressFinish::AndClear)
}
