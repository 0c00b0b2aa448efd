//! Makes the builds of one command, in an order in which nothing is compiled twice.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};

use super::cargo::Built;
use super::compiler::Compiler;
use super::dependencies::Dependencies;
use super::edits::{self, Overlay};
use super::folder::Home;
use super::options::CargoOptions;
use super::outputs::{self, Recogniser};
use super::project::Project;
use super::side::Side;
use super::spec::Spec;
use super::target::Target;
use super::{Build, compiler_files, environment, last, record};
use crate::model::Pair;
use crate::sys::{console, threads};

pub struct Builder<'a> {
    pub options: &'a CargoOptions,
    pub working: &'a Project,
    pub recognise: Recogniser,
}

impl Builder<'_> {
    /// What `cargo bench` builds, with the same settings and in the same target directory.
    pub fn current(&self) -> Result<Build> {
        let (home, spec) = (Home::enter(&self.working.target_dir)?, Spec::current());
        let side = Side::new(self.options, self.working, &spec, None, &home)?;
        self.finish(&side, &side.build(None)?, &spec)
    }

    /// A build for each of `specs`. Of those with one compiler and one set of flags, the first
    /// compiles the dependencies, and the others are then built side by side.
    pub fn sides(&self, specs: &[Spec]) -> Result<Vec<Arc<Build>>> {
        let home = Home::enter(&self.working.target_dir)?;
        let about = |spec: &Spec| format!("build `{}`", spec.label);
        let mut distinct = Vec::<&Spec>::new();
        for spec in specs {
            // A mistake shows before anything is built.
            spec.ensure_exists(&self.working.root).with_context(|| about(spec))?;
            if !distinct.iter().any(|other| other.builds_the_same_as(spec)) {
                distinct.push(spec);
            }
        }
        let mut builds = Vec::new();
        for spec in distinct.extract_if(.., |spec| spec.is_last) {
            builds.push(Arc::new(self.kept(spec, &home).with_context(|| about(spec))?));
        }
        // The user has probably built the working tree already.
        distinct.sort_by_key(|spec| !spec.is_current());

        let mut started = Vec::<(&Spec, Side, Option<Built>)>::new();
        for spec in distinct {
            console::note(&format!("building {}", spec.label));
            let is_first = !started.iter().any(|(other, ..)| other.compiles_like(spec));
            let start = || {
                let side = Side::new(self.options, self.working, spec, None, &home)?;
                let built = is_first.then(|| side.build(None)).transpose()?;
                anyhow::Ok((spec, side, built))
            };
            started.push(start().with_context(|| about(spec))?);
        }
        let finish = |(spec, side, built): &(&Spec, Side, Option<Built>)| {
            if let Some(built) = built {
                return self.finish(side, built, spec);
            }
            let first = started.iter().find(|(other, ..)| other.compiles_like(spec));
            let dependencies = first.and_then(|(_, side, built)| {
                Some(Dependencies::of(built.as_ref()?, &side.project.build_dir))
            });
            self.finish(side, &side.build(dependencies.as_ref())?, spec)
        };
        for (build, (spec, ..)) in threads::in_parallel(&started, finish).into_iter().zip(&started)
        {
            builds.push(Arc::new(build.with_context(|| about(spec))?));
        }
        let of = |spec| builds.iter().find(|build| build.spec.builds_the_same_as(spec)).cloned();
        Ok(specs.iter().filter_map(of).collect())
    }

    /// Each of the new side's bench `targets`, built against the base's library.
    pub fn against_old_library(
        &self,
        builds: Pair<&Build>,
        targets: &[&Target],
    ) -> Result<Vec<Result<Build>>> {
        let Pair { base, new } = builds;
        let commit = base.spec.rev.as_ref().and(base.environment.commit.clone());
        if commit.is_none() || new.spec.is_last {
            let refusal =
                |_| Err(anyhow!("that needs a revision as the base, and sources on the new side"));
            return Ok(targets.iter().map(refusal).collect());
        }
        let spec = Spec { rev: commit, ..base.spec.clone() };
        let mut overlay = Overlay::new();
        let added: Vec<_> = targets
            .iter()
            .map(|target| edits::add_to_overlay(&mut overlay, target, base.tree(), new.tree()))
            .collect();

        console::note(&format!(
            "building {} with the benchmarks of {}",
            base.spec.label, new.spec.label
        ));
        let home = Home::enter(&self.working.target_dir)?;
        // The benchmarks may have dependencies that the base's lock file lacks.
        let options = CargoOptions { locked: false, ..self.options.clone() };
        let mut side = Side::new(&options, self.working, &spec, Some(&overlay), &home)?;
        let mut build = |target: &Target| {
            // One at a time, so that one which does not compile leaves the others checked.
            side.options.benches = vec![target.name.clone()];
            let built = side.build(base.dependencies.as_ref());
            self.finish(
                &side,
                &built.context("it does not compile against the old library")?,
                &spec,
            )
        };
        Ok(targets
            .iter()
            .zip(added)
            .map(|(target, added)| added.and_then(|()| build(target)))
            .collect())
    }

    fn finish(&self, side: &Side, built: &Built, spec: &Spec) -> Result<Build> {
        let targets = outputs::targets(side, built, self.recognise)?;
        let record = first_record(&targets)?;
        let compiler = Compiler::read(record, side.config.triple.clone())?;
        side.config.ensure_runner_is_known(&compiler)?;
        compiler_files::remember(&side.compiler_file(), record, &compiler.target)?;
        Ok(Build {
            spec: spec.clone(),
            project: side.project.clone(),
            environment: environment::of(side, &compiler),
            compiler,
            packages: built.packages(),
            needs: outputs::needed_at_run_time(built, &targets),
            targets,
            dependencies: Some(Dependencies::of(built, &side.project.build_dir)),
            mirror: side.mirror.clone(),
            _folder: side.folder.clone(),
        })
    }

    fn kept(&self, spec: &Spec, home: &Home) -> Result<Build> {
        let (kept, targets, folder) = last::open(self.options, self.working, home)?;
        Ok(Build {
            spec: spec.clone(),
            project: self.working.clone(),
            compiler: Compiler::read(first_record(&targets)?, kept.environment.target.clone())?,
            environment: kept.environment,
            targets,
            packages: kept.packages,
            needs: None,
            dependencies: None,
            mirror: None,
            _folder: Some(Arc::new(folder)),
        })
    }

    /// Keeps `build` as the `last` of this project.
    pub fn keep(&self, build: &Build) -> Result<()> {
        let kept = last::Kept {
            environment: build.environment.clone(),
            packages: build.packages.clone(),
            needs: build.needs.clone(),
            targets: build.targets.iter().map(|target| target.description()).collect(),
        };
        last::keep(&kept, &build.targets, self.working, &Home::enter(&self.working.target_dir)?)
    }
}

fn first_record(targets: &[Arc<Target>]) -> Result<&record::Record> {
    ensure!(!targets.is_empty(), "the selected packages have no Divan benchmarks");
    Ok(&targets[0].recording.as_ref().context("cargo did not run rustc through benchgate")?.record)
}
