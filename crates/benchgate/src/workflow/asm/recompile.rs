//! `asm --passes` and `asm --ir`: compiles a function's crate again, and reads what LLVM prints.

use std::fs;

use anyhow::{Context, Result, bail};

use super::find::{self, Found};
use crate::build::{CargoOptions, Project, Spec, Units};
use crate::code::llvm::{dumps, ir, remarks};
use crate::model::passes::{Recompiled, Trace};
use crate::sys::{console, files, threads};

/// A function that is always inlined has no code until the compiler is told to keep it.
const ATTEMPTS: [&[&str]; 2] = [&[], &["-Clink-dead-code"]];

/// What can be learned from compiling a function again.
pub trait Subject: Sized + Send {
    /// The flags of the compilation in whose IR the function is looked up.
    const FLAGS: &[&str];

    /// `None` if the function turns out to have no code of its own.
    fn of(found: &Found, flags: &[&str]) -> Result<Option<Self>>;
}

/// The optimised IR, line by line.
impl Subject for Vec<String> {
    const FLAGS: &[&str] = &[];

    fn of(found: &Found, _: &[&str]) -> Result<Option<Self>> {
        Ok(Some(ir::readable(&found.text)))
    }
}

impl Subject for Trace {
    const FLAGS: &[&str] = &["-Cno-prepopulate-passes"];

    fn of(found: &Found, flags: &[&str]) -> Result<Option<Self>> {
        let _phase = console::phase("tracing the passes");
        let scratch = tempfile::tempdir()?;
        let folder = scratch.path().join("remarks");
        let options = dumps::options(&found.symbol).map(|option| format!("-Cllvm-args={option}"));
        let mut all = Vec::from_iter(flags.iter().map(|&flag| flag.to_owned()).chain(options));
        all.extend([
            "-Cremark=loop-vectorize".into(),
            format!("-Zremark-dir={}", folder.display()),
        ]);
        let output = found.unit.compile("obj", &scratch.path().join("code"), &all)?;

        let unreadable = "cannot read what this compiler's LLVM printed";
        let passes = dumps::read(&output, &found.text, found.pointer_bytes).context(unreadable)?;
        let mut remarks = Vec::new();
        for file in fs::read_dir(folder)? {
            let bytes = files::map(&file?.path())?;
            let text = String::from_utf8_lossy(&bytes);
            remarks.extend(remarks::read(&text, &found.symbol).context(unreadable)?);
        }
        Ok(passes.map(|passes| Self { passes, remarks }))
    }
}

/// The function in each of `specs`.
pub fn in_each<T: Subject>(
    name: &str,
    cargo: &CargoOptions,
    project: &Project,
    specs: &[Spec],
) -> Result<Vec<Recompiled<T>>> {
    let about = |spec: &Spec| format!("build `{}`", spec.label);
    let mut sides = Vec::new();
    for spec in specs {
        sides.push((spec, Units::of(cargo, project, spec).with_context(|| about(spec))?));
    }
    let one = |(spec, units): &(&Spec, Units)| in_one(name, units).with_context(|| about(spec));
    threads::in_parallel(&sides, one).into_iter().collect()
}

fn in_one<T: Subject>(name: &str, units: &Units) -> Result<Recompiled<T>> {
    let mut search = find::Search::new(name, units)?;
    while search.widen()? {
        for flags in ATTEMPTS {
            if let Some(found) = search.find(&[flags, T::FLAGS].concat())?
                && let Some(subject) = T::of(&found, flags)?
            {
                let (compiler, target) = found.unit.compiler()?;
                let (function, is_forced) = (found.path, !flags.is_empty());
                return Ok(Recompiled { function, compiler, target, is_forced, found: subject });
            }
        }
    }
    bail!(
        "no function is named `{name}`{}\nGive the path of a function that is not generic, or the \
         whole name of a benchmark whose kernel is named.",
        search.nearest()
    )
}
