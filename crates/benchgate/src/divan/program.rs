//! An executable that is Divan's.

use std::ffi::OsString;
use std::process::Command;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, ensure};

use super::hook::{self, Calibration, Foothold};
use super::versions::{self, Listing};
use crate::build::{Build, Executable, Target};
use crate::sys::{console, files, process};

pub struct Program {
    pub target: Arc<Target>,
    pub(super) listing: Listing,
    /// That of the executable as cargo linked it.
    foothold: Option<Foothold>,
    /// Taken from the first of its processes that ran a benchmark.
    pub(super) calibration: OnceLock<Calibration>,
}

/// The program, linked in another order.
pub struct Layout {
    executable: Executable,
    foothold: Option<Foothold>,
}

/// The executables of a build that are Divan's. There is at least one.
pub fn programs(build: &Build) -> Result<Vec<Arc<Program>>> {
    let listing = versions::listing(build)?;
    let mut programs = Vec::new();
    for target in &build.targets {
        let bytes = files::map(target.executable.path())?;
        // To ask an unknown program would be to run it, so look for Divan's help text.
        if memchr::memmem::find(&bytes, b"Set the number of sampling iterations").is_some() {
            let (target, foothold) = (target.clone(), hook::foothold(&bytes));
            programs.push(Arc::new(Program {
                target,
                listing,
                foothold,
                calibration: OnceLock::new(),
            }));
        } else {
            let (name, package) = (&target.name, &target.package);
            console::note(&format!("left out: target `{name}` of `{package}` is not Divan's"));
        }
    }
    ensure!(!programs.is_empty(), "the selected packages have no Divan benchmarks");
    Ok(programs)
}

impl Program {
    /// A program that is never run.
    #[cfg(test)]
    pub fn fake(package: &str) -> Arc<Self> {
        let target = Arc::new(Target::fake(package));
        Arc::new(Self {
            target,
            listing: Listing::Terse,
            foothold: None,
            calibration: OnceLock::new(),
        })
    }

    pub fn can_be_hooked(&self) -> bool {
        self.foothold.is_some()
    }

    /// What reading the clock and an empty loop cost, once a hooked process has measured them.
    pub fn clock_costs(&self) -> Option<hook::Costs> {
        self.calibration.get().map(|calibration| calibration.costs)
    }

    pub fn layout(&self, index: u32) -> Result<Layout> {
        let executable = self.target.layout(index)?;
        let foothold = hook::foothold(&files::map(executable.path())?);
        Ok(Layout { executable, foothold })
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
    ) -> (&'a Executable, Option<&'a Foothold>) {
        match layout {
            Some(layout) => (&layout.executable, layout.foothold.as_ref()),
            None => (&self.target.executable, self.foothold.as_ref()),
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
