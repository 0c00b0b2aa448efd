//! Applies each rule to the benchmarks or functions that it names, and judges those about code.
//!
//! Names are checked even where a filter drops the rule, so that a stale rule is never hidden.

use anyhow::{Context, Result, ensure};

use super::case::Case;
use super::functions;
use super::names::BenchNames;
use crate::build::CargoOptions;
use crate::code::{Listing, paths};
use crate::divan::{self, Filter};
use crate::judge;
use crate::model::results::{Note, RuleKind, RuleResult};
use crate::rules::{Names, Rule, RulesFile};
use crate::workflow::Suite;
use crate::workflow::kernels::Kernels;

/// The most results of one check.
const CASE_LIMIT: usize = 100_000;

#[derive(Default)]
pub struct Expansion<'a> {
    /// Rules about code, and those out of scope.
    pub settled: Vec<RuleResult>,
    /// What is left to measure.
    pub cases: Vec<Case<'a>>,
}

struct Expander<'a> {
    suite: &'a Suite,
    filter: &'a Filter,
    kernels: Kernels,
    /// Every name of everything that the filter let through.
    selected: Vec<String>,
    expansion: Expansion<'a>,
}

pub fn expand<'a>(
    files: &'a [RulesFile],
    suite: &'a Suite,
    filter: &'a Filter,
    cargo: &CargoOptions,
) -> Result<Expansion<'a>> {
    let unbuilt = suite.unbuilt_prefixes(cargo);
    let mut expander = Expander {
        suite,
        filter,
        kernels: Kernels::default(),
        selected: Vec::new(),
        expansion: Expansion::default(),
    };
    for file in files {
        for rule in &file.rules {
            if unbuilt.iter().any(|prefix| rule.subject.as_str().starts_with(prefix)) {
                expander.leave_out(rule, Note::TargetNotSelected);
            } else if let Some(note) =
                rule.scopes.iter().find_map(|scope| scope.excludes(&suite.build.compiler))
            {
                expander.leave_out(rule, note);
            } else {
                expander.apply(rule, file.package.as_deref()).with_context(|| rule.place())?;
            }
            let Expansion { settled, cases } = &expander.expansion;
            ensure!(
                settled.len() + cases.len() <= CASE_LIMIT,
                "the rules cover more than {CASE_LIMIT} cases"
            );
        }
    }
    let selected: Vec<_> = expander.selected.iter().map(String::as_str).collect();
    filter.ensure_used("rule", &selected, &suite.benches)?;
    Ok(expander.expansion)
}

impl<'a> Expander<'a> {
    /// Whether the filter selects something that goes by all these names.
    fn selects(&mut self, names: Vec<String>) -> bool {
        let is_selected = self.filter.selects(&Vec::from_iter(names.iter().map(String::as_str)));
        if is_selected {
            self.selected.extend(names);
        }
        is_selected
    }

    /// What such a rule names need not exist in this build.
    fn leave_out(&mut self, rule: &Rule, note: Note) {
        let pattern = rule.subject.as_str();
        let covered =
            self.suite.benches.iter().filter(|bench| rule.subject.captures(&bench.path).is_some());
        if self
            .selects(covered.map(|bench| bench.path.clone()).chain([pattern.to_owned()]).collect())
        {
            self.expansion.settled.push(judge::unmeasured(
                rule,
                pattern,
                rule.versus.as_deref(),
                note,
            ));
        }
    }

    fn apply(&mut self, rule: &'a Rule, package: Option<&'a str>) -> Result<()> {
        if rule.names == Names::Functions {
            return self.apply_to_functions(rule, package);
        }
        for case in
            (BenchNames { known: &self.suite.benches, filter: self.filter, package }).cases(rule)?
        {
            let names = case
                .references()
                .flat_map(|reference| [reference.name(), reference.bench.path.clone()]);
            if !self.selects(names.collect()) {
                continue;
            }
            if rule.kind == RuleKind::Code {
                let listing = self.kernels.of(case.subject.bench)?;
                let versus = case.versus.map(|versus| self.kernels.of(versus.bench)).transpose()?;
                let versus_name = case.versus.map(|versus| versus.bench.name.as_str());
                self.judge_code(
                    rule,
                    (&case.subject.bench.name, &listing),
                    versus_name.zip(versus.as_ref()),
                )?;
            } else {
                self.expansion.cases.push(case);
            }
        }
        Ok(())
    }

    fn apply_to_functions(&mut self, rule: &Rule, package: Option<&str>) -> Result<()> {
        let targets = self.suite.build.targets.iter();
        let targets =
            targets.filter(|target| package.is_none_or(|package| package == target.package));
        let binaries =
            targets.map(|target| self.kernels.binary(target)).collect::<Result<Vec<_>>>()?;
        for (function, captures) in functions::matching(&rule.subject, &binaries)? {
            let versus = rule
                .versus
                .as_ref()
                .map(|versus| functions::versus(&captures.fill(versus), function, &binaries));
            let versus = versus.transpose()?;
            // A filter can select the function by the name of a benchmark whose kernel it is.
            let symbol = function.symbol;
            let is_kernel = |bench: &&divan::Bench| {
                bench.kernel.as_ref().is_some_and(|k| paths::plain(k) == symbol.plain_path)
            };
            let benches =
                self.suite.benches.iter().filter(is_kernel).map(|bench| bench.path.clone());
            if self
                .selects(benches.chain([symbol.path.clone(), symbol.plain_path.clone()]).collect())
            {
                let versus = versus.as_ref().map(|listing| (listing.function.as_str(), listing));
                self.judge_code(rule, (&symbol.path, &function.listing()?), versus)?;
            }
        }
        Ok(())
    }

    /// The subject and `versus` are each a name and the code that it stands for.
    fn judge_code(
        &mut self,
        rule: &Rule,
        (name, listing): (&str, &Listing),
        versus: Option<(&str, &Listing)>,
    ) -> Result<()> {
        judge::code::ensure_paths_are_meant(&rule.limits, listing)?;
        let (versus_name, versus_listing) = versus.unzip();
        let judge::code::Judged { verdict, checks, offending, note } =
            judge::code::judge(&rule.limits, listing, versus_listing);
        let result = RuleResult {
            checks,
            offending,
            note,
            ..judge::result(rule, name, versus_name, verdict)
        };
        self.expansion.settled.push(result);
        Ok(())
    }
}
