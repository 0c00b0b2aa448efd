//! The settings of cargo's configuration that we take the place of, and so have to pass on.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use cargo_config2::{Config, ResolveOptions, Walk};
use cargo_platform::Platform;

use super::compiler::Compiler;
use super::options::CargoOptions;
use super::project::Project;
use crate::sys::files;

pub(super) struct Settings {
    pub triple: String,
    /// Whether cargo is told the target, and so builds for the host apart.
    pub names_a_target: bool,
    pub runner: Vec<OsString>,
    pub wrapper: Option<PathBuf>,
    /// The files that the configuration `include`s, which `cargo_config2` does not read.
    included: Vec<(PathBuf, toml::Table)>,
}

impl Settings {
    pub fn read(options: &CargoOptions, project: &Project) -> Result<Self> {
        let resolve = ResolveOptions::default().host_triple(&project.host);
        let config = Config::load_with_options(&project.cwd, resolve)?;
        let chosen = config.build_target_for_cli(&options.target)?;
        let triple = match &chosen[..] {
            [] => project.host.clone(),
            [host] if host == "host-tuple" => project.host.clone(),
            [triple] => triple.clone(),
            _ => bail!("cargo is set to build for several targets; choose one with --target"),
        };
        let runner = config.runner(&triple)?;
        let mut included = Vec::new();
        for file in Walk::new(&project.cwd) {
            add_included(&file, &parse(&file)?, &mut included)?;
        }
        let settings = Self {
            runner: runner.map_or(Vec::new(), |r| [vec![r.path.into()], r.args].concat()),
            names_a_target: !chosen.is_empty(),
            wrapper: config.build.rustc_wrapper,
            triple,
            included,
        };
        settings.refuse_included("rustc-wrapper", "RUSTC_WRAPPER", |table| {
            table.get("build").is_some_and(|build| build.get("rustc-wrapper").is_some())
        })?;
        Ok(settings)
    }

    pub fn runner_variable(&self) -> String {
        format!("CARGO_TARGET_{}_RUNNER", self.triple.to_uppercase().replace(['-', '.'], "_"))
    }

    /// Which `[target]` tables apply is known only once the compiler has been asked.
    pub fn ensure_runner_is_known(&self, compiler: &Compiler) -> Result<()> {
        let applies = |key: &str| {
            key.parse()
                .is_ok_and(|platform: Platform| platform.matches(&self.triple, &compiler.cfgs))
        };
        self.refuse_included("runner", &self.runner_variable(), |table| {
            let mut targets =
                table.get("target").and_then(toml::Value::as_table).into_iter().flatten();
            targets.any(|(key, target)| target.get("runner").is_some() && applies(key))
        })
    }

    fn refuse_included(
        &self,
        key: &str,
        variable: &str,
        sets_it: impl Fn(&toml::Table) -> bool,
    ) -> Result<()> {
        match self.included.iter().find(|(_, table)| sets_it(table)) {
            Some((file, _)) if std::env::var_os(variable).is_none() => bail!(
                "{} sets `{key}`, and benchgate cannot pass that on from an included file; move it \
                 into the file that includes it, or set {variable}",
                files::shown(file)
            ),
            _ => Ok(()),
        }
    }
}

fn parse(file: &Path) -> Result<toml::Table> {
    let text = std::fs::read_to_string(file)?;
    text.parse().with_context(|| format!("cannot read {}", files::shown(file)))
}

/// An entry is a path, or a table with one. Cargo itself reports a file that is missing.
fn add_included(
    file: &Path,
    table: &toml::Table,
    all: &mut Vec<(PathBuf, toml::Table)>,
) -> Result<()> {
    for entry in table.get("include").and_then(toml::Value::as_array).into_iter().flatten() {
        if let Some(path) = entry.get("path").unwrap_or(entry).as_str()
            && let Ok(path) = std::fs::canonicalize(file.with_file_name(path))
            && all.iter().all(|(known, _)| *known != path)
        {
            let inner = parse(&path)?;
            all.push((path.clone(), inner.clone()));
            add_included(&path, &inner, all)?;
        }
    }
    Ok(())
}
