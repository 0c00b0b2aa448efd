//! Notices a compiler that was rebuilt in place. Cargo goes by `rustc -vV`, which stays the same.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::record::Record;
use crate::sys::files::{self, State};
use crate::sys::process;

/// The compiler that made the outputs in one target directory.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Known {
    rustc: PathBuf,
    version: String,
    /// The folder of its own libraries, which it may share with the whole system.
    lib: PathBuf,
    /// Those of the standard library, and of code generators.
    folders: Vec<PathBuf>,
    /// A checksum too, since CI installs the same compiler anew for every run.
    files: BTreeMap<PathBuf, (State, u32)>,
}

impl Known {
    fn load(file: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(file).ok()?).ok()
    }

    fn save(&self, file: &Path) -> Result<()> {
        Ok(files::replace(file, &serde_json::to_vec(self)?)?)
    }

    /// Reads only the files that were touched.
    fn refreshed(&self) -> Self {
        let is_own = |entry: &fs::DirEntry| {
            let name = entry.file_name();
            ["rustc", "LLVM", "libstd-"].iter().any(|part| name.to_string_lossy().contains(part))
        };
        let own = fs::read_dir(&self.lib).into_iter().flatten().flatten().filter(is_own);
        let entries = own.chain(self.folders.iter().flat_map(fs::read_dir).flatten().flatten());
        let read = |path: PathBuf| {
            let state = State::of(&path)?;
            let unchanged = self.files.get(&path).filter(|(earlier, _)| *earlier == state);
            let checksum = unchanged.map(|(_, sum)| *sum).or_else(|| files::checksum(&path))?;
            Some((path, (state, checksum)))
        };
        let paths = entries.map(|entry| entry.path()).chain([self.rustc.clone()]);
        Self { files: paths.filter_map(read).collect(), ..self.clone() }
    }

    fn checksums(&self) -> impl Iterator<Item = (&PathBuf, u32)> {
        self.files.iter().map(|(path, (_, checksum))| (path, *checksum))
    }
}

/// Calls `clean` if the compiler that `file` describes has changed in a way that cargo misses.
pub(super) fn clean_if_rebuilt(file: &Path, clean: impl FnOnce() -> Result<()>) -> Result<()> {
    let Some(before) = Known::load(file) else { return Ok(()) };
    let now = before.refreshed();
    if now.checksums().eq(before.checksums()) {
        return if now == before { Ok(()) } else { now.save(file) };
    }
    if process::output(Command::new(&now.rustc).arg("-vV"))
        .is_ok_and(|version| version == now.version)
    {
        clean()?;
    }
    Ok(files::remove_file(file)?)
}

/// Writes down the compiler of a build that has just ended.
pub(super) fn remember(file: &Path, record: &Record, triple: &str) -> Result<()> {
    // That is `SYSROOT/lib/rustlib/HOST/lib`.
    let host = record.libraries.with_file_name("");
    let rustlib = host.with_file_name("");
    let lib = rustlib.with_file_name("");
    let own_rustc =
        lib.with_file_name("bin").join(format!("rustc{}", std::env::consts::EXE_SUFFIX));
    let rustc = if record.rustc.is_absolute() { record.rustc.clone() } else { own_rustc };
    let folders = vec![
        record.libraries.clone(),
        host.join("codegen-backends"),
        rustlib.join(triple).join("lib"),
    ];

    let known =
        Known { rustc, version: record.version.clone(), lib, folders, files: BTreeMap::new() };
    if Known::load(file).is_some_and(|earlier| Known { files: BTreeMap::new(), ..earlier } == known)
    {
        return Ok(());
    }
    known.refreshed().save(file)
}
