//! The functions of an executable, as a linker's ordering file names them.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use object::{Object, ObjectSymbol, SymbolKind};

use super::paths;
use crate::sys::files;

#[derive(Clone, Debug)]
pub struct Function {
    pub symbol: String,
    /// Without what differs between two builds: hashes, and the mangling scheme.
    pub path: String,
    /// Several local functions can have one symbol, and a linker then moves them together.
    pub sizes: Vec<u64>,
}

/// In order of address. A function that has several names is listed under one.
pub fn functions(executable: &Path) -> Result<Vec<Function>> {
    let bytes = files::map(executable)?;
    let file = object::File::parse(&*bytes)?;
    let mut all = Vec::new();
    for symbol in file.symbols().filter(|s| s.kind() == SymbolKind::Text && s.size() > 0) {
        let name = symbol.name()?;
        let path = paths::plain(&format!("{:#}", rustc_demangle::demangle(name)));
        all.push((symbol.address(), path, name, symbol.size()));
    }
    all.sort_unstable();
    all.dedup_by_key(|(address, ..)| *address);

    let mut functions = Vec::new();
    let mut places = BTreeMap::new();
    for (_, path, symbol, size) in all {
        let place = *places.entry(symbol).or_insert_with(|| {
            functions.push(Function { symbol: symbol.to_owned(), path, sizes: Vec::new() });
            functions.len() - 1
        });
        functions[place].sizes.push(size);
    }
    Ok(functions)
}
