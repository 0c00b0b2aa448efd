//! A built benchmark executable.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use tempfile::TempPath;

use super::launch::Launch;
use super::project::Package;
use super::record::Recording;
use crate::sys::files;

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
    pub(super) recording: Option<Recording>,
    /// A `[[bench]]`'s own sources, by their paths from the root of the workspace, with checksums.
    pub(super) sources: BTreeMap<PathBuf, u32>,
    /// The folder of its sources, such as `benches`, where its inputs usually lie too.
    pub(super) data_folder: Option<PathBuf>,
}

/// What is kept of a target, besides its files.
#[derive(Serialize, Deserialize)]
pub(super) struct Description {
    pub package: String,
    pub name: String,
    is_bench: bool,
    runner: Vec<OsString>,
    launch: Launch,
    sources: BTreeMap<PathBuf, u32>,
}

impl Target {
    /// `root` is that of the workspace.
    pub(super) fn new(
        package: &Package,
        target: &cargo_metadata::Target,
        launch: &Launch,
        runner: &[OsString],
        root: &Path,
    ) -> Result<Self> {
        let recording = Recording::open(&launch.executable);
        let (main, library) = (target.src_path.as_std_path(), package.dir.join("src"));
        let own = |listed: &PathBuf| {
            let path = files::without_dots(&root.join(listed));
            // An absolute path is a generated file's. A benchmark can also include the library's files.
            let is_own = target.is_bench()
                && listed.is_relative()
                && (path == main || !path.starts_with(&library));
            Some((
                path.strip_prefix(root).ok().filter(|_| is_own)?.to_owned(),
                files::checksum(&path)?,
            ))
        };
        let below_package =
            main.ancestors().skip(1).find(|folder| folder.parent() == Some(&package.dir));
        let data_folder = below_package.filter(|folder| target.is_bench() && *folder != library);
        Ok(Self {
            package: package.name.clone(),
            name: target.name.clone(),
            is_bench: target.is_bench(),
            executable: Executable::link(
                &launch.executable,
                &launch.executable.with_file_name(""),
            )?,
            runner: runner.to_vec(),
            launch: launch.clone(),
            sources: recording
                .iter()
                .flat_map(|recording| &recording.record.sources)
                .filter_map(own)
                .collect(),
            data_folder: data_folder
                .and_then(|folder| Some(folder.strip_prefix(root).ok()?.to_owned())),
            recording,
        })
    }

    pub(super) fn description(&self) -> Description {
        Description {
            package: self.package.clone(),
            name: self.name.clone(),
            is_bench: self.is_bench,
            runner: self.runner.clone(),
            launch: self.launch.to_keep(),
            sources: self.sources.clone(),
        }
    }

    pub(super) fn from_description(
        description: Description,
        executable: Executable,
        recording: Option<Recording>,
    ) -> Self {
        let Description { package, name, is_bench, runner, launch, sources } = description;
        Self {
            package,
            name,
            is_bench,
            executable,
            runner,
            launch: launch.restored(),
            recording,
            sources,
            data_folder: None,
        }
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
            recording: None,
            sources: BTreeMap::new(),
            data_folder: None,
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

    /// The object files that it was linked from, where those were kept.
    pub fn objects(&self) -> Vec<PathBuf> {
        let entries = self.recording.iter().flat_map(|recording| fs::read_dir(&recording.folder));
        let paths = entries.flatten().flatten().map(|entry| entry.path());
        paths.filter(|path| path.extension().is_some_and(|end| end == "o")).collect()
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
