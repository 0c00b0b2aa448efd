//! `benchgate asm`: the machine code of a function, or of where a benchmark spends its time.

mod changes;
mod find;
mod recompile;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};

use super::Suite;
use super::kernels::Kernels;
use super::lookup::{self, Meaning, Named};
use super::profile::naming::Namers;
use super::profile::{self, Profile, causes};
use super::session::Session;
use crate::build::{CargoOptions, Project, Spec};
use crate::code::{Binary, Listing, diff};
use crate::divan::Bench;
use crate::measure::SubjectId;
use crate::measure::{Engine, Limits, Machine, counts};
use crate::model::Pair;
use crate::model::assembly::{Annotated, Assembly, Difference, Line, OneOrTwo};
use crate::model::passes::Recompiled;
use crate::model::results::{Code, Note};

/// A benchmark's hottest functions are shown until they hold this share of its time.
const SHARE_SHOWN: f64 = 0.8;
const MOST_FUNCTIONS: usize = 5;

pub fn of_file(name: &str, path: &Path) -> Result<Assembly> {
    let binary =
        Rc::new(Binary::open(path).with_context(|| format!("cannot read {}", path.display()))?);
    let found = lookup::function(
        name,
        &[Named { name: path.display().to_string(), binary: binary.clone() }],
    )?;
    Ok(Assembly::Function(annotated(&found.ok_or_else(|| binary.missing(name))?, None, None)))
}

pub struct Annotations {
    pub counts: bool,
    /// The benchmark to run a function in.
    pub during: Option<String>,
}

pub fn of_build(name: &str, cargo: &CargoOptions, annotations: &Annotations) -> Result<Assembly> {
    if annotations.counts {
        counts::require_valgrind()?;
    }
    let project = Project::open(cargo)?;
    let suite = Suite::in_place(cargo, &project, Limits::DEFAULT.timeout)?;
    let mut kernels = Kernels::default();
    let meaning = lookup::in_suite(name, &suite, &mut kernels)?;
    let Some(bench) = bench_to_run(name, &meaning, &suite, annotations, &mut kernels)? else {
        let Meaning::Function(listing) = meaning else { unreachable!("a benchmark is always run") };
        return Ok(Assembly::Function(annotated(&listing, None, None)));
    };

    let machine = Machine::new();
    let mut session = session_on(&machine);
    let listing = match meaning {
        Meaning::Kernel(_, listing) => Some(listing),
        // Addresses differ between executables, so it is read from the one that runs.
        Meaning::Function(listing) => Some(
            lookup::function_in(name, bench, &mut kernels)?
                .with_context(|| does_not_run(bench, &listing))?,
        ),
        Meaning::Benchmark(_) => None,
    };
    if let (Some(listing), false, false) =
        (&listing, annotations.counts, bench.program.can_be_hooked())
    {
        return Ok(Assembly::Function(annotated(listing, None, None)));
    }
    let id = session.survey(&[bench])[0][0];
    let executions = if annotations.counts { Some(executions(&mut session, id)?) } else { None };
    let profile = Profile::take(&mut session, id, &mut Namers::default());
    match listing {
        None => Ok(hottest(bench, &profile?, executions.as_ref())),
        Some(listing) => {
            // The listing stands without the times, and the counts are shown in their place.
            let profile = profile.ok().filter(|_| !annotations.counts);
            let function = annotated(&listing, profile.as_ref(), executions.as_ref());
            let has_run =
                function.lines.iter().any(|line| line.executions.is_none_or(|runs| runs > 0.0));
            ensure!(has_run, does_not_run(bench, &listing));
            Ok(Assembly::Function(function))
        }
    }
}

fn session_on(machine: &Machine) -> Session<'_> {
    Session::new(Engine { runner: machine, limits: Limits::DEFAULT, will_count: true })
}

fn does_not_run(bench: &Bench, listing: &Listing) -> String {
    format!("`{}` does not run `{}` while it is timed", bench.name, listing.function)
}

