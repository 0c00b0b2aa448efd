//! Gives one build's compiled dependencies to another, so that they are compiled once.
//!
//! Each side has a target directory of its own, since cargo would give two revisions' packages one
//! name. Cargo checks what it is given as it checks its own outputs, so the worst that a file which
//! does not fit can cause is a compilation.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use cargo_metadata::PackageId;
use walkdir::WalkDir;

use super::cargo::Built;
use crate::sys::{console, files};

const STAMP: &str = "benchgate-dependencies";

pub(super) struct Dependencies {
    build_dir: PathBuf,
    /// Cargo puts one in the name of every file or folder that belongs to a compiled unit.
    hashes: BTreeSet<String>,
    /// The folders of the profile, for the host and for the target.
    profiles: BTreeSet<PathBuf>,
}

/// The hash in a name such as `libserde-0123456789abcdef.rlib`.
fn hash_in(name: &OsStr) -> Option<&str> {
    let is_hash = |word: &&str| word.len() == 16 && word.bytes().all(|b| b.is_ascii_hexdigit());
    name.to_str()?.split(['-', '.']).find(is_hash)
}

impl Dependencies {
    /// Those from a registry or from git. A package in a folder can differ between the sides.
    pub fn of(built: &Built, build_dir: &Path) -> Self {
        let is_fixed = |id: &PackageId| !id.repr.starts_with("path+");
        let artifacts = built.artifacts.iter().filter(|artifact| is_fixed(&artifact.package_id));
        let scripts = built.scripts.iter().filter(|script| is_fixed(&script.package_id));
        let paths =
            artifacts.flat_map(|a| &a.filenames).chain(scripts.map(|script| &script.out_dir));

        let (mut hashes, mut profiles) = (BTreeSet::new(), BTreeSet::new());
        for path in paths.filter_map(|path| path.as_std_path().strip_prefix(build_dir).ok()) {
            hashes.extend(path.iter().find_map(hash_in).map(str::to_owned));
            profiles.insert(
                path.iter().take_while(|name| *name != "deps" && *name != "build").collect(),
            );
        }
        Self { build_dir: build_dir.to_owned(), hashes, profiles }
    }

    pub fn give_to(&self, build_dir: &Path) -> Result<()> {
        let (stamp, given) = (build_dir.join(STAMP), files::name_for(&self.hashes));
        if fs::read_to_string(&stamp).is_ok_and(|earlier| earlier == given) {
            return Ok(());
        }
        let _phase = console::phase("sharing the dependencies");
        for profile in &self.profiles {
            let may_be_wanted = |entry: &walkdir::DirEntry| {
                let inside = entry.path().strip_prefix(&self.build_dir).unwrap_or(entry.path());
                let hash = inside.iter().find_map(hash_in);
                entry.file_name() != "incremental"
                    && hash.map_or(entry.file_type().is_dir(), |hash| self.hashes.contains(hash))
            };
            for entry in
                WalkDir::new(self.build_dir.join(profile)).into_iter().filter_entry(may_be_wanted)
            {
                let entry = entry?;
                let inside = entry.path().strip_prefix(&self.build_dir)?;
                if inside.iter().any(|name| hash_in(name).is_some()) {
                    give(&entry, &build_dir.join(inside))?;
                }
            }
        }
        Ok(fs::write(stamp, given)?)
    }
}

fn give(from: &walkdir::DirEntry, to: &Path) -> Result<()> {
    if from.file_type().is_dir() {
        return Ok(fs::create_dir_all(to)?);
    }
    fs::create_dir_all(to.with_file_name(""))?;
    files::remove_file(to)?;
    if from.path_is_symlink() {
        return Ok(files::symlink(fs::read_link(from.path())?, to)?);
    }
    // Rustc replaces these whole. Cargo and build scripts write into their files, so those are copied.
    let is_replaced_whole = to.extension().is_some_and(|end| end == "rlib" || end == "rmeta");
    if !(is_replaced_whole && fs::hard_link(from.path(), to).is_ok()) {
        files::copy_with_time(from.path(), to)?;
    }
    Ok(())
}
