//! Decides where one build's sources and outputs lie, and has cargo build it.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::cargo::{self, Built};
use super::config::Settings;
use super::dependencies::Dependencies;
use super::edits::Overlay;
use super::folder::{self, Folder, Home, Kind};
use super::git::{self, Source};
use super::mirror::Mirror;
use super::options::CargoOptions;
use super::project::{LocalPackage, Project};
use super::spec::Spec;
use super::{compiler_files, freshness, toolchain};
use crate::sys::{console, files, process};

/// Cargo does not see the flags that our wrapper adds, and would take a build with other ones for
/// fresh. Raise this whenever they, or what a side's folder holds, change.
const FOLDER_VERSION: u32 = 3;

/// A build that is ready to start.
pub(super) struct Side {
    pub options: CargoOptions,
    /// Its toolchain holds the variables that direct cargo's output.
    pub project: Project,
    pub config: Settings,
    pub source: Option<Source>,
    pub mirror: Option<Mirror>,
    /// `None` for the build that `cargo bench` makes, in the user's own target directory.
    pub folder: Option<Arc<Folder>>,
    packages: Vec<LocalPackage>,
    /// Flags for rustc, besides those of cargo's configuration.
    pub flags: Vec<String>,
    /// The start of the names of the files in which we note what its outputs were made from.
    notes: PathBuf,
}

impl Side {
    /// `overlay` is for a revision. A side that has one gets a folder of its own.
    pub fn new(
        options: &CargoOptions,
        working: &Project,
        spec: &Spec,
        overlay: Option<&Overlay>,
        home: &Home,
    ) -> Result<Self> {
        let mut options = options.clone();
        options.features.extend(spec.features.iter().cloned());
        let rustc = spec.toolchain.as_deref().map(toolchain::locate).transpose()?;
        let identity = (
            FOLDER_VERSION,
            &working.root,
            &rustc,
            &spec.rustflags,
            options.feature_names(),
            overlay.is_some(),
        );

        let mut project = working.clone();
        if let Some(rustc) = &rustc {
            project.toolchain.choose(rustc);
        }
        let (folder, source, mirror) = match &spec.rev {
            None if spec.is_current() => (None, git::state(&working.root), None),
            None => (
                Some(home.open(home.path_of(Kind::Side, identity))?),
                git::state(&working.root),
                None,
            ),
            Some(rev) => {
                let _phase = console::phase("checking out");
                let revision = git::resolve(&working.root, rev)?;
                // One folder serves commit after commit, so that its dependencies stay built.
                let mut candidates = (0u32..).map(|n| home.path_of(Kind::Side, (&identity, n)));
                let is_free = |path: &PathBuf| {
                    Mirror::of(path).holds(&revision, overlay) || !folder::is_in_use(path)
                };
                let folder =
                    home.open(candidates.find(is_free).expect("there is no last candidate"))?;
                // Makes the lock file, if there is none, so that both sides share it.
                working.local_packages(&options)?;
                let mirror = Mirror::of(&folder.path);
                let checkout = mirror.check_out(&revision, overlay, working)?;
                options.manifest_path = Some(checkout.manifest);
                project.toolchain.keep_override_of(&working.cwd);
                project = Project::open_in(&checkout.cwd, &options, project.toolchain)?;
                if checkout.has_new_sources {
                    project.touch_build_scripts()?;
                }
                (Some(folder), Some(Source { commit: revision.commit, dirty: false }), Some(mirror))
            }
        };

        let mut notes = home.path.clone();
        if let Some(folder) = &folder {
            project.direct_outputs_to(folder.path.join("target"));
            notes = project.target_dir.clone();
        }
        Ok(Self {
            notes: notes.join(files::name_for((&project.root, options.output_flags()))),
            config: Settings::read(&options, &project)?,
            packages: project.local_packages(&options)?,
            flags: spec.rustflags.clone(),
            options,
            project,
            source,
            mirror,
            folder: folder.map(Arc::new),
        })
    }

    pub fn compiler_file(&self) -> PathBuf {
        self.notes.with_extension("compiler.json")
    }

    /// `dependencies` come from a build with the same compiler and flags.
    pub fn build(&self, dependencies: Option<&Dependencies>) -> Result<Built> {
        self.with_stale_outputs_removed(|| {
            dependencies.iter().try_for_each(|given| given.give_to(&self.project.build_dir))?;
            self.run_cargo()
        })
    }

    /// Runs `cargo`, once the outputs are gone that it would wrongly take for fresh.
    pub fn with_stale_outputs_removed<T>(&self, cargo: impl FnOnce() -> Result<T>) -> Result<T> {
        compiler_files::clean_if_rebuilt(&self.compiler_file(), || {
            console::note("the compiler's files have changed, so all is compiled again");
            match self.folder {
                Some(_) => Ok(files::remove_folder(&self.project.target_dir)?),
                None => self.clean(&[]),
            }
        })?;
        folder::create_cache(&self.project.target_dir)?;
        let sources = self.notes.with_extension("sources.json");
        freshness::rebuilding_edits(
            &self.project,
            &self.packages,
            &sources,
            |stale| self.clean(stale),
            cargo,
        )
    }

    pub fn run_cargo(&self) -> Result<Built> {
        cargo::build(&self.options, &self.project, &self.config, &self.flags)
    }

    /// Removes the outputs of these packages or, with none, of the whole profile.
    fn clean(&self, packages: &[&str]) -> Result<()> {
        let mut cargo = self.project.toolchain.cargo(&self.project.cwd);
        cargo.arg("clean").args(self.options.output_flags());
        cargo.arg("--manifest-path").arg(&self.project.manifest);
        process::output(cargo.args(packages.iter().map(|name| format!("--package={name}"))))
            .map(drop)
    }
}
