//! Which benchmarks are ranked against each other.

#[derive(Clone, Debug, PartialEq)]
pub enum Group {
    /// By the package's `[package.metadata.benchgate.groups]`.
    Declared(String),
    /// The types of one generic function, or the functions of one module that take the same argument.
    Alike { parent: String, argument: Option<String> },
    /// Nothing shows that another benchmark does the same work.
    Alone(String),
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
        let argument = path[function.len()..].strip_prefix("::").map(str::to_owned);
        match without_type(function) {
            Some(generic) => Self::Alike { parent: generic.to_owned(), argument },
            None => match function.rsplit_once("::") {
                // The top of a bench target holds unrelated functions, which often share their sizes.
                Some((module, _)) if module.contains("::") && argument.is_some() => {
                    Self::Alike { parent: module.to_owned(), argument }
                }
                _ => Self::Alone(path.to_owned()),
            },
        }
    }

    /// Its name, for benchmarks that run on this many threads.
    pub fn name(&self, threads: Option<u32>) -> String {
        let threads = threads.map(|count| format!("::t={count}")).unwrap_or_default();
        match self {
            Self::Declared(name) => name.clone(),
            Self::Alone(path) => format!("{path}{threads}"),
            Self::Alike { parent, argument: None } => format!("{parent}::*{threads}"),
            Self::Alike { parent, argument: Some(argument) } => {
                format!("{parent}::*::{argument}{threads}")
            }
        }
    }
}

/// The generic function, if `function` ends in one of its `types`. Divan's list does not mark
/// types, so this goes by Rust's naming conventions.
fn without_type(function: &str) -> Option<&str> {
    const PRIMITIVES: &str =
        "bool char str f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize";
    let is_name = |segment: &str| {
        segment.chars().all(|c| c.is_lowercase() || c.is_ascii_digit() || c == '_')
            && !PRIMITIVES.split(' ').any(|primitive| primitive == segment)
    };
    // A type's own arguments can hold `::`, so the first segment that is no plain name starts it.
    let mut separators = function.match_indices("::").map(|(at, _)| at).skip(1);
    let start =
        separators.find(|&at| !function[at + 2..].split("::").next().is_some_and(is_name))?;
    Some(&function[..start])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_benchmarks_that_look_like_the_same_work_share_a_group() {
        for (path, function, group) in [
            ("b::sort::Quick", "b::sort::Quick", "b::sort::*"),
            ("b::m::sum::u64", "b::m::sum::u64", "b::m::sum::*"),
            ("b::new::Vec<a::B>", "b::new::Vec<a::B>", "b::new::*"),
            ("b::sort::Quick::a::b", "b::sort::Quick", "b::sort::*::a::b"),
            ("b::sort::Quick::64::x", "b::sort::Quick::64", "b::sort::*::64::x"),
            ("b::decode::fast::large", "b::decode::fast", "b::decode::*::large"),
            ("b::decode::fast::64", "b::decode::fast::64", "b::decode::*::64"),
            ("b::encode::64", "b::encode", "b::encode::64"),
            ("b::build", "b::build", "b::build"),
            ("b::m::render_help", "b::m::render_help", "b::m::render_help"),
        ] {
            assert_eq!(Group::of(path, function).name(None), group);
        }
    }
}
