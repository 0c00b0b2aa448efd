//! The working directory and environment that cargo gives a benchmark, caught by standing in for it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

/// The first argument with which cargo calls us as its runner.
pub const SUBCOMMAND: &str = "__launch";
const MARK: &str = "benchgate-launch ";

#[derive(Default, Serialize, Deserialize)]
pub struct Launch {
    pub(super) executable: PathBuf,
    pub(super) cwd: PathBuf,
    pub(super) variables: Vec<(OsString, OsString)>,
}

impl Launch {
    /// In the runner: the line that tells our parent how `executable` was to be run.
    pub fn describe(executable: &Path) -> Result<String> {
        let launch = Self {
            executable: std::path::absolute(executable)?,
            cwd: std::env::current_dir()?,
            variables: std::env::vars_os().collect(),
        };
        Ok(format!("{MARK}{}\n", serde_json::to_string(&launch)?))
    }

    pub(super) fn parse(line: &str) -> Result<Option<Self>> {
        Ok(line.strip_prefix(MARK).map(serde_json::from_str).transpose()?)
    }
}
