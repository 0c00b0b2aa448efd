//! All that we know of Divan: how to find, list, select and run benchmarks, and read their times.

pub mod boundaries;
mod extras;
mod filter;
mod group;
pub mod hook;
mod list;
mod profiler;
mod program;
mod request;
mod table;
mod tree;
mod versions;

use std::sync::Arc;

use crate::build::{Package, Project};

pub use extras::Extras;
pub use filter::{Filter, Selection};
pub use group::Group;
pub use list::{ensure_distinct, list};
pub use program::{Layout, Program, programs, recognise};
pub use request::{Length, Outcome, Request, TimedOut};
pub use table::Row;
pub use versions::ensure_selected_packages_use_divan;

/// Unless the author says otherwise, Divan takes this many samples.
pub const DEFAULT_SAMPLE_COUNT: u32 = 100;
/// Divan doubles the size of a sample until it takes this many times the timer's precision.
pub const PRECISIONS_IN_A_SAMPLE: f64 = 100.0;

/// One benchmark of a built executable.
#[derive(Clone)]
pub struct Bench {
    /// The name that users see. It is `path`, with the package in front if another package has
    /// the same path, and `::t=N` behind if `threads` is set.
    pub name: String,
    /// The name that Divan's filters know.
    pub path: String,
    /// One of several thread counts that the benchmark asks for.
    pub threads: Option<u32>,
    pub ignored: bool,
    /// The path of the function that it measures, if its package says.
    pub kernel: Option<String>,
    /// The benchmarks that it is ranked among.
    pub group: Group,
    pub program: Arc<Program>,
}

impl Bench {
    /// A benchmark that is never run.
    #[cfg(test)]
    pub fn fake(path: &str) -> Self {
        Self {
            name: path.to_owned(),
            path: path.to_owned(),
            threads: None,
            ignored: false,
            kernel: None,
            group: Group::of(path, path),
            program: Program::of_target(crate::build::Target::fake("fake")),
        }
    }

    pub fn with_threads(&self, threads: u32) -> Self {
        Self { name: format!("{}::t={threads}", self.name), threads: Some(threads), ..self.clone() }
    }

    pub fn package(&self) -> &str {
        &self.program.target.package
    }
}

/// Splits `name::t=4` into the name and the thread count.
pub fn split_threads(name: &str) -> Option<(&str, u32)> {
    let (head, threads) = name.rsplit_once("::t=")?;
    Some((head, threads.parse().ok()?))
}

/// How the names of a package's benchmarks can start.
pub fn name_starts(package: &Package, project: &Project) -> Vec<String> {
    let targets = package.benches.iter().chain([&package.name]).map(|target| name_prefix(target));
    let starts = targets.chain([format!("{}/", package.name)]);
    starts.filter(|_| versions::is_used_by(package, project)).collect()
}

/// How the name of every benchmark in this target starts.
pub fn name_prefix(target: &str) -> String {
    format!("{}::", target.replace('-', "_"))
}
