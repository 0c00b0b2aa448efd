//! Gets the [`Unit`] of any crate of one build.

use anyhow::{Context, Result, ensure};

use super::cargo;
use super::folder::Home;
use super::options::CargoOptions;
use super::project::Project;
use super::side::Side;
use super::spec::Spec;
use super::unit::{Capture, Crate, MARK, Unit};
use crate::sys::text::tail;
use crate::sys::{console, process};

pub struct Units(Side);

impl Units {
    pub fn of(options: &CargoOptions, working: &Project, spec: &Spec) -> Result<Self> {
        ensure!(
            !spec.is_last,
            "`last` is kept without its sources, so it cannot be compiled again"
        );
        Ok(Self(Side::new(options, working, spec, None, &Home::enter(&working.target_dir)?)?))
    }

    pub fn project(&self) -> &Project {
        &self.0.project
    }

    /// For another target, the benchmarks are built only if `--bench` asks for them.
    pub fn takes_bench(&self, name: &str) -> bool {
        let named = &self.0.options.benches;
        named.iter().any(|other| other == name) || (named.is_empty() && self.is_native())
    }

    fn is_native(&self) -> bool {
        self.0.config.triple == self.0.project.host
    }

    /// The dependencies whose libraries have one of these names.
    pub fn dependencies_named(&self, libraries: &[&str]) -> Result<Vec<Crate>> {
        if libraries.is_empty() {
            return Ok(Vec::new());
        }
        let found = self.0.project.packages_with_library(&self.0.options, libraries)?;
        Ok(found.into_iter().map(|package| Crate::Library { package }).collect())
    }

    /// Builds what the crate depends on, unless that is built already.
    pub fn capture(&self, wanted: &Crate) -> Result<Unit> {
        let _phase = console::phase("asking cargo for a crate's command");
        let Side { options, project, .. } = &self.0;
        let scratch = tempfile::tempdir()?;
        let capture = Capture {
            file: scratch.path().join("unit"),
            is_bench: matches!(wanted, Crate::Bench { .. }),
        };
        let mut command = project.toolchain.cargo(&project.cwd);
        command.envs(cargo::wrapper_variables(
            &self.0.config,
            &self.0.flags,
            Some(capture.clone()),
        )?);
        match wanted {
            Crate::Library { package } => {
                let profile = options.profile.as_deref().unwrap_or("bench");
                command.args([
                    "build",
                    "--config",
                    &format!("profile.{profile}.package.'{package}'.{MARK}"),
                ]);
                // The benchmarks' dependencies can turn on features, so they take part where they can.
                let is_selected = project.package(package).is_some_and(|package| package.selected);
                command.args(is_selected.then_some("--lib")).args(options.flags());
                command.args(
                    (options.benches.is_empty() && (self.is_native() || !is_selected))
                        .then_some("--benches"),
                );
                command.arg("--manifest-path").arg(&project.manifest);
            }
            Crate::Bench { package, name } => {
                let (packages, benches) = (vec![package.clone()], vec![name.clone()]);
                let alone = CargoOptions { packages, benches, workspace: false, ..options.clone() };
                command
                    .arg("rustc")
                    .args(alone.flags())
                    .arg("--manifest-path")
                    .arg(&project.manifest);
                command.args(["--", "-C", MARK]);
            }
        }
        let finished =
            self.0.with_stale_outputs_removed(|| process::run(&mut command, Default::default()))?;
        Unit::read(&capture.file).with_context(|| match finished.fault {
            Some(fault) => format!("the build failed: cargo {fault}{}", tail(&finished.stderr)),
            None => "the crate is not optimised in this build, or is not part of it".to_owned(),
        })
    }
}
