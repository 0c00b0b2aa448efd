//! `benchgate compare`.

use std::path::PathBuf;

use anyhow::Result;

use super::exit::Exit;
use super::shared::{BUILD_HELP, Measuring};
use crate::model::units;
use crate::workflow::compare::{self, CompareOptions};

const EXAMPLES: &str = "\
Examples:
  benchgate compare --base main set_int
  benchgate compare --base last
  benchgate compare -p acmp --base current --new features=mimalloc --new features=jemalloc";

/// Find out whether a build is slower than another, and why
#[derive(clap::Args)]
#[command(after_help = format!("{BUILD_HELP}\n\n{EXAMPLES}"))]
pub struct Arguments {
    /// The build to compare against
    #[arg(long, value_name = "BUILD", default_value = "HEAD")]
    base: String,
    /// The build to judge; repeat it to judge several
    #[arg(long, value_name = "BUILD", default_value = "current")]
    new: Vec<String>,
    /// The slowdown to allow, unless a [[compare]] entry sets another
    #[arg(long, value_name = "PERCENT", default_value = "5%", value_parser = units::parse_percent)]
    threshold: f64,
    /// Do not fail if a benchmark was removed
    #[arg(long)]
    allow_removed: bool,
    /// Take the policy and the named builds from this file instead of each package's
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    #[command(flatten)]
    measuring: Measuring,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let Self { base, new, threshold, allow_removed, rules, measuring } = self;
        measuring.run(|options| {
            compare::compare(
                options,
                &CompareOptions { base, new, threshold, rules, allow_removed },
            )
        })
    }
}
