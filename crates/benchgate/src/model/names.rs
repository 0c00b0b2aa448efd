//! The parts of a benchmark's name.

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
