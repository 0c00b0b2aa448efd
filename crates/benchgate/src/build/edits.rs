//! Finds the bench targets whose own sources differ between two builds.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::git;
use super::project::Project;
use super::target::Target;
use crate::sys::files;

/// Files to put over a revision's, by their paths from the root of the workspace. `None` removes one.
pub(super) type Overlay = BTreeMap<PathBuf, Option<Vec<u8>>>;

/// One side's files.
#[derive(Clone, Copy)]
pub(super) struct Tree<'a> {
    pub project: &'a Project,
    pub is_working_tree: bool,
}

/// The files of the new side's `target` that the base has otherwise, or not at all.
pub(super) fn differing(target: &Target, base: Tree, new: Tree) -> Result<BTreeSet<PathBuf>> {
    let mut paths = BTreeSet::from_iter(target.sources.keys().cloned());
    if let Some(folder) = &target.data_folder {
        for tree in [base, new] {
            let listed = git::files_in(&tree.project.root, folder, tree.is_working_tree)?;
            // Rust files that are not among its sources belong to other targets.
            paths.extend(
                listed.into_iter().filter(|path| path.extension().is_none_or(|end| end != "rs")),
            );
        }
    }
    let checksum = |tree: Tree, path: &Path| files::checksum(&tree.project.root.join(path));
    paths.retain(|path| checksum(base, path) != checksum(new, path));
    Ok(paths)
}

/// What turns the base's tree into the base's library with the new side's `target`.
pub(super) fn add_to_overlay(
    overlay: &mut Overlay,
    target: &Target,
    base: Tree,
    new: Tree,
) -> Result<()> {
    let dir = |tree: Tree| Some(tree.project.package(&target.package)?.dir.join("Cargo.toml"));
    let (base_file, new_file) = dir(base).zip(dir(new)).context("the base has no such package")?;
    let path = base_file.strip_prefix(&base.project.root)?.to_owned();
    let before: toml::Table = match overlay.get(&path) {
        Some(Some(bytes)) => toml::from_slice(bytes)?,
        _ => toml::from_slice(&fs::read(&base_file)?)?,
    };
    let manifest =
        with_target_of(before.clone(), &toml::from_slice(&fs::read(new_file)?)?, &target.name);
    if manifest != before {
        overlay.insert(path, Some(manifest.to_string().into_bytes()));
    }
    for path in differing(target, base, new)? {
        overlay.insert(path.clone(), fs::read(new.project.root.join(path)).ok());
    }
    Ok(())
}

/// Adds the new manifest's `[[bench]]` of this name, and the dev-dependencies that the base lacks.
fn with_target_of(mut base: toml::Table, new: &toml::Table, name: &str) -> toml::Table {
    let is_it = |bench: &toml::Value| bench.get("name").and_then(toml::Value::as_str) == Some(name);
    let benches = new.get("bench").and_then(toml::Value::as_array);
    if let Some(bench) = benches.and_then(|all| all.iter().find(|bench| is_it(bench)))
        && let Some(own) =
            base.entry("bench").or_insert(toml::Value::Array(Vec::new())).as_array_mut()
        && !own.contains(bench)
    {
        own.retain(|bench| !is_it(bench));
        own.push(bench.clone());
    }
    if let Some(wanted) = new.get("dev-dependencies").and_then(toml::Value::as_table)
        && let Some(own) =
            base.entry("dev-dependencies").or_insert(toml::Table::new().into()).as_table_mut()
    {
        for (name, dependency) in wanted {
            own.entry(name).or_insert(dependency.clone());
        }
    }
    base
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_bases_manifest_gains_the_target_and_keeps_its_own_versions() {
        let table = |text: &str| text.replace("; ", "\n").parse::<toml::Table>().unwrap();
        let base = table("[dependencies]; a = '1'; [dev-dependencies]; b = '1'");
        let new = table(
            "[dependencies]; a = '2'; [dev-dependencies]; b = '2'; c = '2'; \
             [[bench]]; name = 'wanted'; harness = false; [[bench]]; name = 'other'",
        );
        assert_eq!(
            super::with_target_of(base, &new, "wanted"),
            table(
                "[dependencies]; a = '1'; [dev-dependencies]; b = '1'; c = '2'; [[bench]]; name = 'wanted'; harness = false"
            )
        );
    }
}
