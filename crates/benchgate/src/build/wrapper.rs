//! Stands between cargo and rustc, so that cargo alone resolves its configuration.
//!
//! Cargo runs `benchgate [MARKER] rustc ARGUMENTS…`. The marker is cargo's *workspace* wrapper: it
//! comes only with the workspace's own packages, and is never run. Its path goes into the names of
//! those packages' outputs, which keeps the sides of a comparison apart in one build directory.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, ExitStatus};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::record;

/// Holds the [`Settings`], and tells `benchgate` that it was started as the wrapper.
pub const VARIABLE: &str = "BENCHGATE_WRAPPER";

#[derive(Serialize, Deserialize)]
pub(super) struct Settings {
    pub marker: PathBuf,
    /// Flags to add to those that cargo passes.
    pub flags: Vec<String>,
    /// With `--target`, cargo keeps flags away from build scripts and macros, and so do we.
    pub only_with_target: bool,
    /// The user's `build.rustc-wrapper`.
    pub user_wrapper: Option<PathBuf>,
    /// The user's `build.rustc-workspace-wrapper`.
    pub user_workspace_wrapper: Option<PathBuf>,
}

/// Runs one command of cargo's. `words` start with the marker or with rustc.
pub fn run(settings: &str, words: &[OsString]) -> Result<ExitStatus> {
    let settings: Settings = serde_json::from_str(settings)?;
    let is_member = words.first().is_some_and(|first| *first == settings.marker);
    let (rustc, arguments) =
        words[usize::from(is_member)..].split_first().context("no compiler was named")?;
    let has = |flag: &str| arguments.iter().any(|argument| argument == flag);

    let mut arguments_with_flags = arguments.to_vec();
    if !has("-vV") && (has("--target") || !settings.only_with_target) {
        arguments_with_flags.extend(settings.flags.iter().map(OsString::from));
    }
    let mut compiler = vec![rustc.clone()];
    if is_member && let Some(wrapper) = settings.user_workspace_wrapper {
        compiler.insert(0, wrapper.into());
    }
    // Cargo passes `--test` to a benchmark with a harness, and `--cfg test` to one without.
    if is_member && (has("--test") || arguments.windows(2).any(|pair| pair == ["--cfg", "test"])) {
        // Without the user's outer wrapper: a cache such as sccache would skip the linking.
        return record::compile(&compiler, &arguments_with_flags);
    }
    if let Some(wrapper) = settings.user_wrapper {
        compiler.insert(0, wrapper.into());
    }
    let mut command = Command::new(&compiler[0]);
    command.args(&compiler[1..]).args(arguments_with_flags);
    command.status().with_context(|| format!("cannot run `{}`", compiler[0].display()))
}
