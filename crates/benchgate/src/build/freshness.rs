//! Catches the edits that cargo misses: those that leave a file with an old modification time.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

use super::project::{LocalPackage, Project};
use crate::sys::files::{self, State};

/// By a hash of each file's path, which need not be text.
type States = BTreeMap<String, State>;

#[derive(Serialize, Deserialize)]
struct Snapshot {
    /// When the build that followed it ended.
    built: SystemTime,
    states: States,
}

/// Runs `build`, after having `clean` remove the outputs of any package that cargo would wrongly
/// take for fresh. `file` remembers the sources from one build to the next.
pub(super) fn rebuilding_edits<T>(
    project: &Project,
    packages: &[LocalPackage],
    file: &Path,
    clean: impl FnOnce(&[&str]) -> Result<()>,
    build: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let before =
        fs::read(file).ok().and_then(|json| serde_json::from_slice::<Snapshot>(&json).ok());
    let mut states = States::new();
    let mut stale = BTreeSet::new();
    for (path, state) in sources(project, packages) {
        let key = files::name_for(&path);
        if let Some(before) = &before
            && before.states.get(&key).is_some_and(|earlier| *earlier != state)
            && state.modified <= before.built
        {
            stale.extend(users_of(&path, packages).map(|package| package.name.as_str()));
        }
        states.insert(key, state);
    }
    if !stale.is_empty() {
        clean(&Vec::from_iter(stale))?;
    }
    // Even a build that fails has compiled some of these files.
    let built = build();
    files::replace(file, &serde_json::to_vec(&Snapshot { built: SystemTime::now(), states })?)?;
    built
}

/// The innermost package that holds `path`. Any member may include a file that none holds.
fn users_of<'a>(
    path: &Path,
    packages: &'a [LocalPackage],
) -> impl Iterator<Item = &'a LocalPackage> {
    let holders = packages.iter().filter(|package| path.starts_with(&package.dir));
    let owner = holders.map(|package| &package.dir).max();
    packages
        .iter()
        .filter(move |package| owner.map_or(package.is_member, |dir| package.dir == *dir))
}

fn sources(project: &Project, packages: &[LocalPackage]) -> Vec<(PathBuf, State)> {
    let outside =
        packages.iter().map(|package| &package.dir).filter(|dir| !dir.starts_with(&project.root));
    let may_hold_sources = |entry: &DirEntry| {
        let is_cache =
            || entry.path() == project.target_dir || entry.path().join("CACHEDIR.TAG").exists();
        let is_hidden = entry.file_name().to_string_lossy().starts_with('.');
        entry.depth() == 0 || !entry.file_type().is_dir() || !(is_hidden || is_cache())
    };
    let mut found = Vec::new();
    for root in outside.chain([&project.root]) {
        for entry in WalkDir::new(root).into_iter().filter_entry(may_hold_sources).flatten() {
            // Cargo reads the lock file anew each time, and may rewrite it during a build.
            if entry.file_name() != "Cargo.lock"
                && let Some(state) = State::of(entry.path())
            {
                found.push((entry.into_path(), state));
            }
        }
    }
    found
}
