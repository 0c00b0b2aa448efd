//! Stands between cargo and rustc, so that cargo alone resolves its configuration.
//!
//! Cargo runs `benchgate [WORKSPACE-WRAPPER] rustc ARGUMENTS…`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, ExitStatus};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::record;
use super::unit::{Capture, MARK, Unit};

/// Holds the [`Settings`], and tells `benchgate` that it was started as the wrapper.
pub const VARIABLE: &str = "BENCHGATE_WRAPPER";

#[derive(Serialize, Deserialize)]
pub(super) struct Settings {
    /// Flags to add to those that cargo passes.
    pub flags: Vec<String>,
    /// With `--target`, cargo keeps flags away from build scripts and macros, and so do we.
    pub only_with_target: bool,
    /// The user's `build.rustc-wrapper`.
    pub user_wrapper: Option<PathBuf>,
    pub capture: Option<Capture>,
}

/// Runs one command of cargo's.
pub fn run(settings: &str, command: &[OsString]) -> Result<ExitStatus> {
    let settings: Settings = serde_json::from_str(settings)?;
    let is_argument = |word: &OsString| word.to_string_lossy().starts_with(['-', '@']);
    let (compiler, arguments) =
        command.split_at(command.iter().position(is_argument).unwrap_or(1).max(1));
    let (mut arguments, mut words) = (arguments.to_vec(), expanded(arguments)?);
    let has = |flag: &str| words.iter().any(|word| word == flag);

    // Cargo passes `--test` to a benchmark with a harness, and `--cfg test` to one without. A build
    // script that tries out the compiler may do so too, but gets no suffix for its output.
    let is_benchmark = (has("--test") || words.windows(2).any(|pair| pair == ["--cfg", "test"]))
        && words.iter().any(|word| word.starts_with("extra-filename="));
    if !has("-vV") && (has("--target") || !settings.only_with_target) {
        arguments.extend(settings.flags.iter().map(OsString::from));
        words.extend(settings.flags);
    }
    // Build scripts, and the libraries that only they use, are marked too, but are not optimised.
    let is_marked = words.iter().any(|word| word == MARK)
        && words.iter().any(|word| word.contains("opt-level=") || word == "-O")
        && !words.iter().any(|word| word.starts_with("build_script_"));
    if let Some(capture) = settings.capture.filter(|_| is_marked) {
        if capture.is_bench != is_benchmark {
            // The library's own tests, which nothing waits for.
            return Ok(ExitStatus::default());
        }
        Unit::write(&compiler[compiler.len() - 1], &words, &capture.file)?;
        bail!("the build stops here, as only this crate's command was wanted");
    }
    if is_benchmark {
        // Without the user's wrapper: a cache such as sccache would skip the linking.
        return record::compile(compiler, &arguments, &words);
    }
    let mut programs =
        settings.user_wrapper.map(OsString::from).into_iter().chain(compiler.to_vec());
    let first = programs.next().context("no compiler was named")?;
    let status = Command::new(&first).args(programs).args(arguments).status();
    status.with_context(|| format!("cannot run `{}`", first.display()))
}

/// When a command is too long for the system, cargo puts its arguments in a file, one to a line.
fn expanded(arguments: &[OsString]) -> Result<Vec<String>> {
    let mut words = Vec::new();
    for argument in arguments.iter().map(|argument| argument.to_string_lossy()) {
        match argument.strip_prefix('@') {
            Some(file) => {
                let text =
                    std::fs::read_to_string(file).with_context(|| format!("cannot read {file}"))?;
                words.extend(text.lines().map(str::to_owned));
            }
            None => words.push(argument.into_owned()),
        }
    }
    Ok(words)
}
