//! The workspace, as `cargo metadata` describes it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use anyhow::{Context, Result};
use cargo_metadata::{DependencyKind, Metadata, MetadataCommand, PackageId};
use serde::Deserialize;

use super::options::CargoOptions;
use super::toolchain::Toolchain;
use crate::model::pattern::Pattern;
use crate::sys::{console, process};

#[derive(Clone)]
pub struct Project {
    /// Where cargo runs, which decides the configuration that it reads.
    pub cwd: PathBuf,
    /// The manifest that cargo starts from.
    pub manifest: PathBuf,
    pub root: PathBuf,
    pub target_dir: PathBuf,
    /// Where cargo keeps all but the final outputs; usually the target directory.
    pub(super) build_dir: PathBuf,
    pub packages: Vec<Package>,
    pub(super) toolchain: Toolchain,
    /// The triple of the machine that cargo runs on.
    pub(super) host: String,
    /// Found once, and shared with the copies that build the working tree in other ways.
    path_dependencies: Arc<OnceLock<Vec<LocalPackage>>>,
}

#[derive(Clone)]
pub struct Package {
    pub id: PackageId,
    pub name: String,
    pub dir: PathBuf,
    /// Whether the command line selects it.
    pub selected: bool,
    /// The name of its library, as paths spell it.
    pub library: Option<String>,
    /// The names of its bench targets.
    pub benches: Vec<String>,
    /// The packages that its library depends on.
    pub dependencies: Vec<String>,
    pub dev_dependencies: Vec<String>,
    /// From a benchmark to the path of the function that it measures.
    pub kernels: Mapping,
    /// From a benchmark to the group that it is ranked in.
    pub groups: Mapping,
    build_script: Option<PathBuf>,
}

/// `[package.metadata.benchgate]`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    kernels: BTreeMap<String, String>,
    groups: BTreeMap<String, String>,
}

/// From patterns of benchmark names to templates. The longest pattern that matches wins.
#[derive(Clone)]
pub struct Mapping(Vec<(Pattern, String)>);

impl Mapping {
    fn new(table: BTreeMap<String, String>) -> Result<Self> {
        let mut pairs = Vec::new();
        for (pattern, template) in table {
            pairs.push((Pattern::new(&pattern)?, template));
        }
        pairs.sort_by_key(|(pattern, _)| std::cmp::Reverse(pattern.as_str().len()));
        Ok(Self(pairs))
    }

    pub fn get(&self, name: &str) -> Option<String> {
        self.0.iter().find_map(|(pattern, template)| Some(pattern.captures(name)?.fill(template)))
    }
}

/// A package that is built from a folder, and so can change without its version changing.
#[derive(Clone)]
pub(super) struct LocalPackage {
    pub name: String,
    pub dir: PathBuf,
    pub is_member: bool,
}

impl Project {
    pub fn open(options: &CargoOptions) -> Result<Self> {
        let _phase = console::phase("cargo's description of the project");
        let cwd = std::env::current_dir()?;
        Self::open_in(&cwd, options, Toolchain::of_user(&cwd)?)
    }

    pub(super) fn open_in(
        cwd: &Path,
        options: &CargoOptions,
        toolchain: Toolchain,
    ) -> Result<Self> {
        let ask = |question: &[&str]| {
            let mut cargo = toolchain.cargo(cwd);
            cargo.args(question);
            if let Some(path) = &options.manifest_path {
                cargo.arg("--manifest-path").arg(path);
            }
            cargo
        };
        let mut version = toolchain.cargo(cwd);
        version.arg("-vV");
        let [manifest, metadata, version] = process::outputs([
            ask(&["locate-project", "--message-format=plain"]),
            ask(&["metadata", "--no-deps", "--format-version=1"]),
            version,
        ]);
        let (manifest, metadata) = (manifest?.into(), MetadataCommand::parse(metadata?)?);
        let version = version?;
        let host = version.lines().find_map(|line| line.strip_prefix("host: "));

        let packages = metadata.packages.iter().map(|package| read(package, &metadata, options));
        Ok(Self {
            cwd: cwd.to_owned(),
            manifest,
            packages: packages.collect::<Result<_>>()?,
            root: metadata.workspace_root.into(),
            build_dir: metadata.build_directory.unwrap_or(metadata.target_directory.clone()).into(),
            target_dir: metadata.target_directory.into(),
            host: host.context("`cargo -vV` names no host")?.to_owned(),
            toolchain,
            path_dependencies: Arc::default(),
        })
    }

    pub fn package(&self, name: &str) -> Option<&Package> {
        self.packages.iter().find(|package| package.name == name)
    }

    pub(super) fn direct_outputs_to(&mut self, folder: PathBuf) {
        self.toolchain.set("CARGO_TARGET_DIR", &folder);
        self.toolchain.set("CARGO_BUILD_BUILD_DIR", &folder);
        (self.build_dir, self.target_dir) = (folder.clone(), folder);
    }

    /// Makes cargo run the members' build scripts again. Only for a revision's mirror.
    pub(super) fn touch_build_scripts(&self) -> Result<()> {
        for script in self.packages.iter().filter_map(|package| package.build_script.as_ref()) {
            std::fs::File::options().append(true).open(script)?.set_modified(SystemTime::now())?;
        }
        Ok(())
    }

