//! The functions of an executable, as a linker's ordering file names them.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use object::{Object, ObjectSymbol, SymbolKind};

use super::image::Image;
use super::{function, paths};
use crate::sys::files;

#[derive(Clone, Debug)]
pub struct Function {
    pub symbol: String,
    /// Without what differs between two builds: hashes, and the mangling scheme.
    pub path: String,
    /// Several local functions can have one symbol, and a linker then moves them together.
    pub sizes: Vec<u64>,
    /// What it calls, where its path and size do not tell it from other instances of a generic
    /// function. Divan's loop has one for each benchmark.
    pub callees: Vec<String>,
}

/// Smaller instances are many, and are not worth decoding.
const LEAST_DECODED_BYTES: u64 = 256;

/// In order of address. A function that has several names is listed under one.
pub fn functions(executable: &Path) -> Result<Vec<Function>> {
    let bytes = files::map(executable)?;
    let file = object::File::parse(&*bytes)?;
    let mut all = Vec::new();
    for symbol in file.symbols().filter(|s| s.kind() == SymbolKind::Text && s.size() > 0) {
        let name = symbol.name()?;
        let path = paths::plain(&paths::demangled(name));
        all.push((symbol.address(), path, name, symbol.size()));
    }
    all.sort_unstable();
    all.dedup_by_key(|(address, ..)| *address);

    let mut instances = BTreeMap::<_, u32>::new();
    for (_, path, _, size) in &all {
        *instances.entry((path, *size)).or_default() += 1;
    }
    // Without a decoder for this architecture, instances pair in order of address.
    let image = LazyCell::new(|| Image::open(executable).ok());
    let callees_at = |address| {
        let code = function::Function::read(image.as_ref()?, address).ok()?;
        Some(code.callees().map(|callee| callee.name().to_owned()).collect())
    };

    let mut functions = Vec::new();
    let mut places = BTreeMap::new();
    for &(address, ref path, symbol, size) in &all {
        let place = *places.entry(symbol).or_insert_with(|| {
            let is_ambiguous = size >= LEAST_DECODED_BYTES && instances[&(path, size)] > 1;
            let callees = is_ambiguous.then(|| callees_at(address)).flatten().unwrap_or_default();
            let (symbol, path) = (symbol.to_owned(), path.clone());
            functions.push(Function { symbol, path, sizes: Vec::new(), callees });
            functions.len() - 1
        });
        functions[place].sizes.push(size);
    }
    Ok(functions)
}
