//! Builds benchmarks with cargo, and learns how cargo would run them.

mod cargo;
mod compiler;
mod folder;
mod freshness;
mod git;
pub mod launch;
mod layouts;
mod link;
mod mirror;
mod options;
mod ordering;
mod project;
mod record;
mod side;
mod spec;
mod target;
mod toolchain;
pub mod wrapper;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Context, Result};
use semver::Version;
use sysinfo::{CpuRefreshKind, RefreshKind, System};

pub use compiler::Compiler;
pub use layouts::PairedLayouts;
pub use options::CargoOptions;
pub use project::{Package, Project};
pub use spec::Spec;
pub use target::{Executable, Target};

use crate::model::results::Environment;
use crate::sys::{console, files};
use folder::{Folder, Home, Kind};
use mirror::Mirror;
use side::Side;

pub struct Build {
    pub project: Project,
    pub compiler: Compiler,
    pub environment: Environment,
    /// Every executable that `cargo bench` would run.
    pub targets: Vec<Arc<Target>>,
    /// The name and version of every package in it.
    pub packages: BTreeSet<(String, Version)>,
    mirror: Option<Mirror>,
    _folders: Vec<Folder>,
}

impl Build {
    /// What `cargo bench` builds, with the same settings and in the same target directory.
    pub fn as_cargo_does(options: &CargoOptions, project: &Project) -> Result<Self> {
        let home = Home::enter(&project.target_dir)?;
        Self::make(Side::in_place(options, project, &home)?)
    }

    /// One side of a comparison, in a folder of its own.
    pub fn side(options: &CargoOptions, working: &Project, spec: &Spec) -> Result<Self> {
        console::note(&format!("building {}", spec.label));
        let home = Home::enter(&working.target_dir)?;
        let built = Side::apart(options, working, spec, &home).and_then(Self::make);
        built.with_context(|| format!("build `{}`", spec.label))
    }

    /// Whether it is for the processor and the system that cargo runs on.
    pub fn is_native(&self) -> bool {
        let platform = |triple: &str| triple.split('-').take(3).collect::<String>();
        platform(&self.compiler.target) == platform(&self.project.host)
    }

    /// Where a file of the user's lies for this build, if it was made from a revision.
    pub fn counterpart(&self, path: &Path) -> Option<PathBuf> {
        Some(self.mirror.as_ref()?.place_of(&std::fs::canonicalize(path).ok()?))
    }

    fn make(side: Side) -> Result<Self> {
        let _phase = console::phase("cargo's build");
        let Side { options, project, marker, .. } = &side;
        if !marker.exists() {
            std::fs::write(marker, "")?;
        }
        let sources = side.sources_folder.join(files::name_for((
            marker,
            &project.root,
            options.output_flags(),
        )));
        let built = freshness::rebuilding_edits(
            options,
            project,
            &side.packages,
            &sources.with_extension("json"),
            || cargo::build(options, project, marker, side.flags.clone()),
        )?;
        let benches_first = built.targets.iter().min_by_key(|target| !target.is_bench);
        let target = benches_first.context("the selected packages have no benchmarks")?;
        let kit = target.kit.as_ref().context("cargo did not run rustc through benchgate")?;
        let compiler = Compiler::read(&kit.record, built.triple)?;
        Ok(Self {
            environment: environment(&side, &compiler),
            project: side.project,
            compiler,
            targets: built.targets,
            packages: built.packages,
            mirror: side.mirror,
            _folders: side.folders,
        })
    }
}

fn environment(side: &Side, compiler: &Compiler) -> Environment {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
    let benchmarked = side
        .project
        .packages
        .iter()
        .filter(|package| package.selected && !package.benches.is_empty());
    Environment {
        packages: benchmarked.map(|package| package.name.clone()).collect(),
        rustc: compiler.version_line.clone(),
        llvm: compiler.llvm.clone(),
        target: compiler.target.clone(),
        rustflags: compiler.rustflags.clone(),
        features: side.options.feature_names(),
        dirty: side.source.as_ref().is_some_and(|source| source.dirty),
        commit: side.source.as_ref().map(|source| source.commit.clone()),
        cpu: system.cpus().first().map_or("unknown", |cpu| cpu.brand().trim()).to_owned(),
        os: System::long_os_version().unwrap_or_else(|| std::env::consts::OS.to_owned()),
        pinned_cpu: None,
        date: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
        benchgate: env!("CARGO_PKG_VERSION").to_owned(),
    }
}

/// Removes the builds of `compare` that no run is using. Returns how many went.
pub fn clean(target_dir: &Path) -> Result<usize> {
    let home = Home::enter(target_dir)?;
    let removed = home.prune(Kind::Side, 0)?;
    home.prune(Kind::Shared, 0)?;
    mirror::remove_orphans();
    Ok(removed)
}
