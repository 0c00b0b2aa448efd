//! A built benchmark executable, and its other code layouts.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use tempfile::TempPath;

use super::launch::Launch;
use super::record::Kit;

const LINK_PREFIX: &str = "benchgate-link-";
/// How much disk one executable's layouts may keep. Later ones are linked each time.
const KEPT_LAYOUT_BYTES: u64 = 256 << 20;

/// A hard link beside cargo's file, so that another build cannot replace it under us.
pub struct Executable {
    path: TempPath,
    /// Tells other runs that the link was not left by a killed one.
    _shared_lock: File,
}

impl Executable {
    fn link(file: &Path, folder: &Path) -> Result<Self> {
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

    /// Runs `executable`, which is one of this target's, under `runner`, as cargo would.
    pub fn command(&self, executable: &Executable, runner: &[OsString]) -> Command {
        let mut words = runner.to_vec();
        words.push(executable.path().into());
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(&self.launch.cwd);
        command.env_clear().envs(self.launch.variables.iter().cloned());
        command
    }

    /// The same machine code with its functions in another order, the same for the same `index`.
    pub fn layout(&self, index: u32) -> Result<Executable> {
        let kit = self.kit.as_ref().context("the compiler's command was not recorded")?;
        let link = kit.record.link.as_ref().context("this platform cannot be relinked")?;
        let beside_cargos = self.executable.path().with_file_name("");
        let kept = kit.folder.join(format!("layout-{index}"));
        if kept.exists() {
            return Executable::link(&kept, &beside_cargos);
        }
        let scratch = tempfile::tempdir_in(&kit.folder)?;
        let linked = scratch.path().join("layout");
        // To lld, a seed of 0 asks for a random order.
        link.run(index + 1, &linked)?;
        let executable = Executable::link(&linked, &beside_cargos)?;
        if fs::metadata(&linked)?.len() * u64::from(index) < KEPT_LAYOUT_BYTES {
            fs::rename(linked, kept)?;
        }
        Ok(executable)
    }
}
