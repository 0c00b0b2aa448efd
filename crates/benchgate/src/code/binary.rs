//! An executable, with what has been learned of its functions so far.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};

use super::calls::CallGraph;
use super::image::{Image, Symbol};
use super::listing::Listing;
use crate::sys::text::suggestion;

pub const WHY_MISSING: &str = "A function has a symbol only if it is called and not inlined. A private or \
     generic one also loses it when LLVM folds it into an identical function.";

pub struct Binary(Rc<CallGraph>);

impl Binary {
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self(Rc::new(CallGraph::new(Image::open(path)?))))
    }

    pub fn symbols(&self) -> impl Iterator<Item = &Symbol> + Clone {
        self.0.image.symbols()
    }

    /// One symbol for each function that has this path or mangled name.
    pub fn find(&self, name: &str) -> Vec<&Symbol> {
        self.0.image.find(name)
    }

    /// The function that starts at this address, by the first of its names.
    pub fn symbol_at(&self, address: u64) -> Option<&Symbol> {
        self.0.image.symbols_at(address).first()
    }

    pub fn listing(&self, symbol: &Symbol) -> Result<Listing> {
        Listing::read(&self.0, symbol)
    }

    pub(super) fn size_of(&self, symbol: &Symbol) -> u64 {
        self.0.image.size_at(symbol.address)
    }

    pub(super) fn lines(&self, address: u64) -> Option<Arc<[String]>> {
        self.0.lines(address)
    }

    pub(super) fn helper_calls(&self, address: u64) -> Vec<(u64, String)> {
        self.0.helper_calls(address)
    }

    /// The one function that has this path.
    pub fn only(&self, path: &str) -> Result<Listing> {
        match self.find(path)[..] {
            [symbol] => self.listing(symbol),
            [] => Err(self.missing(path)),
            _ => bail!("several functions are named `{path}`; name one that is not generic"),
        }
    }

    pub fn missing(&self, path: &str) -> anyhow::Error {
        let nearest = suggestion(path, self.symbols().map(|symbol| symbol.path.as_str()));
        anyhow!("no function is named `{path}`{nearest}\n{WHY_MISSING}")
    }
}

/// Executables, each read once.
#[derive(Default)]
pub struct Binaries(HashMap<PathBuf, Rc<Binary>>);

impl Binaries {
    pub fn open(&mut self, path: &Path) -> Result<Rc<Binary>> {
        if !self.0.contains_key(path) {
            self.0.insert(path.to_owned(), Rc::new(Binary::open(path)?));
        }
        Ok(self.0[path].clone())
    }
}
