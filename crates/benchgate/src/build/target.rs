//! A built benchmark executable.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use tempfile::TempPath;

use super::launch::Launch;
use super::record::Kit;

const LINK_PREFIX: &str = "benchgate-link-";

/// A hard link beside cargo's file, so that another build cannot replace it under us.
pub struct Executable {
    path: TempPath,
    /// Tells other runs that the link was not left by a killed one.
    _shared_lock: File,
}

impl Executable {
    pub(super) fn link(file: &Path, folder: &Path) -> Result<Self> {
        let lock = File::open(file)?;
        lock.lock_shared()?;
        let link = tempfile::Builder::new()
            .prefix(LINK_PREFIX)
            .suffix(std::env::consts::EXE_SUFFIX)
            .make_in(folder, |path| fs::hard_link(file, path))
            .with_context(|| format!("cannot link to {}", file.display()))?;
        Ok(Self { path: link.into_temp_path(), _shared_lock: lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// Removes the links that a killed run left in `folder`.
pub(super) fn remove_stale_links(folder: &Path) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_name().to_string_lossy().starts_with(LINK_PREFIX)
            && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
        {
            // Another run may have got there first.
            _ = fs::remove_file(entry.path());
        }
    }
    Ok(())
}

pub struct Target {
    pub package: String,
    pub name: String,
    /// Whether it is a `[[bench]]`, and not a library or a program that `cargo bench` also runs.
    pub is_bench: bool,
    /// As cargo linked it.
    pub executable: Executable,
    /// The user's own `target.*.runner`, such as an emulator.
    pub runner: Vec<OsString>,
    launch: Launch,
    pub(super) kit: Option<Kit>,
}

impl Target {
    pub(super) fn new(
        package: &str,
        target: &cargo_metadata::Target,
        launch: Launch,
        runner: Vec<OsString>,
    ) -> Result<Self> {
        Ok(Self {
            package: package.to_owned(),
            name: target.name.clone(),
            is_bench: target.is_bench(),
            executable: Executable::link(
                &launch.executable,
                &launch.executable.with_file_name(""),
            )?,
            kit: Kit::open(&launch.executable),
            runner,
            launch,
        })
    }

    /// A target that is never run.
    #[cfg(test)]
    pub fn fake(package: &str) -> Self {
        let (file, path) = tempfile::NamedTempFile::new().unwrap().into_parts();
        Self {
            package: package.to_owned(),
            name: package.to_owned(),
            is_bench: true,
            executable: Executable { path, _shared_lock: file },
            runner: Vec::new(),
            launch: Launch::default(),
            kit: None,
        }
    }

    /// An executable that was built elsewhere.
    #[cfg(all(test, has_hook))]
    pub fn of_file(path: &Path, runner: Vec<OsString>) -> Self {
        let executable = Executable::link(path, &path.with_file_name("")).unwrap();
        let variables = std::env::vars_os().collect();
        let launch = Launch { executable: path.to_owned(), cwd: ".".into(), variables };
        Self { executable, runner, launch, ..Self::fake("file") }
    }

    /// Cargo's own name for the executable, which lasts from one run to the next.
    pub fn cargos_file(&self) -> &Path {
        &self.launch.executable
    }

    /// Runs `executable`, which is one of this target's, under `runner`, as cargo would.
    pub fn command(&self, executable: &Executable, runner: &[OsString]) -> Command {
        let mut words = runner.to_vec();
        words.push(executable.path().into());
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(&self.launch.cwd);
        command.env_clear().envs(self.launch.variables.iter().cloned());
        command
    }
}
