//! Keeps the new side of a comparison, for the next one's `--base last`.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use semver::Version;
use serde::{Deserialize, Serialize};

use super::folder::{Folder, Home, Kind};
use super::options::CargoOptions;
use super::project::Project;
use super::record::Recording;
use super::target::{Description, Executable, Target};
use crate::model::results::Environment;
use crate::sys::files;

const FILE: &str = "build.json";

#[derive(Serialize, Deserialize)]
pub(super) struct Kept {
    pub environment: Environment,
    pub packages: BTreeSet<(String, Version)>,
    /// Another output of its build that a benchmark runs or loads, and that the next build replaces.
    pub needs: Option<PathBuf>,
    pub targets: Vec<Description>,
}

/// Several projects can share a target directory.
fn pointer(home: &Home, project: &Project) -> PathBuf {
    home.path.join(format!("last-of-{}", files::name_for(&project.root)))
}

/// Makes hard links, so this takes neither time nor room.
pub(super) fn keep(
    kept: &Kept,
    targets: &[Arc<Target>],
    project: &Project,
    home: &Home,
) -> Result<()> {
    let recordings = Vec::from_iter(
        targets.iter().map(|target| target.recording.as_ref().map(|recording| &recording.folder)),
    );
    let folder = home.open(home.path_of(Kind::Last, recordings))?;
    if !folder.path.join(FILE).exists() {
        for (index, target) in targets.iter().enumerate() {
            let own = folder.path.join(index.to_string());
            files::remove_folder(&own)?;
            target
                .recording
                .as_ref()
                .context("the compiler's command was not recorded")?
                .copy_to(&own)?;
            files::link_or_copy(target.executable.path(), &own.join("executable"))?;
        }
    }
    files::replace(&folder.path.join(FILE), &serde_json::to_vec(kept)?)?;
    Ok(files::replace(&pointer(home, project), &serde_json::to_vec(&folder.path)?)?)
}

/// Gives only the targets that the command line selects.
pub(super) fn open(
    options: &CargoOptions,
    project: &Project,
    home: &Home,
) -> Result<(Kept, Vec<Arc<Target>>, Folder)> {
    let read = || {
        let path: PathBuf = serde_json::from_slice(&fs::read(pointer(home, project)).ok()?).ok()?;
        Some((serde_json::from_slice::<Kept>(&fs::read(path.join(FILE)).ok()?).ok()?, path))
    };
    let (mut kept, path) = read().context(
        "no earlier `compare` of this project is kept; run one first, for instance `benchgate compare`",
    )?;
    if let Some(output) = &kept.needs {
        bail!(
            "its benchmarks use {}, which each build replaces; commit each step, and compare with HEAD",
            files::shown(output)
        );
    }
    let folder = home.open(path)?;
    let mut targets = Vec::new();
    for (index, description) in std::mem::take(&mut kept.targets).into_iter().enumerate() {
        let is_selected =
            project.package(&description.package).is_none_or(|package| package.selected)
                && (options.benches.is_empty() || options.benches.contains(&description.name));
        if is_selected {
            let own = folder.path.join(index.to_string());
            let executable = Executable::link(&own.join("executable"), &own)?;
            targets.push(Arc::new(Target::from_description(
                description,
                executable,
                Recording::in_folder(own),
            )));
        }
    }
    Ok((kept, targets, folder))
}
