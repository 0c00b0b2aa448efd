//! `benchgate run`.

use anyhow::Result;

use super::exit::Exit;
use super::shared::Measuring;
use crate::workflow;

/// Time each benchmark, and rank it against its alternatives
#[derive(clap::Args)]
#[command(after_help = "Example:\n  benchgate run -p stores set_int --counts --save results.json")]
pub struct Arguments {
    /// Also sample where each benchmark spends its time
    #[arg(long)]
    profile_time: bool,
    #[command(flatten)]
    measuring: Measuring,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        self.measuring.run(|options| workflow::run::run(options, self.profile_time))
    }
}
