//! The benchmarks that the names in one rules file stand for.

use anyhow::{Result, ensure};

use super::case::{Case, Reference};
use crate::divan::{self, Bench, Filter};
use crate::model::pattern::{Captures, Pattern};
use crate::rules::Rule;

pub struct BenchNames<'a> {
    pub known: &'a [Bench],
    pub filter: &'a Filter,
    /// The package that the file belongs to; `None` for a file that covers all.
    pub package: Option<&'a str>,
}

impl<'a> BenchNames<'a> {
    /// A case for each benchmark that the rule's `bench` matches.
    pub fn cases(&self, rule: &'a Rule) -> Result<Vec<Case<'a>>> {
        let mut cases = Vec::new();
        for (subject, captures) in self.matching(&rule.subject)? {
            let versus = rule.versus.as_ref().map(|versus| self.only(&captures.fill(versus)));
            cases.push(Case { rule, subject, versus: versus.transpose()? });
        }
        Ok(cases)
    }

    /// A wildcard passes over ignored benchmarks unless they are asked for; a whole name does not.
    fn matching(&self, written: &Pattern) -> Result<Vec<(Reference<'a>, Captures)>> {
        let is_listed = self.known.iter().any(|bench| bench.path == written.as_str());
        let (pattern, threads) = match divan::split_threads(written.as_str()) {
            Some((head, threads)) if !is_listed => (Pattern::new(head)?, Some(threads)),
            _ => (written.clone(), None),
        };
        let candidates = self.known.iter().filter_map(|bench| {
            let name = if self.package.is_some() { &bench.path } else { &bench.name };
            let is_in_package = self.package.is_none_or(|package| package == bench.package());
            let is_wanted = !bench.ignored || self.filter.takes(bench) || name == pattern.as_str();
            (is_in_package && is_wanted).then_some((name.as_str(), Reference { bench, threads }))
        });
        pattern.select("benchmark", candidates)
    }

    fn only(&self, name: &str) -> Result<Reference<'a>> {
        let found = self.matching(&Pattern::new(name)?)?;
        ensure!(
            found.len() == 1,
            "`versus` must name one benchmark, but `{name}` names {}",
            found.len()
        );
        Ok(found[0].0)
    }
}
