//! The data that the layers above share: results, names, patterns and units.

pub mod assembly;
pub mod lines;
pub mod names;
pub mod parting;
pub mod passes;
pub mod pattern;
pub mod results;
pub mod units;

/// The same thing for both sides of a comparison.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pair<T> {
    pub base: T,
    pub new: T,
}

impl<T> Pair<T> {
    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Pair<U> {
        Pair { base: convert(self.base), new: convert(self.new) }
    }

    pub fn as_ref(&self) -> Pair<&T> {
        Pair { base: &self.base, new: &self.new }
    }
}

impl<T> Pair<Option<T>> {
    /// Both sides, if both are there.
    pub fn both(self) -> Option<Pair<T>> {
        Some(Pair { base: self.base?, new: self.new? })
    }
}

/// Property tests try the same cases on every run.
#[cfg(test)]
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
