//! Builds benchmarks with cargo, and learns how cargo would run them.

mod builder;
mod cargo;
mod compiler;
mod compiler_files;
mod config;
mod dependencies;
mod edits;
mod environment;
mod folder;
mod freshness;
mod git;
mod ignored;
mod last;
pub mod launch;
mod layouts;
mod link;
mod mirror;
mod options;
mod ordering;
mod outputs;
mod project;
mod record;
mod side;
mod spec;
mod target;
mod toolchain;
mod unit;
mod units;
pub mod wrapper;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use semver::Version;

pub use builder::Builder;
pub use compiler::Compiler;
pub use layouts::PairedLayouts;
pub use options::CargoOptions;
pub use project::{Package, Project};
pub use spec::Spec;
pub use target::{Executable, Target};
pub use unit::{Crate, Unit};
pub use units::Units;

use crate::model::results::Environment;
use dependencies::Dependencies;
use edits::Tree;
use folder::{Folder, Home, Kind};
use mirror::Mirror;

pub struct Build {
    pub spec: Spec,
    pub project: Project,
    pub compiler: Compiler,
    pub environment: Environment,
    /// The executables that `cargo bench` would run, and that hold benchmarks. There is at least one.
    pub targets: Vec<Arc<Target>>,
    /// The name and version of every package in it.
    pub packages: BTreeSet<(String, Version)>,
    /// See [`last::Kept::needs`].
    needs: Option<PathBuf>,
    /// `None` for one that was kept, and not built.
    dependencies: Option<Dependencies>,
    mirror: Option<Mirror>,
    _folder: Option<Arc<Folder>>,
}

impl Build {
    /// Whether it is for the processor and the system that cargo runs on.
    pub fn is_native(&self) -> bool {
        let platform = |triple: &str| triple.split('-').take(3).collect::<String>();
        platform(&self.compiler.target) == platform(&self.project.host)
    }

    /// Where a file of the user's lies for this build, if it was made from a revision.
    pub fn counterpart(&self, path: &Path) -> Option<PathBuf> {
        Some(self.mirror.as_ref()?.place_of(&std::fs::canonicalize(path).ok()?))
    }

    fn tree(&self) -> Tree<'_> {
        Tree { project: &self.project, is_working_tree: self.mirror.is_none() }
    }

    /// Whether the sources of one of our bench targets differ from those that `base` has for it.
    pub fn has_edited(&self, target: &Target, base: &Build) -> Result<bool> {
        if self.spec.is_last || base.spec.is_last {
            let same = |other: &Arc<Target>| {
                (&other.package, &other.sources) == (&target.package, &target.sources)
            };
            return Ok(target.is_bench && !base.targets.iter().any(same));
        }
        let has_own_tree = self.project.root != base.project.root;
        Ok(has_own_tree && !edits::differing(target, base.tree(), self.tree())?.is_empty())
    }
}

/// Removes the builds of `compare` that no run is using. Returns how many went.
pub fn clean(target_dir: &Path) -> Result<usize> {
    let home = Home::enter(target_dir)?;
    let removed = home.prune(Kind::Side, 0)? + home.prune(Kind::Last, 0)?;
    mirror::remove_orphans();
    Ok(removed)
}
