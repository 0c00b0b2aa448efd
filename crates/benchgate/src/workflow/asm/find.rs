//! Finds the function that a NAME stands for in the IR of a crate, with no benchmark built.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::build::{Crate, Package, Unit, Units};
use crate::code::llvm::ir;
use crate::code::{Symbol, paths};
use crate::divan;
use crate::sys::text::suggestion;
use crate::sys::{console, files, threads};
use crate::workflow::lookup::{self, Fit};

pub struct Found<'a> {
    pub unit: &'a Unit,
    pub path: String,
    pub symbol: String,
    /// Its IR.
    pub text: String,
    pub pointer_bytes: u32,
}

pub struct Search<'a> {
    name: &'a str,
    units: &'a Units,
    /// The kernels that `name` has, if it is the name of a benchmark.
    kernels: Vec<String>,
    /// The crates that are still to be searched, in groups. The likeliest group comes last.
    pending: Vec<Vec<Crate>>,
    current: Vec<Unit>,
    seen: BTreeSet<String>,
}

impl<'a> Search<'a> {
    pub fn new(name: &'a str, units: &'a Units) -> Result<Self> {
        let packages = &units.project().packages;
        let selected = || packages.iter().filter(|package| package.selected);
        let mut kernels = Vec::new();
        for package in selected() {
            let whole = package.benches.iter().map(|target| divan::name_prefix(target) + name);
            let names = [name.to_owned()].into_iter().chain(whole);
            kernels.extend(names.filter_map(|name| package.kernels.get(&name)));
        }

        let library = |package: &Package| {
            package.library.as_ref().map(|_| Crate::Library { package: package.name.clone() })
        };
        let is_named = |package: &&Package| {
            package
                .library
                .as_ref()
                .is_some_and(|library| paths::crates_in(name).any(|c| c == library))
        };
        let named: Vec<_> = packages.iter().filter(is_named).filter_map(library).collect();
        let others = selected().filter(|package| !is_named(package)).filter_map(library).collect();
        let mut benches = Vec::new();
        for package in selected() {
            let wanted = package.benches.iter().filter(|target| units.takes_bench(target));
            benches.extend(wanted.map(|target| Crate::Bench {
                package: package.name.clone(),
                name: target.clone(),
            }));
        }
        // Asking cargo about every dependency is slow, so it is left out where a member will do.
        let dependencies = if named.is_empty() && kernels.is_empty() {
            units.dependencies_named(&Vec::from_iter(paths::crates_in(name)))?
        } else {
            Vec::new()
        };
        let pending = vec![benches, others, dependencies, named];
        Ok(Self { name, units, kernels, pending, current: Vec::new(), seen: BTreeSet::new() })
    }

    /// Goes on to the next group of crates, if there is one.
    pub fn widen(&mut self) -> Result<bool> {
        let Some(crates) = self.pending.pop() else { return Ok(false) };
        self.current = crates.iter().map(|each| self.units.capture(each)).collect::<Result<_>>()?;
        Ok(true)
    }

    /// Looks in the current crates, as `flags` compile them.
    pub fn find(&mut self, flags: &[&str]) -> Result<Option<Found<'_>>> {
        let _phase = console::phase("looking for the function");
        let flags = Vec::from_iter(flags.iter().map(|&flag| flag.to_owned()));
        let modules = threads::on_every_cpu(&self.current, |unit| {
            let scratch = tempfile::tempdir()?;
            let file = scratch.path().join("module.ll");
            unit.compile("llvm-ir", &file, &flags)?;
            anyhow::Ok(String::from_utf8_lossy(&files::map(&file)?).into_owned())
        });
        let modules = modules.into_iter().collect::<Result<Vec<_>>>()?;
        let mut functions = Vec::new();
        for (unit, module) in self.current.iter().zip(&modules) {
            let named =
                ir::definitions(module).map(|each| (Symbol::new(each.symbol, 0), each.text));
            functions.extend(named.map(|(symbol, text)| (symbol, text, unit, module)));
        }
        self.seen.extend(functions.iter().map(|(symbol, ..)| symbol.plain_path.clone()));

        let kernels = self.kernels.iter().map(|kernel| (kernel.as_str(), Fit::Plain));
        for (name, fit) in kernels.chain(Fit::ALL.map(|fit| (self.name, fit))) {
            match Vec::from_iter(functions.iter().filter(|(symbol, ..)| fit.fits(symbol, name)))[..]
            {
                [] => {}
                [(symbol, text, unit, module)] => {
                    return Ok(Some(Found {
                        unit,
                        path: symbol.plain_path.clone(),
                        symbol: symbol.mangled.clone(),
                        text: (*text).to_owned(),
                        pointer_bytes: ir::pointer_bytes(module),
                    }));
                }
                ref several => {
                    let describe = |(symbol, ..): &&(Symbol, _, _, _)| {
                        format!("{}  (symbol {})", symbol.path, symbol.mangled)
                    };
                    return Err(lookup::ambiguous(name, several.iter().map(describe).collect()));
                }
            }
        }
        Ok(None)
    }

    pub fn nearest(&self) -> String {
        suggestion(self.name, self.seen.iter().map(String::as_str))
    }
}
