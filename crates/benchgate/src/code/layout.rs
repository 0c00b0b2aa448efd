//! Finds the address, and the function, of a place in an executable file or a shared library.

use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use object::{Object, ObjectSegment, ObjectSymbol, SymbolKind};

use crate::sys::files;

#[derive(Default)]
pub struct FileLayout {
    /// Offsets in the file, and the address of the first.
    segments: Vec<(Range<u64>, u64)>,
    /// In order of address. Of several names for one function, the plainest comes last.
    functions: Vec<(Range<u64>, String)>,
}

impl FileLayout {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = files::map(path)?;
        let file = object::File::parse(&*bytes)?;
        let mut layout = Self::default();
        for segment in file.segments() {
            let (offset, length) = segment.file_range();
            layout.segments.push((offset..offset + length, segment.address()));
        }
        for symbol in file.symbols().chain(file.dynamic_symbols()) {
            if let (SymbolKind::Text, true, Ok(name)) =
                (symbol.kind(), symbol.size() > 0, symbol.name())
            {
                layout
                    .functions
                    .push((symbol.address()..symbol.address() + symbol.size(), name.to_owned()));
            }
        }
        layout
            .functions
            .sort_by_key(|(addresses, name)| (addresses.start, std::cmp::Reverse(name.len())));
        Ok(layout)
    }

    pub fn address_of(&self, offset: u64) -> Option<u64> {
        let (offsets, address) =
            self.segments.iter().find(|(offsets, _)| offsets.contains(&offset))?;
        Some(address + offset - offsets.start)
    }

    /// The function's first address, and its path.
    pub fn function_at(&self, address: u64) -> Option<(u64, String)> {
        let before = &self.functions
            [..self.functions.partition_point(|(addresses, _)| addresses.start <= address)];
        let (addresses, name) =
            before.last().filter(|(addresses, _)| addresses.contains(&address))?;
        Some((addresses.start, format!("{:#}", rustc_demangle::demangle(name))))
    }
}
