//! Names the functions that addresses lie in.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::build::Target;
use crate::code::{Binary, FileLayout, Listing, Origin, Sources, allocators, paths};
use crate::divan::boundaries;
use crate::divan::hook::Location;

/// Stands for Divan's loop, which the compiler has inlined the benchmark's own code into.
const BODY: &str = "(benchmark body)";

/// One function on a stack.
#[derive(Clone)]
pub struct Call {
    pub function: String,
    /// The line that it had reached, where there is debug information.
    pub source: Option<String>,
    /// The first address of the executable's function that holds its code.
    pub holder: Option<u64>,
    /// Whether it belongs to the standard library or to a shared one.
    pub is_library: bool,
}

/// Knows one executable, and the shared libraries that its stacks have led into.
pub struct Namer {
    pub binary: Binary,
    path: PathBuf,
    layout: FileLayout,
    sources: Sources,
    libraries: RefCell<HashMap<Arc<Path>, FileLayout>>,
    listings: RefCell<HashMap<u64, Option<Rc<Listing>>>>,
}

#[derive(Default)]
pub struct Namers(HashMap<PathBuf, Rc<Namer>>);

impl Namers {
    pub fn of(&mut self, target: &Target) -> Result<Rc<Namer>> {
        let path = target.executable.path();
        if !self.0.contains_key(path) {
            let namer = Namer::open(path)
                .with_context(|| format!("cannot read the machine code of `{}`", target.name))?;
            self.0.insert(path.to_owned(), Rc::new(namer));
        }
        Ok(self.0[path].clone())
    }
}

impl Namer {
    fn open(path: &Path) -> Result<Self> {
        Ok(Self {
            binary: Binary::open(path)?,
            path: std::fs::canonicalize(path)?,
            layout: FileLayout::read(path)?,
            sources: Sources::open(path),
            libraries: RefCell::default(),
            listings: RefCell::default(),
        })
    }

    /// `None` for a place in a shared library.
    pub fn own_address(&self, location: &Location) -> Option<u64> {
        self.layout.address_of(location.offset).filter(|_| *location.file == *self.path)
    }

    pub fn start_of(&self, address: u64) -> Option<u64> {
        self.layout.function_at(address).map(|(start, _)| start)
    }

    /// The code of the function that starts at this address.
    pub fn listing(&self, start: u64) -> Option<Rc<Listing>> {
        let read = || Some(Rc::new(self.binary.listing(self.binary.symbol_at(start)?).ok()?));
        self.listings.borrow_mut().entry(start).or_insert_with(read).clone()
    }

    /// What to call the function that starts at this address.
    pub fn name_of(&self, start: u64) -> Option<String> {
        let symbol = self.binary.symbol_at(start)?;
        Some(if boundaries::is_divans(&symbol.plain_path) {
            BODY.to_owned()
        } else {
            symbol.plain_path.clone()
        })
    }

    /// Takes a stack with the innermost frame first, and gives its calls with the outermost first.
    pub fn calls(&self, stack: &[Location]) -> Vec<Call> {
        let mut calls = Vec::new();
        let mut caller = None;
        for location in stack.iter().rev() {
            if location.is_in_hook() {
                // The hook stands in for this function, and its insides are not the user's concern.
                let function = "clock_gettime".to_owned();
                calls.push(Call { function, source: None, holder: None, is_library: true });
                break;
            }
            let own =
                self.own_address(location).filter(|&address| self.start_of(address).is_some());
            match own {
                Some(address) => calls.extend(self.own_calls(address)),
                None => calls.extend(self.library_call(location, caller, calls.is_empty())),
            }
            caller = own;
        }
        calls.retain(|call| !allocators::is_marker(&call.function));
        calls.dedup_by(|inner, outer| inner.function == BODY && outer.function == BODY);
        calls
    }

    /// The function with the symbol, and then those that were inlined into it at this address.
    /// What was inlined from the standard library or from Divan counts as its caller's own.
    pub fn own_calls(&self, address: u64) -> Vec<Call> {
        let holder = self.start_of(address);
        let Some(function) = holder.and_then(|start| self.name_of(start)) else {
            return Vec::new();
        };
        let mut origins = self.sources.origins(address);
        let source = origins.pop().filter(is_authors).and_then(|outermost| outermost.place());
        let mut calls =
            vec![Call { is_library: paths::is_in_std(&function), function, source, holder }];
        for origin in origins.into_iter().rev().filter(is_authors) {
            calls.push(Call {
                function: paths::plain(&origin.function),
                source: origin.place(),
                holder,
                is_library: false,
            });
        }
        calls
    }

    /// A library's inner functions often have no names, and then count as their caller's. Its
    /// `memcpy` has none either, so the name is taken from the instruction that called it.
    fn library_call(
        &self,
        location: &Location,
        caller: Option<u64>,
        is_outermost: bool,
    ) -> Option<Call> {
        let mut libraries = self.libraries.borrow_mut();
        let layout = libraries.entry(location.file.clone());
        let layout = layout.or_insert_with(|| FileLayout::read(&location.file).unwrap_or_default());
        let named =
            layout.address_of(location.offset).and_then(|address| layout.function_at(address));
        let function = match named {
            Some((_, function)) => function,
            None if caller.is_none() && !is_outermost => return None,
            None => {
                let file_name =
                    || location.file.file_name().unwrap_or_default().display().to_string();
                caller.and_then(|address| self.callee_at(address)).unwrap_or_else(file_name)
            }
        };
        Some(Call { function, source: None, holder: None, is_library: true })
    }

    fn callee_at(&self, address: u64) -> Option<String> {
        let listing = self.listing(self.start_of(address)?)?;
        let call =
            listing.instructions.iter().rfind(|instruction| instruction.address <= address)?;
        call.callee
            .as_ref()
            .filter(|callee| !callee.is_indirect())
            .map(|callee| callee.name().to_owned())
    }
}

fn is_authors(origin: &Origin) -> bool {
    !origin.is_in_std() && !boundaries::is_divans_file(&origin.file)
}
