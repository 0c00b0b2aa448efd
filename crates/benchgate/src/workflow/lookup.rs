//! What a NAME given to `asm` stands for.

use std::rc::Rc;

use anyhow::{Result, anyhow};

use super::Suite;
use super::kernels::Kernels;
use crate::code::{Binary, Listing, Symbol, WHY_MISSING, paths};
use crate::divan::Bench;
use crate::model::names::{ends_with_path, has_part};
use crate::sys::text::{counted, suggestion};

const CANDIDATES_SHOWN: usize = 40;

/// An executable, and what to call it in a message.
pub struct Named {
    pub name: String,
    pub binary: Rc<Binary>,
}

pub enum Meaning<'a> {
    /// A benchmark whose package names its kernel.
    Kernel(&'a Bench, Listing),
    /// Any other benchmark.
    Benchmark(&'a Bench),
    Function(Listing),
}

/// A benchmark's whole name wins, then a part of the name of one with a kernel, then a function.
pub fn in_suite<'a>(name: &str, suite: &'a Suite, kernels: &mut Kernels) -> Result<Meaning<'a>> {
    let candidates = benches(name, suite.benches.iter());
    let with_kernels: Vec<_> =
        candidates.iter().copied().filter(|bench| bench.kernel.is_some()).collect();
    if let Some(bench) = only_bench(name, &with_kernels)? {
        return Ok(Meaning::Kernel(bench, kernels.of(bench)?));
    }
    if let [bench] = candidates[..]
        && bench.name == name
    {
        return Ok(Meaning::Benchmark(bench));
    }
    let mut executables = Vec::new();
    for target in &suite.build.targets {
        executables.push(Named { name: target.name.clone(), binary: kernels.binary(target)? });
    }
    // A benchmark's own function only sets it up, and is not what its name asks for.
    let is_set_up = |listing: &Listing| {
        let path = paths::plain(&listing.function);
        candidates
            .iter()
            .any(|bench| has_part(&bench.path, path.split("::{").next().unwrap_or(&path)))
    };
    match function(name, &executables) {
        Ok(Some(listing)) if !is_set_up(&listing) => Ok(Meaning::Function(listing)),
        Err(error) if candidates.is_empty() => Err(error),
        _ => {
            let bench = only_bench(name, &candidates)?;
            bench.map(Meaning::Benchmark).ok_or_else(|| unknown(name, &suite.benches, &executables))
        }
    }
}

/// The function, as the benchmark's own executable has it.
pub fn function_in(name: &str, bench: &Bench, kernels: &mut Kernels) -> Result<Option<Listing>> {
    let target = &bench.program.target;
    function(name, &[Named { name: target.name.clone(), binary: kernels.binary(target)? }])
}

/// The benchmarks with exactly this name or, if there are none, those with it as a part of theirs.
pub fn benches<'a>(name: &str, known: impl Iterator<Item = &'a Bench> + Clone) -> Vec<&'a Bench> {
    let exact: Vec<_> = known.clone().filter(|bench| bench.name == name).collect();
    if exact.is_empty() {
        known.filter(|bench| has_part(&bench.path, name)).collect()
    } else {
        exact
    }
}

/// The only one of `found`, if there is any.
pub fn only_bench<'a>(name: &str, found: &[&'a Bench]) -> Result<Option<&'a Bench>> {
    match found {
        [] => Ok(None),
        [only] => Ok(Some(only)),
        several => Err(ambiguous(name, several.iter().map(|bench| bench.name.clone()).collect())),
    }
}

pub fn ambiguous(name: &str, candidates: Vec<String>) -> anyhow::Error {
    let shown: String =
        candidates.iter().take(CANDIDATES_SHOWN).map(|c| format!("\n    {c}")).collect();
    let more = if candidates.len() > CANDIDATES_SHOWN { "\n    …" } else { "" };
    anyhow!(
        "`{name}` is ambiguous; it has {}:{shown}{more}",
        counted(candidates.len(), "candidate")
    )
}

fn unknown(name: &str, known: &[Bench], executables: &[Named]) -> anyhow::Error {
    let functions =
        executables.iter().flat_map(|named| named.binary.symbols()).map(|symbol| &*symbol.path);
    let nearest = suggestion(name, known.iter().map(|bench| &*bench.name).chain(functions));
    anyhow!("no benchmark or function is named `{name}`{nearest}\n{WHY_MISSING}")
}

/// How much of a function's path a name is.
#[derive(Clone, Copy)]
pub enum Fit {
    Whole,
    /// The whole of it, apart from generic arguments.
    Plain,
    End,
    Part,
}

impl Fit {
    /// The best first.
    pub const ALL: [Self; 4] = [Self::Whole, Self::Plain, Self::End, Self::Part];

    pub fn fits(self, symbol: &Symbol, name: &str) -> bool {
        match self {
            Self::Whole => symbol.path == name || symbol.mangled == name,
            Self::Plain => symbol.plain_path == paths::plain(name),
            Self::End => ends_with_path(&symbol.plain_path, name),
            Self::Part => has_part(&symbol.path, name),
        }
    }
}

/// The one function that `name` fits best.
pub fn function(name: &str, executables: &[Named]) -> Result<Option<Listing>> {
    for fit in Fit::ALL {
        let mut found = Vec::new();
        for named in executables {
            let mut fitting = Vec::from_iter(named.binary.symbols().filter(|s| fit.fits(s, name)));
            fitting.dedup_by(|a, b| (a.address, &a.plain_path) == (b.address, &b.plain_path));
            found.extend(fitting.into_iter().map(|symbol| (named, symbol)));
        }
        if !found.is_empty() {
            return only_function(name, &found).map(Some);
        }
    }
    Ok(None)
}

fn only_function(name: &str, found: &[(&Named, &Symbol)]) -> Result<Listing> {
    let (first_in, first) = found[0];
    let listing = first_in.binary.listing(first)?;
    // A library's function is linked into each of its package's executables.
    let is_copy = |(named, symbol): &(&Named, &Symbol)| {
        symbol.mangled == first.mangled
            && named
                .binary
                .listing(symbol)
                .is_ok_and(|copy| copy.code().lines == listing.code().lines)
    };
    if found[1..].iter().all(is_copy) {
        return Ok(listing);
    }
    // Generic instances can share a path, so the symbol is offered as a name too.
    let describe = |(named, symbol): &(&Named, &Symbol)| {
        format!("{}  (--bench {}, symbol {})", symbol.path, named.name, symbol.mangled)
    };
    Err(ambiguous(name, found.iter().map(describe).collect()))
}