    /// The name of every package that the workspace can need, on this machine. Nothing is built.
    pub fn all_dependencies(&self, options: &CargoOptions) -> Result<Vec<String>> {
        Ok(self
            .resolved(options)?
            .packages
            .iter()
            .map(|package| package.name.to_string())
            .collect())
    }

    /// Of all that the workspace needs, the packages with one of these libraries. A name has its
    /// version only if it must, as cargo refuses two spellings of one package in a profile.
    pub(super) fn packages_with_library(
        &self,
        options: &CargoOptions,
        libraries: &[&str],
    ) -> Result<Vec<String>> {
        let mut packages = self.resolved(options)?.packages;
        packages
            .retain(|package| library_of(package).is_some_and(|own| libraries.contains(&&*own)));
        let spec = |package: &cargo_metadata::Package| match packages
            .iter()
            .filter(|other| other.name == package.name)
            .count()
        {
            1 => package.name.to_string(),
            _ => format!("{}@{}", package.name, package.version),
        };
        Ok(packages.iter().map(spec).collect())
    }

    fn resolved(&self, options: &CargoOptions) -> Result<Metadata> {
        let mut cargo = self.toolchain.cargo(&self.cwd);
        cargo.args(["metadata", "--format-version=1", "--all-features", "--filter-platform"]);
        cargo.arg(options.target.as_ref().filter(|t| *t != "host-tuple").unwrap_or(&self.host));
        cargo.args(options.locked.then_some("--locked")).arg("--manifest-path").arg(&self.manifest);
        Ok(MetadataCommand::parse(process::output(&mut cargo)?)?)
    }

    /// The members, and the dependencies that are given by a path.
    pub(super) fn local_packages(&self, options: &CargoOptions) -> Result<Vec<LocalPackage>> {
        let member = |package: &Package| LocalPackage {
            name: package.name.clone(),
            dir: package.dir.clone(),
            is_member: true,
        };
        if self.path_dependencies.get().is_none() {
            _ = self.path_dependencies.set(self.find_path_dependencies(options)?);
        }
        Ok(self
            .packages
            .iter()
            .map(member)
            .chain(self.path_dependencies.wait().iter().cloned())
            .collect())
    }

    fn find_path_dependencies(&self, options: &CargoOptions) -> Result<Vec<LocalPackage>> {
        let mut local = Vec::new();
        if self.lock_file_has_only_members_as_paths() {
            return Ok(local);
        }
        let metadata = self.resolved(options)?;
        for package in &metadata.packages {
            if package.source.is_none() && !metadata.workspace_members.contains(&package.id) {
                let (name, dir) = (package.name.to_string(), folder_of(package)?);
                local.push(LocalPackage { name, dir, is_member: false });
            }
        }
        Ok(local)
    }

    /// Saves resolving every dependency, which is slow, in most projects.
    fn lock_file_has_only_members_as_paths(&self) -> bool {
        let Ok(lock) = std::fs::read_to_string(self.root.join("Cargo.lock")) else { return false };
        let starting = |start| lock.lines().filter(|line| line.starts_with(start)).count();
        starting("[[package]]") == starting("source = ") + self.packages.len()
    }
}

fn library_of(package: &cargo_metadata::Package) -> Option<String> {
    let is_library =
        |target: &&cargo_metadata::Target| target.is_lib() || target.is_rlib() || target.is_dylib();
    Some(package.targets.iter().find(is_library)?.name.replace('-', "_"))
}

fn folder_of(package: &cargo_metadata::Package) -> Result<PathBuf> {
    Ok(package.manifest_path.parent().context("a manifest has a folder")?.into())
}

fn read(
    package: &cargo_metadata::Package,
    metadata: &Metadata,
    options: &CargoOptions,
) -> Result<Package> {
    let settings = Option::<Settings>::deserialize(&package.metadata["benchgate"])
        .with_context(|| format!("{}: [package.metadata.benchgate]", package.manifest_path))?
        .unwrap_or_default();
    let mut selected = options.workspace
        || (options.packages.is_empty()
            && metadata.workspace_default_members.contains(&package.id));
    for spec in &options.packages {
        let name = Pattern::new(spec.split('@').next().unwrap_or(spec))?;
        selected |= name.captures(&package.name).is_some();
    }
    let dependencies = |kind: DependencyKind| {
        let of_kind = package.dependencies.iter().filter(|dependency| dependency.kind == kind);
        of_kind.map(|dependency| dependency.name.clone()).collect()
    };
    let benches = package.targets.iter().filter(|target| target.is_bench());
    let build_script = package.targets.iter().find(|target| target.is_custom_build());
    Ok(Package {
        id: package.id.clone(),
        name: package.name.to_string(),
        dir: folder_of(package)?,
        selected,
        library: library_of(package),
        benches: benches.map(|target| target.name.clone()).collect(),
        dependencies: dependencies(DependencyKind::Normal),
        dev_dependencies: dependencies(DependencyKind::Development),
        kernels: Mapping::new(settings.kernels)?,
        groups: Mapping::new(settings.groups)?,
        build_script: build_script.map(|target| target.src_path.clone().into()),
    })
}
