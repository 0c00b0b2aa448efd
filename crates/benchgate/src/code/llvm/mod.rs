//! What LLVM prints of a function while it compiles it.

pub mod dumps;
pub mod ir;
mod machine;
pub mod remarks;
mod stack;

use super::paths;

/// The name of a symbol that `text` starts with, which LLVM may have put in quotes.
fn leading_name(text: &str) -> &str {
    match text.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next().unwrap_or(quoted),
        None => {
            let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_.$-".contains(c);
            text.split(|c| !is_in_name(c)).next().unwrap_or(text)
        }
    }
}

/// Every name in `text` that follows `sigil`.
fn names_after(sigil: char, text: &str) -> impl Iterator<Item = &str> {
    text.split(sigil).skip(1).map(leading_name).filter(|name| !name.is_empty())
}

fn path_of(symbol: &str) -> String {
    paths::plain(&paths::demangled(symbol))
}
