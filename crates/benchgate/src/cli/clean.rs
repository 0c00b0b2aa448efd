//! `benchgate clean`.

use std::path::PathBuf;

use anyhow::Result;

use super::exit::Exit;
use crate::build::{self, CargoOptions, Project};
use crate::sys::console;
use crate::sys::text::counted;

/// Remove the builds that `compare` has kept
#[derive(clap::Args)]
pub struct Arguments {
    /// The path to Cargo.toml
    #[arg(long, value_name = "PATH")]
    manifest_path: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let project = Project::open(&CargoOptions {
            manifest_path: self.manifest_path,
            ..CargoOptions::default()
        })?;
        console::note(&format!("removed {}", counted(build::clean(&project.target_dir)?, "build")));
        Ok(Exit::Holds)
    }
}
