//! The machine code of the function that a benchmark measures.

use std::rc::Rc;

use anyhow::{Context, Result};

use crate::build::Target;
use crate::code::{Binaries, Binary, Listing};
use crate::divan::Bench;
use crate::model::results::Code;
use crate::sys::console;

#[derive(Default)]
pub struct Kernels(Binaries);

impl Kernels {
    pub fn binary(&mut self, target: &Target) -> Result<Rc<Binary>> {
        let binary = self.0.open(target.executable.path());
        binary.with_context(|| format!("cannot read the machine code of `{}`", target.name))
    }

    /// The kernel that a benchmark's package names for it.
    pub fn of(&mut self, bench: &Bench) -> Result<Listing> {
        let path = bench.kernel.as_ref().with_context(|| {
            format!(
                "the kernel of `{}` is not known; name a function instead, or declare it under \
                 [package.metadata.benchgate.kernels] in Cargo.toml",
                bench.name
            )
        })?;
        let listing = self.binary(&bench.program.target)?.only(path);
        listing.with_context(|| format!("the kernel of `{}`", bench.name))
    }

    /// A declared kernel, as an explanation beside a time. No verdict rests on it.
    pub fn explanation(&mut self, bench: &Bench) -> Option<Code> {
        bench.kernel.as_ref()?;
        let listing =
            self.of(bench).inspect_err(|error| console::note(&format!("warning: {error:#}")));
        listing.ok().map(|listing| listing.code_with_helpers())
    }
}
