//! Results go to stdout; progress and diagnostics to stderr.

use std::io::{ErrorKind, Write};
use std::time::Instant;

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

/// Sends the log to stderr from now on.
pub fn be_verbose() {
    struct Logger(Instant);

    impl log::Log for Logger {
        fn enabled(&self, metadata: &log::Metadata) -> bool {
            metadata.target().starts_with("benchgate")
        }

        fn log(&self, record: &log::Record) {
            if self.enabled(record.metadata()) {
                note(&format!("[{:8.3} s] {}", self.0.elapsed().as_secs_f64(), record.args()));
            }
        }

        fn flush(&self) {}
    }

    if log::set_boxed_logger(Box::new(Logger(Instant::now()))).is_ok() {
        log::set_max_level(log::LevelFilter::Info);
    }
}

/// Logs how long it has lived when it is dropped.
pub struct Phase(String, Instant);

pub fn phase(name: impl Into<String>) -> Phase {
    Phase(name.into(), Instant::now())
}

impl Drop for Phase {
    fn drop(&mut self) {
        log::info!("phase: {} took {:.1?}", self.0, self.1.elapsed());
    }
}

/// A bar that is drawn on a terminal only, and only when told to: no thread ticks beside a timing.
pub fn progress(phase: &'static str, length: usize) -> ProgressBar {
    if log::log_enabled!(log::Level::Info) {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{prefix:>9} [{bar:24}] {pos}/{len} {elapsed} {msg}")
        .expect("the template is constant")
        .progress_chars("=> ");
    ProgressBar::new(length as u64)
        .with_style(style)
        .with_prefix(phase)
        .with_finish(ProgressFinish::AndClear)
}
