//! An ELF or Mach-O executable: its functions, its constants and its pointers to functions.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use object::{
    Architecture, BinaryFormat, Object, ObjectSection, ObjectSymbol, SectionKind, SymbolKind,
};

use super::decode::{Decoded, Isa};
use super::imports::{self, Pointer};
use super::paths;

/// One name of a function. Functions that LLVM folded together share an address.
#[derive(Clone, Debug, PartialEq)]
pub struct Symbol {
    /// Demangled, without the hash.
    pub path: String,
    /// See [`paths::plain`].
    pub plain_path: String,
    pub mangled: String,
    pub address: u64,
}

impl Symbol {
    pub fn new(mangled: &str, address: u64) -> Self {
        let path = paths::demangled(mangled);
        Self { plain_path: paths::plain(&path), path, mangled: mangled.to_owned(), address }
    }
}

struct Function {
    end: u64,
    /// Sorted by path.
    symbols: Vec<Symbol>,
}

struct Section {
    addresses: Range<u64>,
    file_offset: usize,
    constant: bool,
}

pub struct Image {
    isa: Isa,
    bytes: Vec<u8>,
    sections: Vec<Section>,
    functions: BTreeMap<u64, Function>,
    /// What the loader puts in each slot of the GOT, and in other tables of pointers.
    pointers: HashMap<u64, Pointer>,
}

impl Image {
    pub fn open(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path)?;
        let file = object::File::parse(&*bytes).context("it is neither ELF nor Mach-O")?;
        let isa = match file.architecture() {
            Architecture::X86_64 => Isa::X86_64,
            Architecture::Aarch64 => Isa::Aarch64,
            other => bail!("it is for {other:?}; only x86-64 and aarch64 are read"),
        };
        let sections: Vec<_> = file
            .sections()
            .filter_map(|section| {
                let (offset, size) = section.file_range().filter(|_| section.address() != 0)?;
                Some(Section {
                    addresses: section.address()..section.address().checked_add(size)?,
                    file_offset: offset.try_into().ok()?,
                    constant: matches!(
                        section.kind(),
                        SectionKind::ReadOnlyData | SectionKind::ReadOnlyString
                    ),
                })
            })
            .collect();
        let functions = functions(&file, &sections);
        ensure!(
            !functions.is_empty(),
            "it has no symbols; build with CARGO_PROFILE_BENCH_STRIP=none"
        );
        let pointers = imports::pointers(&file)?;
        Ok(Self { isa, sections, functions, pointers, bytes })
    }

    pub fn symbols(&self) -> impl Iterator<Item = &Symbol> + Clone {
        self.functions.values().flat_map(|function| &function.symbols)
    }

    /// One symbol for each function that has this path or mangled name.
    pub fn find(&self, name: &str) -> Vec<&Symbol> {
        let those = |named: &dyn Fn(&Symbol) -> bool| -> Vec<_> {
            let functions = self.functions.values();
            functions.filter_map(|function| function.symbols.iter().find(|s| named(s))).collect()
        };
        let exact = those(&|symbol| symbol.path == name || symbol.mangled == name);
        let plain = paths::plain(name);
        if exact.is_empty() { those(&|symbol| symbol.plain_path == plain) } else { exact }
    }

    /// The bytes of the function that starts at this address.
    pub(super) fn size_at(&self, address: u64) -> u64 {
        self.functions.get(&address).map_or(0, |function| function.end - address)
    }

    pub(super) fn symbols_at(&self, address: u64) -> &[Symbol] {
        self.functions.get(&address).map_or(&[], |function| &function.symbols)
    }

    /// The names of what it takes from shared libraries.
    pub(super) fn imports(&self) -> impl Iterator<Item = &str> {
        self.pointers.values().filter_map(|pointer| match pointer {
            Pointer::Import(name) => Some(name.as_str()),
            Pointer::Local(_) => None,
        })
    }

    pub(super) fn pointer_at(&self, address: u64) -> Option<&Pointer> {
        self.pointers.get(&address)
    }

    pub(super) fn constant_at(&self, address: u64, length: u64) -> Option<&[u8]> {
        self.read(address, length).filter(|(section, _)| section.constant).map(|(_, bytes)| bytes)
    }

    pub(super) fn decode_function(&self, address: u64) -> Result<Vec<Decoded>> {
        let function = self.functions.get(&address).context("no function starts there")?;
        let (_, bytes) =
            self.read(address, function.end - address).context("its bytes are missing")?;
        self.isa.decode(bytes, address).collect()
    }

    /// The few instructions of a linker's stub, which has no symbol.
    pub(super) fn decode_stub(&self, address: u64) -> Vec<Decoded> {
        let bytes = [20, 16, 12, 6].into_iter().find_map(|length| self.read(address, length));
        self.isa
            .decode(bytes.map_or(&[], |(_, bytes)| bytes), address)
            .map_while(Result::ok)
            .collect()
    }

    fn read(&self, address: u64, length: u64) -> Option<(&Section, &[u8])> {
        let end = address.checked_add(length)?;
        let holds = |s: &&Section| s.addresses.contains(&address) && end <= s.addresses.end;
        let section = self.sections.iter().find(holds)?;
        let within = self.bytes.get(section.file_offset..)?;
        let start = (address - section.addresses.start) as usize;
        Some((section, within.get(start..start + length as usize)?))
    }
}

fn functions(file: &object::File, sections: &[Section]) -> BTreeMap<u64, Function> {
    let mut functions = BTreeMap::new();
    for symbol in file.symbols().filter(|s| s.kind() == SymbolKind::Text && s.is_definition()) {
        let (Ok(name), address) = (symbol.name(), symbol.address()) else { continue };
        let mangled = match file.format() {
            BinaryFormat::MachO => name.strip_prefix('_').unwrap_or(name),
            _ => name,
        };
        let function =
            functions.entry(address).or_insert(Function { end: address, symbols: Vec::new() });
        function.end = function.end.max(address.saturating_add(symbol.size()));
        function.symbols.push(Symbol::new(mangled, address));
    }
    let mut next = u64::MAX;
    for (&address, function) in functions.iter_mut().rev() {
        function.symbols.sort_by(|a, b| a.path.cmp(&b.path));
        // Mach-O symbols have no size: a function runs up to the next one.
        if function.end == address {
            let section = sections.iter().find(|section| section.addresses.contains(&address));
            function.end = section.map_or(address, |section| section.addresses.end.min(next));
        }
        next = address;
    }
    functions
}
