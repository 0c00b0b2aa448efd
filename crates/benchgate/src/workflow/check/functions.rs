//! The functions that the names in a code rule stand for.

use std::rc::Rc;

use anyhow::{Result, anyhow, bail};

use crate::code::{Binary, Listing, Symbol, WHY_MISSING, paths};
use crate::model::pattern::{Captures, Pattern};

/// A function of one executable.
#[derive(Clone, Copy)]
pub struct Function<'a> {
    pub binary: &'a Binary,
    pub symbol: &'a Symbol,
}

impl Function<'_> {
    pub fn listing(self) -> Result<Listing> {
        self.binary.listing(self.symbol)
    }
}

/// Those with exactly this path or, if there are none, those that it matches however they are mangled.
pub fn matching<'a>(
    pattern: &Pattern,
    binaries: &'a [Rc<Binary>],
) -> Result<Vec<(Function<'a>, Captures)>> {
    let all = binaries
        .iter()
        .flat_map(|binary| binary.symbols().map(move |symbol| Function { binary, symbol }));
    let exact = all.clone().filter(|function| function.symbol.path == pattern.as_str());
    let exact: Vec<_> = exact.map(|function| (function, Captures::default())).collect();
    if !exact.is_empty() {
        return Ok(exact);
    }
    let plain = Pattern::new(&paths::plain(pattern.as_str()))?;
    let named = all.map(|function| (function.symbol.plain_path.as_str(), function));
    plain.select("function", named).map_err(|error| anyhow!("{error}\n{WHY_MISSING}"))
}

/// The function that `subject` is compared with. Its own executable is looked in first.
pub fn versus(name: &str, subject: Function, binaries: &[Rc<Binary>]) -> Result<Listing> {
    for binary in std::iter::once(subject.binary).chain(binaries.iter().map(Rc::as_ref)) {
        match binary.find(name)[..] {
            [] => {}
            [symbol] => return binary.listing(symbol),
            ref several => {
                bail!("`versus` must name one function, but `{name}` names {}", several.len())
            }
        }
    }
    Err(subject.binary.missing(name))
}
