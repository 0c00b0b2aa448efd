//! Select, build, measure and judge. Each command returns data, and prints no result.
//!
//! `run`, `check` and `compare` all list a [`Suite`] for each build, and put their questions to one
//! [`session::Session`]. They differ in which benchmarks they pair, and in how they judge the pairs.

pub mod asm;
pub mod check;
pub mod compare;
mod kernels;
mod lookup;
mod profile;
mod recount;
mod rounds;
pub mod run;
mod session;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::build::{Build, Builder, CargoOptions, Project, Spec};
use crate::divan::{self, Bench, Filter, Selection};
use crate::measure::{Limits, counts};
use crate::model::results::{Environment, Part, Partition};
use crate::rules;
use crate::sys::console;

/// What `run`, `check` and `compare` share.
pub struct Options {
    pub cargo: CargoOptions,
    pub selection: Selection,
    pub partition: Option<Partition>,
    pub limits: Limits,
    pub counting: Counting,
}

/// Whether to count with Valgrind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Counting {
    /// Every benchmark, or else it is an error.
    Always,
    /// Those whose counts a rule or a policy limits.
    WhereLimited,
    Never,
}

impl Options {
    /// Finds every fault that can be found before a build.
    fn start(&self) -> Result<(Filter, Project)> {
        let filter = Filter::new(&self.selection)?;
        if self.counting == Counting::Always {
            counts::require_valgrind()?;
        }
        Ok((filter, Project::open(&self.cargo)?))
    }

    /// Whether this part of the command measures the benchmark or function with this name.
    fn covers(&self, name: &str) -> bool {
        self.partition.is_none_or(|partition| partition.holds(name))
    }

    /// `names` are those that all the parts of `command` share out.
    fn part<'a>(&self, command: &'a str, names: impl Iterator<Item = &'a str>) -> Option<Part> {
        Some(self.partition?.of(names.chain([command])))
    }

    /// The parts share the risk of a wrong failure equally.
    fn parts(&self) -> usize {
        self.partition.map_or(1, |partition| partition.count as usize)
    }

    /// Whether a rules file at the root of the workspace can expect all its benchmarks.
    fn selects_whole_workspace(&self, project: &Project) -> bool {
        let is_at_root = project.manifest.parent() == Some(&project.root);
        self.cargo.packages.is_empty() && (self.cargo.workspace || is_at_root)
    }
}

/// A build, and every benchmark in it.
struct Suite {
    build: Arc<Build>,
    benches: Vec<Bench>,
}

impl Suite {
    fn list(build: Arc<Build>, timeout: Duration) -> Result<Self> {
        let _phase = console::phase("listing");
        let benches = divan::list(&divan::programs(&build)?, &build.project, timeout)?;
        Ok(Self { build, benches })
    }

    /// What `cargo bench` would run.
    fn in_place(cargo: &CargoOptions, project: &Project, timeout: Duration) -> Result<Self> {
        Self::list(builder(cargo, project)?.current()?.into(), timeout)
    }

    /// One for each of `specs`.
    fn sides(builder: &Builder, specs: &[Spec], timeout: Duration) -> Result<Vec<Self>> {
        let list = |(build, spec): (_, &Spec)| {
            Self::list(build, timeout).with_context(|| format!("build `{}`", spec.label))
        };
        builder.sides(specs)?.into_iter().zip(specs).map(list).collect()
    }

    /// How the names start in each bench target that `--bench` leaves out.
    fn unbuilt_prefixes(&self, cargo: &CargoOptions) -> Vec<String> {
        let is_built = |name: &String| self.build.targets.iter().any(|target| target.name == *name);
        let all = self.build.project.packages.iter().flat_map(|package| &package.benches);
        all.filter(|name| !cargo.benches.is_empty() && !is_built(name))
            .map(|name| divan::name_prefix(name))
            .collect()
    }

    fn environment(&self, pinned_cpu: Option<usize>) -> Environment {
        Environment { pinned_cpu, ..self.build.environment.clone() }
    }
}

fn builder<'a>(options: &'a CargoOptions, working: &'a Project) -> Result<Builder<'a>> {
    divan::ensure_selected_packages_use_divan(working, options)?;
    Ok(Builder { options, working, recognise: divan::recognise })
}

/// Reads a BUILD, which may name a table in the rules files.
fn parse_build(text: &str, rules_path: Option<&Path>, project: &Project) -> Result<Spec> {
    Spec::parse(text, &project.root, || {
        let files = rules::load(rules_path, project, true)?;
        Ok(files.into_iter().flat_map(|file| file.builds).collect())
    })
}