/// `None` for a function that is only to be listed.
fn bench_to_run<'a>(
    name: &str,
    meaning: &Meaning<'a>,
    suite: &'a Suite,
    annotations: &Annotations,
    kernels: &mut Kernels,
) -> Result<Option<&'a Bench>> {
    if let Some(during) = &annotations.during {
        let found = lookup::only_bench(during, &lookup::benches(during, suite.benches.iter()))?;
        let bench = found.with_context(|| format!("no benchmark is named `{during}`"))?;
        if let Meaning::Kernel(own, listing) = meaning {
            ensure!(
                std::sync::Arc::ptr_eq(&own.program, &bench.program),
                does_not_run(bench, listing)
            );
        }
        return Ok(Some(bench));
    }
    let listing = match meaning {
        Meaning::Kernel(bench, _) | Meaning::Benchmark(bench) => return Ok(Some(bench)),
        Meaning::Function(_) if !annotations.counts => return Ok(None),
        Meaning::Function(listing) => listing,
    };
    let mut candidates: Vec<_> = suite
        .benches
        .iter()
        .filter(|bench| bench.kernel.as_ref() == Some(&listing.function))
        .collect();
    if candidates.is_empty() {
        for bench in &suite.benches {
            let has_it = !kernels.binary(&bench.program.target)?.find(&listing.function).is_empty();
            candidates.extend(has_it.then_some(bench));
        }
    }
    let only = lookup::only_bench(name, &candidates)
        .context("choose the benchmark to count in with --during")?;
    only.with_context(|| format!("no benchmark can run `{}`", listing.function)).map(Some)
}

fn executions(session: &mut Session, id: SubjectId) -> Result<BTreeMap<u64, f64>> {
    session.count([id]);
    match (&session[id].counted, &session[id].replay) {
        (Some(Ok(counted)), _) => Ok(counted.executions.clone()),
        (Some(Err(Note::Crashed { message })), _) | (_, Err(Note::Crashed { message })) => {
            bail!("{message}")
        }
        _ => bail!("`{}` did not run anything", session[id].bench.name),
    }
}

fn annotated(
    listing: &Listing,
    profile: Option<&Profile>,
    executions: Option<&BTreeMap<u64, f64>>,
) -> Annotated {
    let mut lines = Vec::new();
    for instruction in &listing.instructions {
        let address = instruction.address;
        let origin = profile.and_then(|profile| profile.namer.own_calls(address).pop());
        lines.push(Line {
            label: instruction.label.clone(),
            text: instruction.text.clone(),
            executions: executions.map(|all| all.get(&address).copied().unwrap_or(0.0)),
            time_share: profile
                .map(|profile| profile.share(profile.hits.get(&address).copied().unwrap_or(0))),
            source: origin.and_then(|call| Some(format!("{} at {}", call.function, call.source?))),
        });
    }
    Annotated { code: listing.code(), lines }
}

/// The first addresses of the functions to show.
fn hottest_functions(profile: &Profile) -> Vec<u64> {
    let in_executable: u32 = profile.hits.values().sum();
    let (mut starts, mut shown) = (Vec::new(), 0);
    for (start, hits) in profile.hottest().into_iter().take(MOST_FUNCTIONS) {
        if f64::from(shown) < SHARE_SHOWN * f64::from(in_executable) {
            starts.push(start);
            shown += hits;
        }
    }
    starts
}

fn hottest(bench: &Bench, profile: &Profile, executions: Option<&BTreeMap<u64, f64>>) -> Assembly {
    let listings =
        hottest_functions(profile).into_iter().filter_map(|start| profile.namer.listing(start));
    let functions =
        listings.map(|listing| annotated(&listing, Some(profile), executions)).collect();
    Assembly::Hottest { bench: bench.name.clone(), profile: profile.shares(), functions }
}

pub struct Builds {
    pub builds: Pair<String>,
    pub rules: Option<PathBuf>,
}

impl Builds {
    fn specs(&self, project: &Project) -> Result<[Spec; 2]> {
        let spec = |text: &String| super::parse_build(text, self.rules.as_deref(), project);
        Ok([spec(&self.builds.base)?, spec(&self.builds.new)?])
    }
}

pub fn passes(name: &str, cargo: &CargoOptions, builds: Option<&Builds>) -> Result<Assembly> {
    recompiled(name, cargo, builds).map(Assembly::Passes)
}

