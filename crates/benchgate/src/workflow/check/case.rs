//! A time rule or a count rule, applied to one benchmark.

use crate::divan::Bench;
use crate::rules::Rule;

/// A listed benchmark, and the `::t=N` that a rule put after its name.
#[derive(Clone, Copy)]
pub struct Reference<'a> {
    pub bench: &'a Bench,
    pub threads: Option<u32>,
}

impl Reference<'_> {
    pub fn name(self) -> String {
        match self.threads {
            Some(threads) => self.bench.with_threads(threads).name,
            None => self.bench.name.clone(),
        }
    }
}

pub struct Case<'a> {
    pub rule: &'a Rule,
    pub subject: Reference<'a>,
    pub versus: Option<Reference<'a>>,
}

impl<'a> Case<'a> {
    pub fn references(&self) -> impl Iterator<Item = Reference<'a>> + use<'a> {
        self.versus.into_iter().chain([self.subject])
    }
}
