//! Runs `cargo bench`, with ourselves as the runner, so that it builds but nothing is run.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{Artifact, BuildScript, Message};
use semver::Version;

use super::config::Settings;
use super::launch::{self, Launch};
use super::options::CargoOptions;
use super::project::Project;
use super::unit::Capture;
use super::wrapper;
use crate::sys::{console, process};

/// What one run of cargo reported, whether it compiled it or found it fresh.
#[derive(Default)]
pub(super) struct Built {
    pub artifacts: Vec<Artifact>,
    pub scripts: Vec<BuildScript>,
    pub launches: Vec<Launch>,
}

/// The [`wrapper`] adds `flags` to cargo's own. Cargo takes neither it nor the runner for a reason
/// to compile again, so this shares its outputs with a plain `cargo bench`.
pub(super) fn build(
    options: &CargoOptions,
    project: &Project,
    config: &Settings,
    flags: &[String],
) -> Result<Built> {
    let _phase = console::phase("cargo's build");
    let link_folder = tempfile::tempdir()?;
    let mut ours = Vec::from(wrapper_variables(config, flags, None)?);
    ours.push((
        config.runner_variable(),
        as_runner(&std::env::current_exe()?, link_folder.path())?,
    ));
    let mut cargo = project.toolchain.cargo(&project.cwd);
    cargo.envs(ours.clone());
    cargo.args(["bench", "--message-format=json-render-diagnostics"]).args(options.flags());
    cargo.arg("--manifest-path").arg(&project.manifest);
    if anstream::AutoStream::choice(&std::io::stderr()) != anstream::ColorChoice::Never {
        cargo.arg("--color=always");
    }

    // What cargo says that it runs is only our stand-in.
    let is_news =
        |line: &str| !anstream::adapter::strip_str(line).to_string().starts_with("     Running ");
    let finished =
        process::run(&mut cargo, process::Options { relay: Some(is_news), ..Default::default() })?;
    if let Some(fault) = finished.fault {
        bail!("the build failed: cargo {fault}");
    }
    let mut built = Built::default();
    for message in Message::parse_stream(finished.stdout.as_bytes()) {
        match message? {
            Message::CompilerArtifact(artifact) => built.artifacts.push(artifact),
            Message::BuildScriptExecuted(script) => built.scripts.push(script),
            Message::TextLine(line) => built.launches.extend(Launch::parse(&line)?),
            _ => {}
        }
    }
    let has_benchmarks = built.artifacts.iter().any(|a| a.executable.is_some() && a.profile.test);
    ensure!(
        !has_benchmarks || !built.launches.is_empty(),
        "cargo built for a target that its configuration names indirectly; give it with --target"
    );
    // The benchmark gets the user's values of the variables that we set.
    for launch in &mut built.launches {
        for (name, _) in &ours {
            launch.variables.retain(|(other, _)| other != name.as_str());
            launch.variables.extend(std::env::var_os(name).map(|value| (name.into(), value)));
        }
    }
    Ok(built)
}

/// The variables that make cargo run rustc through our [`wrapper`].
pub(super) fn wrapper_variables(
    config: &Settings,
    flags: &[String],
    capture: Option<Capture>,
) -> Result<[(String, OsString); 2]> {
    let settings = wrapper::Settings {
        flags: flags.to_vec(),
        only_with_target: config.names_a_target,
        user_wrapper: config.wrapper.clone(),
        capture,
    };
    Ok([
        (wrapper::VARIABLE.to_owned(), serde_json::to_string(&settings)?.into()),
        ("RUSTC_WRAPPER".to_owned(), std::env::current_exe()?.into()),
    ])
}

impl Built {
    pub fn artifact_of(&self, launch: &Launch) -> Result<&Artifact> {
        let built_it = |artifact: &&Artifact| {
            artifact.executable.as_ref().is_some_and(|path| *path == launch.executable)
        };
        let artifact = self.artifacts.iter().find(built_it);
        artifact.with_context(|| format!("cargo did not report {}", launch.executable.display()))
    }

    pub fn packages(&self) -> BTreeSet<(String, Version)> {
        self.artifacts.iter().filter_map(|a| name_and_version(&a.package_id.repr)).collect()
    }
}

/// The variable outranks a runner of any form in the user's files, but cargo splits it at spaces.
fn as_runner(ourselves: &Path, link_folder: &Path) -> Result<OsString> {
    let has_space = |path: &Path| path.to_string_lossy().contains(char::is_whitespace);
    let mut program = ourselves.to_owned();
    if has_space(&program) {
        program = link_folder.join(format!("benchgate{}", std::env::consts::EXE_SUFFIX));
        ensure!(!has_space(&program), "the paths of benchgate and of TMPDIR both hold a space");
        crate::sys::files::symlink(ourselves, &program)?;
    }
    let mut runner = program.into_os_string();
    runner.push(format!(" {}", launch::SUBCOMMAND));
    Ok(runner)
}

/// A package id ends in `#name@version`, or in `/name#version`.
fn name_and_version(id: &str) -> Option<(String, Version)> {
    let (source, end) = id.rsplit_once('#')?;
    let folder = source.split('?').next()?.rsplit('/').next()?;
    let (name, version) = end.split_once('@').unwrap_or((folder, end));
    Some((name.to_owned(), version.parse().ok()?))
}
