//! An executable that is Divan's.

use std::ffi::OsString;
use std::process::Command;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, ensure};

use super::hook::{self, Calibration, Statics};
use super::versions::{self, Listing};
use crate::build::{Build, Executable, Target};
use crate::sys::{console, files, process};

pub struct Program {
    pub target: Arc<Target>,
    pub(super) listing: Listing,
    /// See [`versions::is_checked`].
    is_checked: bool,
    /// Those of the executable as cargo linked it; `None` if the hook cannot be loaded.
    statics: Option<Statics>,
    /// Taken from the first of its processes that ran a benchmark.
    pub(super) calibration: OnceLock<Calibration>,
}

/// The program, linked in another order.
pub struct Layout {
    executable: Executable,
    statics: Option<Statics>,
}

/// The executables of a build that are Divan's. There is at least one.
pub fn programs(build: &Build) -> Result<Vec<Arc<Program>>> {
    let listing = versions::listing(build)?;
    let is_checked = versions::is_checked(&build.packages);
    let mut programs = Vec::new();
    for target in &build.targets {
        let bytes = files::map(target.executable.path())?;
        // To ask an unknown program would be to run it, so look for Divan's help text.
        if memchr::memmem::find(&bytes, b"Set the number of sampling iterations").is_some() {
            programs.push(Program::new(target.clone(), listing, is_checked, &bytes));
        } else {
            let (name, package) = (&target.name, &target.package);
            console::note(&format!("left out: target `{name}` of `{package}` is not Divan's"));
        }
    }
    ensure!(!programs.is_empty(), "the selected packages have no Divan benchmarks");
    Ok(programs)
}

impl Program {
    fn new(
        target: Arc<Target>,
        listing: Listing,
        is_checked: bool,
        executable: &[u8],
    ) -> Arc<Self> {
        let statics = hook::statics(executable, is_checked);
        Arc::new(Self { target, listing, is_checked, statics, calibration: OnceLock::new() })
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

    pub fn layout(&self, executable: Executable) -> Result<Layout> {
        let statics = hook::statics(&files::map(executable.path())?, self.is_checked);
        Ok(Layout { executable, statics })
    }

    /// Whether relinking kept the benchmarks, which a linker other than the user's might not.
    pub fn lists_the_same_as(&self, layout: &Layout) -> bool {
        let [own, relinked] = process::outputs([None, Some(layout)].map(|layout| {
            let mut command = self.command(layout, None);
            command.arg("--list");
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
        command
    }
}
