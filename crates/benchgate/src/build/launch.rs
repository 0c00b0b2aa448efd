//! The working directory and environment that cargo gives a benchmark, caught by standing in for it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

/// The first argument with which cargo calls us as its runner.
pub const SUBCOMMAND: &str = "__launch";
const MARK: &str = "benchgate-launch ";

#[derive(Clone, Default, Serialize, Deserialize)]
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

    /// With only the variables that cargo set, since the user's own may hold secrets.
    pub(super) fn to_keep(&self) -> Self {
        let mut kept = self.clone();
        kept.variables.retain(|(name, value)| std::env::var_os(name).as_ref() != Some(value));
        kept
    }

    /// The reverse of [`Self::to_keep`], with the user's variables as they are now.
    pub(super) fn restored(self) -> Self {
        Self { variables: std::env::vars_os().chain(self.variables).collect(), ..self }
    }

    pub(super) fn parse(line: &str) -> Result<Option<Self>> {
        Ok(line.strip_prefix(MARK).map(serde_json::from_str).transpose()?)
    }
}
