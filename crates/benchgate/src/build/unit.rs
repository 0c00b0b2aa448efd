//! One crate's compilation, taken from cargo so that it can be repeated with other flags.
//!
//! Cargo shows a crate's command only when it compiles the crate. So the crate is given a setting
//! that no one else uses, which makes it a new unit to cargo, with the same dependencies. Our
//! wrapper writes that unit's command down, and stops the build. Nothing of the user's goes stale.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::sys::process;

/// Far more codegen units than any profile asks for.
pub(super) const MARK: &str = "codegen-units=4099";

/// LLVM prints the function some two hundred times, which for one of clap's is over 64 MiB.
const DUMP_LIMIT_MIB: u64 = 1024;

/// A library or a bench target.
#[derive(Clone, Debug, PartialEq)]
pub enum Crate {
    Library { package: String },
    Bench { package: String, name: String },
}

/// How cargo runs rustc for one crate.
#[derive(Serialize, Deserialize)]
pub struct Unit {
    rustc: OsString,
    arguments: Vec<String>,
    cwd: OsString,
    variables: Vec<(OsString, OsString)>,
}

/// The codegen options that would split the work up, or leave it to the linker.
const DROPPED: [&str; 4] = ["codegen-units", "incremental", "linker-plugin-lto", "lto"];

impl Unit {
    /// For the wrapper, which has cargo's environment.
    pub(super) fn write(rustc: &OsString, words: &[String], file: &Path) -> Result<()> {
        let unit = Self {
            rustc: rustc.clone(),
            arguments: without_outputs(words),
            cwd: std::env::current_dir()?.into(),
            variables: std::env::vars_os().filter(|(name, _)| name != "CARGO_MAKEFLAGS").collect(),
        };
        Ok(std::fs::write(file, serde_json::to_vec(&unit)?)?)
    }

    pub(super) fn read(file: &Path) -> Option<Self> {
        serde_json::from_slice(&std::fs::read(file).ok()?).ok()
    }

    fn rustc(&self) -> Command {
        let mut rustc = Command::new(&self.rustc);
        rustc.current_dir(&self.cwd).env_clear().envs(self.variables.iter().cloned());
        rustc
    }

    /// The compiler's version line, and the target.
    pub fn compiler(&self) -> Result<(String, String)> {
        let version = process::output(self.rustc().arg("-vV"))?;
        let named = self.arguments.iter().skip_while(|word| *word != "--target").nth(1);
        let host = version.lines().find_map(|line| line.strip_prefix("host: "));
        let target = named.map(String::as_str).or(host).context("`rustc -vV` names no host")?;
        Ok((version.lines().next().unwrap_or_default().to_owned(), target.to_owned()))
    }

    /// Compiles the crate into `output`, as `kind` of `--emit`. Gives what rustc printed on stderr.
    ///
    /// It is one codegen unit, so that the dumps of several do not mix, and equal functions are
    /// not merged, so that each has code of its own.
    pub fn compile(&self, kind: &str, output: &Path, flags: &[String]) -> Result<String> {
        let mut rustc = self.rustc();
        rustc.args(&self.arguments).arg(format!("--emit={kind}")).arg("-o").arg(output);
        // Stable rustc has no other way to keep functions apart, or to say whose a remark is.
        rustc.env("RUSTC_BOOTSTRAP", "1").arg("-Zmerge-functions=disabled");
        rustc.args(["-Ccodegen-units=1", "-Awarnings", "--color=never"]).args(flags);
        let options =
            process::Options { output_limit_mib: Some(DUMP_LIMIT_MIB), ..Default::default() };
        Ok(process::succeed(&mut rustc, options)?.stderr)
    }
}

fn without_outputs(words: &[String]) -> Vec<String> {
    let is_dropped = |option: &str| {
        let name = option.split('=').next().unwrap_or(option);
        DROPPED.contains(&name) || name == "extra-filename"
    };
    let mut kept = Vec::new();
    let mut rest = words.iter().peekable();
    while let Some(word) = rest.next() {
        let has_value = ["--out-dir", "--emit"].contains(&word.as_str())
            || (word == "-C" && rest.peek().is_some_and(|option| is_dropped(option)));
        let starts = ["--emit=", "--json=", "--error-format=", "--color"];
        if has_value {
            rest.next();
        } else if !starts.iter().any(|start| word.starts_with(start))
            && !word.strip_prefix("-C").is_some_and(is_dropped)
        {
            kept.push(word.clone());
        }
    }
    kept
}

/// Where the wrapper is to write a marked unit, and which kind is wanted.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Capture {
    pub file: PathBuf,
    pub is_bench: bool,
}

#[test]
fn outputs_and_the_splitting_of_work_are_dropped_in_either_spelling() {
    let given = "--crate-name a --emit=link --json=x -C opt-level=3 -C lto=fat -Ccodegen-units=4 \
                 --out-dir d -C metadata=1 -C extra-filename=-1 -Ctarget-cpu=native";
    let kept = without_outputs(&Vec::from_iter(given.split(' ').map(String::from)));
    assert_eq!(kept.join(" "), "--crate-name a -C opt-level=3 -C metadata=1 -Ctarget-cpu=native");
}
