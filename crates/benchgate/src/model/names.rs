//! The parts of a benchmark's name, or of a function's path.

use std::cmp::Ordering;
use std::collections::HashSet;

/// Splits `stores::set_int::raw::Plain` after `stores::set_int`, and `acmp::both_new` after `acmp`.
pub fn split_section(name: &str) -> (&str, &str) {
    match name.match_indices("::").take(2).last() {
        Some((at, _)) => (&name[..at], &name[at + 2..]),
        None => ("", name),
    }
}

/// Whether `part` is a run of whole segments of `path`.
pub fn has_part(path: &str, part: &str) -> bool {
    format!("::{path}::").contains(&format!("::{part}::"))
}

/// Whether `path` is `suffix`, or ends with it at a `::`.
pub fn ends_with_path(path: &str, suffix: &str) -> bool {
    path.strip_suffix(suffix).is_some_and(|head| head.is_empty() || head.ends_with("::"))
}

/// The function's name, after that of the type or module that holds it: `Parser::next` for
/// `<a::Parser as core::iter::Iterator>::next`.
pub fn short_path(plain: &str) -> String {
    let owner_and_method = plain.strip_prefix('<').and_then(|rest| {
        Some(format!("{}::{}", rest.split_once(" as ")?.0, rest.rsplit_once(">::")?.1))
    });
    let path = owner_and_method.as_deref().unwrap_or(plain);
    let closures = path.matches("::{{closure}}").count();
    let start = path.rmatch_indices("::").nth(1 + closures).map_or(0, |(at, _)| at + 2);
    // A tuple, slice or pointer type cannot be cut at a `::`.
    if path[..start].contains(['(', '[', '<', ' ']) { path } else { &path[start..] }.to_owned()
}

/// Keeps each section together, and orders numbers by value: `::64` comes before `::1000`.
pub fn order(a: &str, b: &str) -> Ordering {
    fn key(name: &str) -> (&str, Vec<Result<u64, &str>>, &str) {
        let (section, rest) = split_section(name);
        (section, rest.split("::").map(|part| part.parse().or(Err(part))).collect(), name)
    }
    key(a).cmp(&key(b))
}

/// The labels, with a number after any that would repeat an earlier one.
pub fn distinct(labels: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut taken = HashSet::new();
    let free = |label: String| {
        let numbered = (2..).map(|number| format!("{label} #{number}"));
        std::iter::once(label.clone()).chain(numbered).find(|label| taken.insert(label.clone()))
    };
    labels.into_iter().filter_map(free).collect()
}
