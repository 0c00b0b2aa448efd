//! `benchgate asm`.

use std::path::PathBuf;

use anyhow::Result;

use super::exit::Exit;
use super::shared::{BUILD_HELP, Cargo};
use crate::model::Pair;
use crate::render;
use crate::sys::console;
use crate::workflow::asm::{self, Annotations, Builds};

const EXAMPLE: &str = "\
Examples:
  benchgate asm set_int::raw::Plain
  benchgate asm --base main
  benchgate asm get_int::le_bytes::Plain --passes --base toolchain=1.89";

/// Show the machine code that a benchmark spends its time in, or that of a function
#[derive(clap::Args)]
#[command(after_help = format!("{BUILD_HELP}\n\n{EXAMPLE}"))]
pub struct Arguments {
    /// A benchmark's name or a function's path, whole or in part. Without it, --base lists every
    /// function that differs
    #[arg(required_unless_present = "base")]
    name: Option<String>,
    /// Show how the code differs from that of this build
    #[arg(long, value_name = "BUILD")]
    base: Option<String>,
    /// The build to compare with --base [default: current]
    #[arg(long, value_name = "BUILD", requires = "base")]
    new: Option<String>,
    /// Take the named builds from this file instead of each package's
    #[arg(long, value_name = "FILE", requires = "base")]
    rules: Option<PathBuf>,
    /// Show how often each instruction runs (needs Valgrind)
    #[arg(long, conflicts_with = "base")]
    counts: bool,
    /// The benchmark to run a function in, for its times or its counts
    #[arg(long, value_name = "BENCHMARK", conflicts_with = "base")]
    during: Option<String>,
    /// List the LLVM passes that changed the function's loads, stores, vectors, allocations or calls
    #[arg(long, requires = "name", conflicts_with_all = ["counts", "during", "executable"])]
    passes: bool,
    /// Show the function's optimised LLVM IR
    #[arg(long, requires = "name", conflicts_with_all = ["counts", "during", "executable", "passes"])]
    ir: bool,
    /// Read this ELF or Mach-O file instead of building
    #[arg(long, value_name = "FILE", conflicts_with_all = ["base", "counts", "during"])]
    executable: Option<PathBuf>,
    #[command(flatten)]
    cargo: Cargo,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let Self { name, base, new, rules, counts, during, passes, ir, executable, cargo } = self;
        let new = new.unwrap_or("current".to_owned());
        let builds = base.map(|base| Builds { builds: Pair { base, new }, rules });
        let cargo = cargo.into();
        let assembly = match (name, executable, builds) {
            (None, _, builds) => {
                asm::changes(&cargo, &builds.expect("clap asks for one of the two"))?
            }
            (Some(name), Some(path), _) => asm::of_file(&name, &path)?,
            (Some(name), _, builds) if passes => asm::passes(&name, &cargo, builds.as_ref())?,
            (Some(name), _, builds) if ir => asm::ir(&name, &cargo, builds.as_ref())?,
            (Some(name), _, Some(builds)) => asm::of_two_builds(&name, &cargo, &builds)?,
            (Some(name), _, None) => asm::of_build(&name, &cargo, &Annotations { counts, during })?,
        };
        console::print(&render::asm::render(&assembly))?;
        Ok(Exit::Holds)
    }
}
