//! The conditions under which a verdict has to be right.

use std::fmt;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;

use crate::gate::{self, Outcome};

#[derive(Clone, Copy)]
pub struct Conditions {
    pub is_busy: bool,
    pub has_hook: bool,
}

impl Conditions {
    pub const ALL: [Self; 4] = [
        Self { is_busy: false, has_hook: true },
        Self { is_busy: true, has_hook: true },
        Self { is_busy: false, has_hook: false },
        Self { is_busy: true, has_hook: false },
    ];

    /// Runs a command of `benchgate`'s. Every core that is busy has a thread spinning on it.
    pub fn run(self, command: &mut Command) -> Result<Outcome> {
        if !self.has_hook {
            // The same executables run, but the hook never reaches them.
            command.env(runner_variable(), "env -u LD_PRELOAD");
        }
        let spinners = if self.is_busy { std::thread::available_parallelism()?.get() } else { 0 };
        let is_done = AtomicBool::new(false);
        std::thread::scope(|scope| {
            for _ in 0..spinners {
                scope.spawn(|| while !std::hint::black_box(is_done.load(Ordering::Relaxed)) {});
            }
            let outcome = gate::verdict_of(command);
            is_done.store(true, Ordering::Relaxed);
            outcome
        })
    }
}

fn runner_variable() -> String {
    format!("CARGO_TARGET_{}_UNKNOWN_LINUX_GNU_RUNNER", std::env::consts::ARCH.to_uppercase())
}

impl fmt::Display for Conditions {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (machine, hook) = (
            if self.is_busy { "busy" } else { "idle" },
            if self.has_hook { "with" } else { "without" },
        );
        write!(f, "{machine}, {hook} the hook")
    }
}
