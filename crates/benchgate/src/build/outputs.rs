//! Picks the benchmarks out of what cargo has built.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use cargo_metadata::CrateType;

use super::cargo::Built;
use super::record::Recording;
use super::side::Side;
use super::target::{self, Target};
use crate::sys::{console, files};

/// Says whether an executable holds benchmarks that can be measured, or why they cannot be.
pub type Recogniser = fn(&[u8]) -> Result<bool>;

/// Compiles again those that a plain `cargo bench` made, as it kept nothing to link them anew from.
pub(super) fn targets(
    side: &Side,
    built: &Built,
    recognise: Recogniser,
) -> Result<Vec<Arc<Target>>> {
    let mut wanted = Vec::new();
    for launch in &built.launches {
        let artifact = built.artifact_of(launch)?;
        let package =
            side.project.packages.iter().find(|package| package.id == artifact.package_id);
        let package = package
            .with_context(|| format!("`{}` is outside the workspace", artifact.target.name))?;
        let about = format!("target `{}` of `{}`", artifact.target.name, package.name);
        if recognise(&files::map(&launch.executable)?).with_context(|| about.clone())? {
            wanted.push((launch, artifact, package));
        } else if artifact.target.is_bench() {
            console::note(&format!("left out: {about} is not Divan's"));
        }
    }

    let executables = || wanted.iter().map(|(launch, ..)| &launch.executable);
    let unrecorded: Vec<_> = executables().filter(|path| Recording::open(path).is_none()).collect();
    if !unrecorded.is_empty() {
        unrecorded.into_iter().try_for_each(std::fs::remove_file)?;
        side.run_cargo()?;
    }
    for folder in BTreeSet::from_iter(executables().map(|path| path.with_file_name(""))) {
        target::remove_stale_links(&folder)?;
    }
    let root: &Path = &side.project.root;
    let make = |(launch, artifact, package): (_, &cargo_metadata::Artifact, _)| {
        Target::new(package, &artifact.target, launch, &side.config.runner, root).map(Arc::new)
    };
    wanted.into_iter().map(make).collect()
}

/// A program or a shared library of this build that one of `targets` needs when it runs.
pub(super) fn needed_at_run_time(built: &Built, targets: &[Arc<Target>]) -> Option<PathBuf> {
    let is_loaded = |kind: &CrateType| matches!(kind, CrateType::Bin | CrateType::DyLib);
    let others = built.artifacts.iter().filter(|artifact| {
        !artifact.profile.test
            && !artifact.target.is_custom_build()
            && artifact.target.crate_types.iter().any(is_loaded)
    });
    let is_named_by = |target: &Arc<Target>, name: &str| {
        let bytes = files::map(target.executable.path());
        bytes.is_ok_and(|bytes| memchr::memmem::find(&bytes, name.as_bytes()).is_some())
    };
    for artifact in others {
        for file in &artifact.filenames {
            // A program is named by its path, and a library by its file's name.
            let name =
                if artifact.executable.is_some() { file.as_str() } else { file.file_name()? };
            if targets.iter().any(|target| is_named_by(target, name)) {
                return Some(file.into());
            }
        }
    }
    None
}
