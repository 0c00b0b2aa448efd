//! An executable that is Divan's.

use std::ffi::OsString;
use std::process::Command;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, ensure};

use super::hook::{self, Calibration, Statics};
use super::table::SKIP_WARNING;
use super::versions::{self, Listing};
use crate::build::{Build, Executable, Target};
use crate::sys::{files, process};

/// A `main` that calls `run_benches` ignores `--list`, and runs them all. The rest keeps that short.
pub(super) const LIST: [&str; 5] =
    ["--list", "--sample-count=1", "--sample-size=1", "--min-time=0", "--threads=1"];

pub struct Program {
    pub target: Arc<Target>,
    pub(super) listing: Listing,
    /// See [`versions::is_checked`].
    is_checked: bool,
    /// Those of the executable as cargo linked it; `None` if the hook cannot be loaded.
    statics: Option<Statics>,
    profiles_allocations: OnceLock<bool>,
    /// Taken from the first of its processes that ran a benchmark.
    #[cfg_attr(not(has_hook), allow(dead_code))]
    pub(super) calibration: OnceLock<Calibration>,
}

/// The program, linked in another order.
pub struct Layout {
    executable: Executable,
    statics: Option<Statics>,
}

/// Whether an executable is Divan's. To ask an unknown program would be to run it, so this looks
/// for Divan's own text.
pub fn recognise(executable: &[u8]) -> Result<bool> {
    let has = |text: &str| memchr::memmem::find(executable, text.as_bytes()).is_some();
    let reads_arguments = has("Set the number of sampling iterations");
    ensure!(
        reads_arguments || !has(SKIP_WARNING),
        "its `main` never reads the command line, so no benchmark can be run alone; change \
         `Divan::default()` to `Divan::from_args()`"
    );
    Ok(reads_arguments)
}

pub fn programs(build: &Build) -> Result<Vec<Arc<Program>>> {
    let (listing, is_checked) = (versions::listing(build)?, versions::is_checked(&build.packages));
    let program = |target: &Arc<Target>| {
        Ok(Program::new(
            target.clone(),
            listing,
            is_checked,
            &files::map(target.executable.path())?,
        ))
    };
    build.targets.iter().map(program).collect()
}

impl Program {
    fn new(
        target: Arc<Target>,
        listing: Listing,
        is_checked: bool,
        executable: &[u8],
    ) -> Arc<Self> {
        let statics = hook::statics(executable, is_checked);
        Arc::new(Self {
            target,
            listing,
            is_checked,
            statics,
            profiles_allocations: OnceLock::new(),
            calibration: OnceLock::new(),
        })
    }

    /// A program that cargo has not told us of.
    #[cfg(test)]
    pub fn of_target(target: Target) -> Arc<Self> {
        let executable = std::fs::read(target.executable.path()).unwrap();
        Self::new(Arc::new(target), Listing::Terse, true, &executable)
    }

    pub fn can_be_hooked(&self) -> bool {
        self.statics.is_some()
    }

    pub(super) fn profiles_allocations(&self) -> bool {
        *self.profiles_allocations.get_or_init(|| super::profiler::is_used_by(&self.target))
    }

    pub fn layout(&self, executable: Executable) -> Result<Layout> {
        let statics = hook::statics(&files::map(executable.path())?, self.is_checked);
        Ok(Layout { executable, statics })
    }

    /// Whether relinking kept the benchmarks, which a linker other than the user's might not.
    pub fn lists_the_same_as(&self, layout: &Layout) -> bool {
        let [own, relinked] = process::outputs([None, Some(layout)].map(|layout| {
            let mut command = self.command(layout, None);
            command.args(LIST);
            command
        }));
        own.is_ok_and(|own| {
            relinked.is_ok_and(|relinked| own.lines().count() == relinked.lines().count())
        })
    }

    pub(super) fn linked<'a>(
        &'a self,
        layout: Option<&'a Layout>,
    ) -> (&'a Executable, Option<&'a Statics>) {
        match layout {
            Some(layout) => (&layout.executable, layout.statics.as_ref()),
            None => (&self.target.executable, self.statics.as_ref()),
        }
    }

    /// The executable, under `tool` or else the user's runner.
    pub(super) fn command(&self, layout: Option<&Layout>, tool: Option<&[OsString]>) -> Command {
        let mut command =
            self.target.command(self.linked(layout).0, tool.unwrap_or(&self.target.runner));
        // These would override what the benchmarks' authors wrote.
        let names = command.get_envs().map(|(name, _)| name.to_owned());
        let settings: Vec<_> =
            names.filter(|name| name.to_string_lossy().starts_with("DIVAN_")).collect();
        for name in settings {
            command.env_remove(name);
        }
        command.env("BENCHGATE", "1");
        command
    }
}
