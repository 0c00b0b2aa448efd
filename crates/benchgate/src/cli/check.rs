//! `benchgate check`.

use std::path::PathBuf;

use anyhow::Result;

use super::exit::Exit;
use super::shared::Measuring;
use crate::workflow;

/// Check each package against the rules in its benchgate.toml
#[derive(clap::Args)]
#[command(after_help = "Example:\n  benchgate check -p stores set_int --format junit > junit.xml")]
pub struct Arguments {
    /// Use this rules file instead of each package's
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    #[command(flatten)]
    measuring: Measuring,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        self.measuring.run(|options| workflow::check::check(options, self.rules.as_deref()))
    }
}
