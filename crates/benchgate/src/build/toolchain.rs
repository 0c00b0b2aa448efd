//! Which cargo to run, and in what environment.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use cargo_config2::Config;

use super::git;
use crate::sys::process;

#[derive(Clone)]
pub struct Toolchain {
    cargo: PathBuf,
    /// Variables to set or, with `None`, to remove.
    variables: Vec<(OsString, Option<OsString>)>,
}

impl Toolchain {
    /// What a plain `cargo` would be in the user's shell.
    ///
    /// If cargo started us, it has put its reading of the working tree's files in our environment.
    /// That is taken out again, so that a revision's own files decide for the revision.
    pub(super) fn of_user(cwd: &Path) -> Result<Self> {
        let mut toolchain = Self {
            cargo: env::var_os("CARGO").unwrap_or("cargo".into()).into(),
            variables: vec![],
        };
        if toolchain.was_chosen_by_files() {
            toolchain.cargo = "cargo".into();
            toolchain.remove(["CARGO", "RUSTUP_TOOLCHAIN", "RUSTUP_TOOLCHAIN_SOURCE"]);
        }
        for (name, setting) in Config::load_with_cwd(cwd)?.env {
            if env::var_os(&name).is_some_and(|value| value == setting.value) {
                toolchain.remove([name.as_str()]);
            }
        }
        toolchain.remove(git::REPOSITORY_VARIABLES);
        Ok(toolchain)
    }

    fn was_chosen_by_files(&self) -> bool {
        let source = env::var("RUSTUP_TOOLCHAIN_SOURCE").unwrap_or_default();
        let name = env::var("RUSTUP_TOOLCHAIN").unwrap_or_default();
        let folder = self.cargo.parent().and_then(Path::parent);
        matches!(&*source, "toolchain-file" | "default" | "path-override")
            && folder.is_some_and(|folder| folder.ends_with(name))
    }

    fn remove<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) {
        self.variables.extend(names.into_iter().map(|name| (name.into(), None)));
    }

    pub(super) fn set(&mut self, name: &str, value: impl Into<OsString>) {
        self.variables.push((name.into(), Some(value.into())));
    }

    /// Uses this compiler, whatever rustup or cargo's configuration say.
    pub(super) fn choose(&mut self, rustc: &Path) {
        // A toolchain's own cargo passes only flags that its rustc knows.
        let own_cargo = rustc.with_file_name(executable("cargo"));
        if own_cargo.is_file() {
            self.cargo = own_cargo;
        }
        self.set("RUSTC", rustc);
    }

    /// `rustup override` is tied to the working tree's path, but is not part of the repository.
    pub(super) fn keep_override_of(&mut self, cwd: &Path) {
        let mut rustup = self.command("rustup".as_ref(), cwd);
        rustup.env("RUSTUP_AUTO_INSTALL", "0").args(["show", "active-toolchain"]);
        if let Ok(active) = process::output(&mut rustup)
            && let Some((name, _)) = active.split_once(" (directory override")
        {
            self.set("RUSTUP_TOOLCHAIN", name);
        }
    }

    pub(super) fn cargo(&self, cwd: &Path) -> Command {
        self.command(&self.cargo, cwd)
    }

    fn command(&self, program: &Path, cwd: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(cwd);
        for (name, value) in &self.variables {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        command
    }
}

fn executable(name: &str) -> String {
    format!("{name}{}", env::consts::EXE_SUFFIX)
}

/// The rustc of a folder that holds `bin/rustc`, or of a rustup toolchain.
pub(super) fn locate(toolchain: &str) -> Result<PathBuf> {
    let in_folder = Path::new(toolchain).join("bin").join(executable("rustc"));
    if in_folder.is_file() {
        return Ok(std::path::absolute(in_folder)?);
    }
    ensure!(!toolchain.contains(std::path::is_separator), "there is no {}", in_folder.display());
    let mut rustup = Command::new("rustup");
    rustup.env("RUSTUP_AUTO_INSTALL", "0");
    rustup.args(["which", &format!("--toolchain={toolchain}"), "rustc"]);
    let path = process::output(&mut rustup).with_context(|| {
        format!("`{toolchain}` is neither a folder with bin/rustc nor an installed toolchain")
    })?;
    Ok(path.into())
}
