//! One spelling for a function's path, whichever mangling scheme it came through.

/// The path without generic arguments, with methods and closures spelled one way.
///
/// | Legacy | v0 | Plain |
/// |---|---|---|
/// | `a::B<T>::f` | `<a::B<u8>>::f` | `a::B::f` |
/// | `m::<impl c::D for u8>::f` | `<u8 as c::D>::f` | `<u8 as c::D>::f` |
/// | `a::f::{{closure}}` | `a::f::<u8>::{closure#0}` | `a::f::{{closure}}` |
pub fn plain(path: &str) -> String {
    if !path.contains(['<', '#']) {
        return path.to_owned();
    }
    let path = without_generics(path);
    let qualified = path.split_once("::<impl ").map(|(_, rest)| rest).or(path.strip_prefix('<'));
    let path = match qualified.and_then(|rest| rest.rsplit_once(">::")) {
        Some((owner, method)) => match owner.split_once(" for ") {
            Some((of_trait, for_type)) => format!("<{for_type} as {of_trait}>::{method}"),
            None if owner.contains(" as ") => format!("<{owner}>::{method}"),
            None => format!("{owner}::{method}"),
        },
        None => path,
    };
    let segments = path
        .split("::")
        .map(|segment| if segment.starts_with("{closure#") { "{{closure}}" } else { segment });
    segments.collect::<Vec<_>>().join("::")
}

/// The path that a symbol stands for, without its hash.
pub fn demangled(symbol: &str) -> String {
    format!("{:#}", rustc_demangle::demangle(symbol))
}

/// The crates that a plain path starts in: two for `<a::B as c::D>::f`.
pub fn crates_in(plain: &str) -> impl Iterator<Item = &str> {
    let paths = plain.split(" as ").map(|path| path.trim_start_matches(['<', '&']));
    paths.filter_map(|path| Some(path.trim_start_matches("mut ").split_once("::")?.0))
}

/// Whether a plain path is that of a function of the standard library, or of its allocator.
pub fn is_in_std(plain: &str) -> bool {
    const STARTS: [&str; 6] = ["core::", "alloc::", "std::", "hashbrown::", "__rust", "__rdl_"];
    let has_std_root = |path: &str| STARTS.iter().any(|start| path.starts_with(start));
    match plain.strip_prefix('<').and_then(|rest| rest.split_once(" as ")) {
        // A primitive or a type parameter has no `::`.
        Some((owner, of_trait)) => {
            has_std_root(of_trait) && (has_std_root(owner) || !owner.contains("::"))
        }
        None => has_std_root(plain),
    }
}

fn without_generics(path: &str) -> String {
    let mut kept = String::new();
    let mut depth = 0;
    for (at, c) in path.char_indices() {
        let follows_a_name = kept.ends_with(|c: char| c.is_alphanumeric() || c == '_' || c == ':');
        match c {
            '<' if depth > 0 || (follows_a_name && !path[at..].starts_with("<impl ")) => {
                kept.truncate(kept.trim_end_matches("::").len());
                depth += 1;
            }
            '>' if depth > 0 && !path[..at].ends_with('-') => depth -= 1,
            _ if depth == 0 => kept.push(c),
            _ => {}
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::plain;

    #[test]
    fn both_manglings_give_one_spelling() {
        for (legacy, v0, expected) in [
            ("a::f", "a::f::<b::C<u8>, fn() -> u8>", "a::f"),
            ("a::B::f", "<a::B>::f", "a::B::f"),
            ("a::B<T>::f", "<a::B<u8>>::f::<u16>", "a::B::f"),
            ("m::<impl a::B<T>>::f", "<a::B<u8>>::f", "a::B::f"),
            ("<a::B<T> as c::D<U>>::f", "<a::B<u8> as c::D<u8>>::f", "<a::B as c::D>::f"),
            ("m::<impl c::D for u8>::f", "<u8 as c::D>::f", "<u8 as c::D>::f"),
            ("a::f::{{closure}}", "a::f::<u8>::{closure#0}", "a::f::{{closure}}"),
            ("p::drop_in_place<a::B>", "p::drop_in_place::<a::B>", "p::drop_in_place"),
        ] {
            assert_eq!([plain(legacy), plain(v0), plain(expected)], [expected; 3]);
        }
    }
}
