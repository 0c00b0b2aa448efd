//! Runs `cargo bench`, with ourselves as the runner, so that it builds but nothing is run.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use cargo_config2::{Config, ResolveOptions};
use cargo_metadata::{Artifact, Message};
use semver::Version;

use super::launch::{self, Launch};
use super::options::CargoOptions;
use super::project::Project;
use super::record::Kit;
use super::target::{self, Target};
use super::wrapper;
use crate::sys::process;

pub(super) struct Built {
    pub triple: String,
    pub targets: Vec<Arc<Target>>,
    /// Every package that was compiled, or was fresh.
    pub packages: BTreeSet<(String, Version)>,
}

/// `marker` names this build to the [`wrapper`], which adds `flags` to cargo's own.
pub(super) fn build(
    options: &CargoOptions,
    project: &Project,
    marker: &Path,
    flags: Vec<String>,
) -> Result<Built> {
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
    let runner = runner.map_or(Vec::new(), |r| [vec![r.path.into()], r.args].concat());
    let settings = wrapper::Settings {
        marker: marker.to_owned(),
        flags,
        only_with_target: !chosen.is_empty(),
        user_wrapper: config.build.rustc_wrapper,
        user_workspace_wrapper: config.build.rustc_workspace_wrapper,
    };

    let ourselves = std::env::current_exe()?;
    let link_folder = tempfile::tempdir()?;
    let runner_key = triple.to_uppercase().replace(['-', '.'], "_");
    let ours: [(String, OsString); 4] = [
        (wrapper::VARIABLE.to_owned(), serde_json::to_string(&settings)?.into()),
        ("RUSTC_WRAPPER".to_owned(), ourselves.clone().into()),
        ("RUSTC_WORKSPACE_WRAPPER".to_owned(), marker.into()),
        (format!("CARGO_TARGET_{runner_key}_RUNNER"), as_runner(&ourselves, link_folder.path())?),
    ];
    let mut cargo = project.toolchain.cargo(&project.cwd);
    cargo.envs(ours.clone());
    cargo.args(["bench", "--message-format=json-render-diagnostics"]).args(options.flags());
    cargo.arg("--manifest-path").arg(&project.manifest);
    if anstream::AutoStream::choice(&std::io::stderr()) != anstream::ColorChoice::Never {
        cargo.arg("--color=always");
    }

    let (mut artifacts, mut launches) = run(&mut cargo)?;
    let unrecorded: Vec<_> =
        launches.iter().filter(|launch| Kit::open(&launch.executable).is_none()).collect();
    if !unrecorded.is_empty() {
        // A cache that trims the target directory has kept them, but not their records.
        for launch in unrecorded {
            std::fs::remove_file(&launch.executable)?;
        }
        (artifacts, launches) = run(&mut cargo)?;
    }

    let folders: BTreeSet<_> = launches.iter().map(|l| l.executable.with_file_name("")).collect();
    for folder in folders {
        target::remove_stale_links(&folder)?;
    }
    let mut targets = Vec::new();
    for mut launch in launches {
        let built_it = |artifact: &&Artifact| {
            artifact.executable.as_ref().is_some_and(|path| *path == launch.executable)
        };
        let artifact = artifacts.iter().find(built_it);
        let artifact = artifact
            .with_context(|| format!("cargo did not report {}", launch.executable.display()))?;
        let package = project.packages.iter().find(|package| package.id == artifact.package_id);
        let package = package
            .with_context(|| format!("`{}` is outside the workspace", artifact.target.name))?;
        // The benchmark gets the user's values of the variables that we set.
        for (name, _) in &ours {
            launch.variables.retain(|(other, _)| other != name.as_str());
            launch.variables.extend(std::env::var_os(name).map(|value| (name.into(), value)));
        }
        let target = Target::new(&package.name, &artifact.target, launch, runner.clone())?;
        targets.push(Arc::new(target));
    }
    let packages = artifacts.iter().filter_map(|a| name_and_version(&a.package_id.repr)).collect();
    Ok(Built { triple, targets, packages })
}

fn run(cargo: &mut Command) -> Result<(Vec<Artifact>, Vec<Launch>)> {
    // What cargo says that it runs is only our stand-in.
    let is_news =
        |line: &str| !anstream::adapter::strip_str(line).to_string().starts_with("     Running ");
    let finished =
        process::run(cargo, process::Options { relay: Some(is_news), ..Default::default() })?;
    if let Some(fault) = finished.fault {
        bail!("the build failed: cargo {fault}");
    }
    let (mut artifacts, mut launches) = (Vec::new(), Vec::new());
    for message in Message::parse_stream(finished.stdout.as_bytes()) {
        match message? {
            Message::CompilerArtifact(artifact) => artifacts.push(artifact),
            Message::TextLine(line) => launches.extend(Launch::parse(&line)?),
            _ => {}
        }
    }
    let has_benchmarks = artifacts.iter().any(|a| a.executable.is_some() && a.profile.test);
    ensure!(
        !has_benchmarks || !launches.is_empty(),
        "cargo built for a target that its configuration names indirectly; give it with --target"
    );
    Ok((artifacts, launches))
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