pub fn ir(name: &str, cargo: &CargoOptions, builds: Option<&Builds>) -> Result<Assembly> {
    recompiled(name, cargo, builds).map(Assembly::Ir)
}

fn recompiled<T: recompile::Subject>(
    name: &str,
    cargo: &CargoOptions,
    builds: Option<&Builds>,
) -> Result<OneOrTwo<Recompiled<T>>> {
    let project = Project::open(cargo)?;
    let in_each = |specs: &[Spec]| recompile::in_each(name, cargo, &project, specs);
    let Some(builds) = builds else {
        return Ok(OneOrTwo::One(in_each(&[Spec::current()])?.remove(0)));
    };
    let mut both = in_each(&builds.specs(&project)?)?;
    let sides = Box::new(Pair { base: both.remove(0), new: both.remove(0) });
    Ok(OneOrTwo::Two { labels: builds.builds.clone(), sides })
}

pub fn changes(cargo: &CargoOptions, both: &Builds) -> Result<Assembly> {
    let project = Project::open(cargo)?;
    let builds = super::builder(cargo, &project)?.sides(&both.specs(&project)?)?;
    changes::between(&both.builds, Pair { base: &builds[0], new: &builds[1] })
}

pub fn of_two_builds(name: &str, cargo: &CargoOptions, both: &Builds) -> Result<Assembly> {
    let project = Project::open(cargo)?;
    let (builds, specs) = (&both.builds, both.specs(&project)?);
    let suites = Suite::sides(&super::builder(cargo, &project)?, &specs, Limits::DEFAULT.timeout)?;
    let suites = Pair { base: &suites[0], new: &suites[1] };
    let find = |suite, label: &String| {
        lookup::in_suite(name, suite, &mut Kernels::default())
            .with_context(|| format!("build `{label}`"))
    };
    let functions = match (find(suites.base, &builds.base)?, find(suites.new, &builds.new)?) {
        (
            Meaning::Kernel(_, base) | Meaning::Function(base),
            Meaning::Kernel(_, new) | Meaning::Function(new),
        ) => {
            vec![difference(Pair {
                base: Some(base.code_with_helpers()),
                new: Some(new.code_with_helpers()),
            })]
        }
        (
            Meaning::Kernel(base, _) | Meaning::Benchmark(base),
            Meaning::Kernel(new, _) | Meaning::Benchmark(new),
        ) => hottest_differences(&mut session_on(&Machine::new()), Pair { base, new })?,
        _ => bail!(
            "`{name}` is a function in one build and a benchmark in the other; give its whole name"
        ),
    };
    Ok(Assembly::Differences { labels: builds.clone(), functions })
}

fn hottest_differences(session: &mut Session, benches: Pair<&Bench>) -> Result<Vec<Difference>> {
    let ids = benches.map(|bench| session.survey(&[bench])[0][0]);
    let Pair { base, new } =
        Profile::take_both(session, ids, profile::FINE, &mut Namers::default())?;
    let versions = causes::Code::new(Pair { base: &base, new: &new });
    let mut differences = Vec::new();
    for start in hottest_functions(&new) {
        let base = versions.versions(start).map(|both| both.base.code());
        differences.push(difference(Pair {
            base,
            new: new.namer.listing(start).map(|listing| listing.code()),
        }));
    }
    // What was hot only in the base.
    let reversed = causes::Code::new(Pair { base: &new, new: &base });
    for start in hottest_functions(&base) {
        let code = base.namer.listing(start).map(|listing| listing.code());
        if !differences.iter().any(|shown| shown.code.base == code) {
            differences.push(difference(Pair {
                base: code,
                new: reversed.versions(start).map(|both| both.base.code()),
            }));
        }
    }
    Ok(differences)
}

fn difference(code: Pair<Option<Code>>) -> Difference {
    let function = code
        .new
        .as_ref()
        .or(code.base.as_ref())
        .map(|code| code.function.clone())
        .unwrap_or_default();
    let change = diff::change(code.as_ref().map(Option::as_ref));
    Difference { function, code, change }
}
