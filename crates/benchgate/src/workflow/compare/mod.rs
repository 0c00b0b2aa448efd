//! `benchgate compare`: judges each benchmark of each new build against the base.

mod edited;
mod explain;
mod lineup;
mod policy;
mod rows;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Counting, Options, Suite};
use crate::build::{Project, Spec};
use crate::divan::{self, Bench};
use crate::measure::{Engine, Machine, Runner, counts};
use crate::model::results::{Results, Side, Verdict};
use crate::model::{Pair, names};
use crate::rules::{self, RulesFile};
use crate::sys::{console, files, process};
use edited::Edits;
use lineup::Contender;
use policy::Policies;
use rows::Settings;

pub struct CompareOptions {
    pub base: String,
    pub new: Vec<String>,
    pub threshold: f64,
    pub rules: Option<PathBuf>,
    pub allow_removed: bool,
}

pub fn compare(options: &Options, own: &CompareOptions) -> Result<Results> {
    let (filter, project) = options.start()?;
    let builder = super::builder(&options.cargo, &project)?;
    // A mistake in the working tree's rules shows before anything is built.
    rules::load(own.rules.as_deref(), &project, true)?;
    let written = std::iter::once(&own.base).chain(&own.new);
    let specs = written.map(|text| super::parse_build(text, own.rules.as_deref(), &project));
    let specs = specs.collect::<Result<Vec<_>>>()?;

    let suites = Suite::sides(&builder, &specs, options.limits.timeout)?;
    let known: Vec<Bench> = suites.iter().flat_map(|suite| suite.benches.iter().cloned()).collect();
    let selected = filter.select(&known);
    filter.ensure_selected(&selected, &known)?;

    let labels = names::distinct(specs.iter().map(|spec| spec.label.clone()));
    let mut contenders = Vec::new();
    for (suite, label) in suites.iter().zip(&labels) {
        let benches = filter.select(&suite.benches);
        divan::ensure_distinct(&benches)?;
        let (benches, elsewhere): (_, Vec<_>) =
            benches.into_iter().partition(|bench| options.covers(&bench.name));
        let (label, is_in_other_parts) = (label.clone(), !elsewhere.is_empty());
        contenders.push(Contender { label, benches, is_in_other_parts, edits: Edits::default() });
    }
    let base = contenders.remove(0);
    let mut new = Vec::new();
    for (mut contender, suite) in contenders.into_iter().zip(&suites[1..]) {
        let sides = Pair { base: &suites[0], new: suite };
        let policies = policies(options, own, &project, &specs[0], sides)?;
        contender.edits = Edits::find(&builder, sides, &contender.benches, options.limits.timeout)?;
        new.push((contender, policies));
    }

    let can_count = || suites.iter().all(|suite| counts::can_count(&suite.build));
    let has_limits = new.iter().any(|(_, policies)| policies.limit_costs());
    let settings = Settings {
        threshold: own.threshold,
        allow_removed: own.allow_removed,
        counting: options.counting,
        parts: options.parts(),
        can_count: options.counting == Counting::Always || (has_limits && can_count()),
    };
    let machine = Machine::new();
    let engine =
        Engine { runner: &machine, limits: options.limits, will_count: settings.can_count };
    let environment = |suite: &Suite| suite.environment(machine.pinned_cpu());
    let mut results = Results::new(environment(&suites[1]));
    results.part = options.part("compare", selected.iter().map(|bench| bench.name.as_str()));
    for ((label, suite), spec) in labels.into_iter().zip(&suites).zip(&specs) {
        results.builds.push(Side {
            label,
            environment: environment(suite),
            is_revision: spec.rev.is_some(),
        });
    }
    rows::judge(engine, &base, &new, &settings, &mut results)?;

    let file_of = |name: &str| {
        let package = bench_named(name, &known).and_then(|bench| project.package(bench.package()));
        Some(files::shown(&own.rules.clone().unwrap_or_else(|| rules::file_for(package, &project))))
    };
    for row in results.comparisons.iter_mut().filter(|row| row.verdict == Verdict::Fail) {
        row.rules_file = file_of(&row.name);
        let new = results.builds.iter().position(|side| side.label == row.build).unwrap_or(1);
        let builds = Pair { base: &*suites[0].build, new: &*suites[new].build };
        let kernel = bench_named(&row.name, &known).and_then(|bench| bench.kernel.as_deref());
        row.explain_with = kernel.and_then(|kernel| {
            let labels = Pair { base: &*specs[0].label, new: &*specs[new].label };
            explain::passes_command(kernel, builds, labels, &options.cargo, own.rules.as_deref())
        });
    }
    for row in results.unmatched.iter_mut().filter(|row| row.verdict == Some(Verdict::Fail)) {
        row.rules_file = file_of(&row.name);
    }
    if !process::interrupted()
        && let Err(error) = builder.keep(&suites[1].build)
    {
        console::note(&format!("warning: this build is not kept for `--base last`: {error:#}"));
    }
    Ok(results)
}

fn bench_named<'a>(name: &str, known: &'a [Bench]) -> Option<&'a Bench> {
    let name = divan::split_threads(name).map_or(name, |(head, _)| head);
    known.iter().find(|bench| bench.name == name)
}

/// Each side's policy comes from its own files.
fn policies(
    options: &Options,
    own: &CompareOptions,
    working: &Project,
    base_spec: &Spec,
    sides: Pair<&Suite>,
) -> Result<Policies> {
    let new = rules_of(sides.new, own.rules.as_deref(), working)?;
    // The change under test may be the one that repairs the file.
    let base = rules_of(sides.base, own.rules.as_deref(), working).unwrap_or_else(|error| {
        console::note(&format!("the base has no policy, as its rules cannot be read: {error:#}"));
        Vec::new()
    });
    let policies = Policies::new(Pair { base, new });
    if options.cargo.benches.is_empty() {
        let both = [&sides.base.benches[..], &sides.new.benches[..]].concat();
        // A pattern that only an older revision matches would fail the next change instead.
        let current = if base_spec.rev.is_some() { &sides.new.benches } else { &both };
        let left_out =
            working.packages.iter().filter(|package| !package.selected && own.rules.is_none());
        let elsewhere: Vec<_> =
            left_out.flat_map(|package| divan::name_starts(package, working)).collect();
        policies.ensure_patterns_match(current, &both, &elsewhere)?;
    }
    Ok(policies)
}

/// A file that the user named is looked for in the side's own tree, if it lies in the working tree.
fn rules_of(side: &Suite, named: Option<&Path>, working: &Project) -> Result<Vec<RulesFile>> {
    let project = &side.build.project;
    let Some(named) = named else { return rules::load(None, project, true) };
    match side.build.counterpart(named) {
        Some(own) if !own.exists() => Ok(Vec::new()),
        Some(own) => rules::load(Some(&own), project, true),
        None => rules::load(Some(named), working, true),
    }
}
