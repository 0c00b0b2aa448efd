//! Which benchmarks are ranked against each other.

use crate::model::names;

#[derive(Clone, Debug, PartialEq)]
pub enum Group {
    /// By the package's `[package.metadata.benchgate.groups]`.
    Declared(String),
    /// Those of one section that have the same argument: like with like.
    Alike { section: String, argument: Option<String> },
}

impl Group {
    /// `function` is `path` without its argument. A number at its end is a const, and so counts as
    /// an argument too.
    pub(super) fn of(path: &str, function: &str) -> Self {
        let is_const = |last: &str| last.starts_with(|c: char| c.is_ascii_digit() || c == '-');
        let function = match function.rsplit_once("::") {
            Some((head, last)) if is_const(last) => head,
            _ => function,
        };
        Self::Alike {
            section: names::split_section(function).0.to_owned(),
            argument: path[function.len()..].strip_prefix("::").map(str::to_owned),
        }
    }

    /// Its name, for benchmarks that run on this many threads.
    pub fn name(&self, threads: Option<u32>) -> String {
        let threads = threads.map(|count| format!("::t={count}")).unwrap_or_default();
        match self {
            Self::Declared(name) => name.clone(),
            Self::Alike { section, argument: None } => format!("{section}{threads}"),
            Self::Alike { section, argument: Some(argument) } => {
                format!("{section}::*::{argument}{threads}")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_argument_or_a_const_sets_benchmarks_apart_and_a_type_does_not() {
        for (path, function, group) in [
            ("b::sort::Quick", "b::sort::Quick", "b::sort"),
            ("b::quick::large", "b::quick", "b::*::large"),
            ("b::sort::Quick::a::b", "b::sort::Quick", "b::sort::*::a::b"),
            ("b::quick::64", "b::quick::64", "b::*::64"),
            ("b::sort::Quick::64::x", "b::sort::Quick::64", "b::sort::*::64::x"),
        ] {
            assert_eq!(Group::of(path, function).name(None), group);
        }
    }
}
