//! Short names for functions.

use std::collections::HashMap;

use crate::model::names;
use crate::model::results::Results;

/// Shortens a path to its last two segments, unless another function in the results ends the same way.
#[derive(Default)]
pub struct ShortNames(HashMap<String, String>);

impl ShortNames {
    pub fn of(results: &Results) -> Self {
        let stacks = results.benchmarks.iter().flat_map(|benchmark| &benchmark.stacks);
        let mut all: Vec<_> = stacks.flat_map(|stack| &stack.functions).collect();
        for cause in results.comparisons.iter().flat_map(|row| &row.causes) {
            all.push(&cause.function);
            all.extend(
                [&cause.changed_caller, &cause.was_inlined_into, &cause.mostly_in]
                    .into_iter()
                    .flatten(),
            );
            all.extend(
                [&cause.now_inlines, &cause.calls_added, &cause.calls_removed]
                    .into_iter()
                    .flatten(),
            );
        }
        Self::among(all)
    }

    fn among(mut all: Vec<&String>) -> Self {
        all.sort_unstable();
        all.dedup();
        let mut by_short = HashMap::<_, Vec<_>>::new();
        all.into_iter()
            .for_each(|path| by_short.entry(names::short_path(path)).or_default().push(path));
        let unique = by_short.into_iter().filter(|(_, paths)| paths.len() == 1);
        Self(unique.map(|(short, paths)| (paths[0].clone(), short)).collect())
    }

    pub fn get<'a>(&'a self, path: &'a str) -> &'a str {
        self.0.get(path).map_or(path, String::as_str)
    }

    pub fn each(&self, paths: &[String]) -> Vec<String> {
        paths.iter().map(|path| self.get(path).to_owned()).collect()
    }
}

#[test]
fn a_path_stays_whole_where_its_end_is_ambiguous() {
    let all = ["a::b::C::new", "a::d::C::new", "<a::b::E as core::clone::Clone>::clone"]
        .map(String::from);
    let names = ShortNames::among(all.iter().chain(&all).collect());
    assert_eq!(names.each(&all), ["a::b::C::new", "a::d::C::new", "E::clone"]);
}
