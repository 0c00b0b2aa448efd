//! Decides where one build's sources and outputs lie.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::folder::{self, Folder, Home, Kind};
use super::git::{self, Source};
use super::mirror::Mirror;
use super::options::CargoOptions;
use super::project::{LocalPackage, Project};
use super::spec::Spec;
use super::toolchain;

/// Cargo does not see the flags that our wrapper adds, and would take a build with other ones for
/// fresh. Raise this whenever they change.
const FLAGS_VERSION: u32 = 2;

/// A build that is ready to start.
pub(super) struct Side {
    pub options: CargoOptions,
    /// Its toolchain holds the variables that direct cargo's output.
    pub project: Project,
    pub packages: Vec<LocalPackage>,
    pub source: Option<Source>,
    /// Flags for rustc, besides those of cargo's configuration.
    pub flags: Vec<String>,
    /// See [`super::wrapper`].
    pub marker: PathBuf,
    /// Lasts as long as the compiled packages do, so the state of their sources is kept there.
    pub sources_folder: PathBuf,
    pub mirror: Option<Mirror>,
    pub folders: Vec<Folder>,
}

impl Side {
    pub fn in_place(options: &CargoOptions, project: &Project, home: &Home) -> Result<Self> {
        Ok(Self {
            options: options.clone(),
            project: project.clone(),
            packages: project.local_packages(options)?,
            source: git::state(&project.root),
            flags: Vec::new(),
            marker: home.path.join("marker"),
            sources_folder: home.path.clone(),
            mirror: None,
            folders: Vec::new(),
        })
    }

    pub fn apart(
        options: &CargoOptions,
        working: &Project,
        spec: &Spec,
        home: &Home,
    ) -> Result<Self> {
        let mut options = options.clone();
        options.features.extend(spec.features.iter().cloned());
        let rustc = spec.toolchain.as_deref().map(toolchain::locate).transpose()?;
        let settings = (FLAGS_VERSION, &working.root, &rustc, &spec.rustflags);
        let identity = (settings, options.feature_names());

        let mut project = working.clone();
        if let Some(rustc) = &rustc {
            project.toolchain.choose(rustc);
        }
        let (own, source) = match &spec.rev {
            None => (home.open(home.path_of(Kind::Side, identity))?, git::state(&working.root)),
            Some(rev) => {
                let revision = git::resolve(&working.root, rev)?;
                // One folder serves commit after commit, so that its dependencies stay built.
                let mut candidates = (0u32..).map(|n| home.path_of(Kind::Side, (&identity, n)));
                let is_free =
                    |path: &PathBuf| Mirror::of(path).holds(&revision) || !folder::is_in_use(path);
                let own =
                    home.open(candidates.find(is_free).expect("there is no last candidate"))?;
                // Makes the lock file, if there is none, so that both sides share it.
                working.local_packages(&options)?;
                let (cwd, manifest) = Mirror::of(&own.path).check_out(&revision, working)?;
                options.manifest_path = Some(manifest);
                project.toolchain.keep_override_of(&working.cwd);
                project = Project::open_in(&cwd, &options, project.toolchain)?;
                (own, Some(Source { commit: revision.commit, dirty: false }))
            }
        };

        let packages = project.local_packages(&options)?;
        let (marker, target_dir) = (own.path.join("marker"), own.path.join("target"));
        let mirror = spec.rev.as_ref().map(|_| Mirror::of(&own.path));
        let mut folders = vec![own];
        if can_share(&project, &packages) {
            folders.push(home.open(home.path_of(Kind::Shared, settings))?);
        }
        let build_folder: &Path = &folders[folders.len() - 1].path;
        project.toolchain.set("CARGO_TARGET_DIR", target_dir);
        project.toolchain.set("CARGO_BUILD_BUILD_DIR", build_folder.join("target"));
        Ok(Self {
            sources_folder: build_folder.to_owned(),
            flags: spec.rustflags.clone(),
            options,
            project,
            packages,
            source,
            marker,
            mirror,
            folders,
        })
    }
}

/// Whether cargo names each side's own packages apart. It does not for a shared library, nor for a
/// package that lies inside the workspace but is no member.
fn can_share(project: &Project, packages: &[LocalPackage]) -> bool {
    !project.packages.iter().any(|package| package.has_shared_library)
        && packages
            .iter()
            .all(|package| package.is_member || !package.dir.starts_with(&project.root))
}
