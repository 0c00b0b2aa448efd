//! `benchgate check`: judges each rule of each rules file.

mod case;
mod expand;
mod functions;
mod measured;
mod names;

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, ensure};
use semver::Version;

use super::{Counting, Options, Suite};
use crate::build::Project;
use crate::measure::{Engine, Machine, Runner, counts};
use crate::model::results::{Note, Results, RuleKind, Verdict};
use crate::rules::{self, RulesFile};
use crate::sys::{console, files};
use measured::Counts;

pub fn check(options: &Options, rules_path: Option<&Path>) -> Result<Results> {
    let (filter, project) = options.start()?;
    let files = load(rules_path, options, &project)?;
    let suite = Suite::in_place(&options.cargo, &project, options.limits.timeout)?;
    let mut expansion = expand::expand(&files, &suite, &filter, &options.cargo)?;
    let settled = expansion.settled.iter();
    let has_work =
        !expansion.cases.is_empty() || settled.clone().any(|rule| rule.verdict.is_judged());
    let subjects = expansion.cases.iter().map(|case| case.subject.bench.name.as_str());
    let part = options.part("check", subjects.chain(settled.map(|rule| rule.name.as_str())));
    ensure!(part.is_none() || has_work, "nothing was checked: every selected rule is out of scope");
    // A case goes with its subject, and takes its `versus` along.
    expansion.cases.retain(|case| options.covers(&case.subject.bench.name));
    expansion.settled.retain(|rule| options.covers(&rule.name));

    let has_count_rules = expansion.cases.iter().any(|case| case.rule.kind == RuleKind::Count);
    let counts = match options.counting {
        Counting::Always => Counts::Required,
        Counting::WhereLimited if has_count_rules && counts::can_count(&suite.build) => {
            Counts::WherePossible
        }
        Counting::WhereLimited => Counts::LeftOut(Note::NeedsValgrind),
        Counting::Never => Counts::LeftOut(Note::CountsLeftOut),
    };
    let will_count = has_count_rules && !matches!(counts, Counts::LeftOut(_));
    let machine = Machine::new();
    let engine = Engine { runner: &machine, limits: options.limits, will_count };
    let mut results = Results::new(suite.environment(machine.pinned_cpu()));
    (results.rules, results.part) = (expansion.settled, part);
    measured::judge(engine, &expansion.cases, &counts, options.parts(), &mut results)?;

    apply_known_breakage(&mut results, &files, &suite.build.compiler.version);
    results.rules.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
    if !results.verdict().is_judged() {
        console::note(
            "error: nothing was checked: every selected rule is out of scope, or was not run",
        );
    }
    Ok(results)
}

/// A rule that is known to be broken with this compiler fails nothing, and says when it holds.
fn apply_known_breakage(results: &mut Results, files: &[RulesFile], version: &Version) {
    let rules = files.iter().flat_map(|file| &file.rules);
    let known = rules.filter(|rule| rule.known_broken.iter().any(|wanted| wanted.matches(version)));
    let places: HashSet<_> = known.map(|rule| (&rule.file, rule.line)).collect();
    for result in
        results.rules.iter_mut().filter(|result| places.contains(&(&result.file, result.line)))
    {
        let note = match result.verdict {
            Verdict::Fail => Note::KnownBroken,
            Verdict::Pass => Note::NowFixed,
            _ => continue,
        };
        (result.verdict, result.note) = (note.verdict(), Some(note));
    }
}

fn load(named: Option<&Path>, options: &Options, project: &Project) -> Result<Vec<RulesFile>> {
    let files = rules::load(named, project, options.selects_whole_workspace(project))?;
    let with_rules: Vec<_> = files.iter().filter(|file| !file.rules.is_empty()).collect();
    let source = match named {
        Some(path) => path.display().to_string(),
        None => {
            let selected = project.packages.iter().filter(|package| package.selected);
            Vec::from_iter(selected.map(|p| files::shown(&p.dir.join(rules::FILE_NAME)))).join(", ")
        }
    };
    ensure!(!with_rules.is_empty(), "no rules to check: none was found in {source}");

    for package in
        project.packages.iter().filter(|package| package.selected && !package.benches.is_empty())
    {
        if !with_rules
            .iter()
            .any(|file| file.package.as_ref().is_none_or(|name| *name == package.name))
        {
            console::note(&format!("left out: `{}` has no rules", package.name));
        }
    }
    Ok(files)
}
