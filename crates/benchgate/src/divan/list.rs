//! Asks executables for their benchmarks.

use std::collections::{HashMap, HashSet};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::program::LIST;
use super::versions::Listing;
use super::{Bench, Group, Program, name_prefix, table, tree};
use crate::build::Project;
use crate::model::names;
use crate::sys::process::{self, Finished};
use crate::sys::{console, text::tail};

/// Every benchmark of `programs`, ignored ones too, in order of name.
pub fn list(programs: &[Arc<Program>], project: &Project, timeout: Duration) -> Result<Vec<Bench>> {
    let mut benches = Vec::new();
    let mut empty = Vec::new();
    for program in programs {
        let lister = Lister { program, timeout };
        let found = lister.entries()?;
        if found.is_empty() {
            let (name, package) = (&program.target.name, &program.target.package);
            empty.push(format!("target `{name}` of `{package}` has no benchmarks"));
        }
        let package = project.package(&program.target.package);
        benches.extend(found.into_iter().map(|Entry { path, function, ignored }| Bench {
            name: path.clone(),
            threads: None,
            ignored,
            kernel: package.and_then(|package| package.kernels.get(&path)),
            group: match package.and_then(|package| package.groups.get(&path)) {
                Some(declared) => Group::Declared(declared),
                None => Group::of(&path, &function),
            },
            program: program.clone(),
            path,
        }));
    }
    ensure!(!benches.is_empty(), empty.join("; "));
    empty.iter().for_each(|message| console::note(&format!("left out: {message}")));

    let mut packages = HashMap::<String, HashSet<String>>::new();
    for bench in &benches {
        packages.entry(bench.path.clone()).or_default().insert(bench.package().to_owned());
    }
    for bench in benches.iter_mut().filter(|bench| packages[&bench.path].len() > 1) {
        bench.name = format!("{}/{}", bench.package(), bench.path);
    }
    benches.sort_by(|a, b| names::order(&a.name, &b.name));
    Ok(benches)
}

pub fn ensure_distinct<'a>(benches: impl IntoIterator<Item = &'a Bench>) -> Result<()> {
    let mut seen = HashSet::new();
    if let Some(twin) = benches.into_iter().find(|bench| !seen.insert(&bench.name)) {
        bail!("two benchmarks are named `{}`; rename one, or --skip them", twin.name);
    }
    Ok(())
}

struct Entry {
    path: String,
    /// The path without the argument.
    function: String,
    ignored: bool,
}

struct Lister<'a> {
    program: &'a Program,
    timeout: Duration,
}

impl Lister<'_> {
    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.program.command(None, None);
        command.args(arguments);
        command
    }

    fn run(&self, command: &mut Command) -> Result<Finished> {
        process::run(
            command,
            process::Options { timeout: Some(self.timeout), ..Default::default() },
        )
    }

    fn output(&self, command: &mut Command) -> Result<String> {
        Ok(self.finish(command)?.stdout)
    }

    fn finish(&self, command: &mut Command) -> Result<Finished> {
        let finished = self.run(command)?;
        if let Some(fault) = finished.fault {
            let name = &self.program.target.name;
            bail!("listing the benchmarks of `{name}` {fault}:{}", tail(&finished.stderr));
        }
        Ok(finished)
    }

    fn entries(&self) -> Result<Vec<Entry>> {
        let list = |flag: &[&str]| self.finish(self.command(&LIST).args(flag));
        let all = list(&["--include-ignored"])?;
        if all.stderr.contains(table::PRECISION_HEADING) {
            // It has run them, so its table is the list.
            let unignored: HashSet<_> = tree::rows(&list(&[])?.stdout).into_iter().collect();
            let entry = |path: String| Entry {
                ignored: !unignored.contains(&path),
                function: path.clone(),
                path,
            };
            return Ok(tree::rows(&all.stdout).into_iter().map(entry).collect());
        }
        // This tree leaves out the arguments.
        let functions = tree::leaves(&all.stdout);
        match self.program.listing {
            Listing::Terse => self.tersely(functions.into_iter().collect()),
            Listing::Tree => self.through_trees(functions),
        }
    }

    fn tersely(&self, functions: HashSet<String>) -> Result<Vec<Entry>> {
        let paths = |flags: &[&str]| {
            let mut command = self.command(&["--list", "--format", "terse"]);
            // Divan offers this list only to nextest.
            let listing = self.output(command.env("NEXTEST", "1").args(flags))?;
            anyhow::Ok(parse_terse(&listing, &name_prefix(&self.program.target.name)))
        };
        let unignored: HashSet<_> = paths(&[])?.into_iter().collect();
        let mut entries = Vec::new();
        for path in paths(&["--include-ignored"])? {
            let mut heads = path.match_indices("::").map(|(end, _)| &path[..end]);
            let function = heads.find(|head| functions.contains(*head)).unwrap_or(&path).to_owned();
            entries.push(Entry { ignored: !unignored.contains(&path), function, path });
        }
        Ok(entries)
    }

    fn through_trees(&self, functions: Vec<String>) -> Result<Vec<Entry>> {
        let leaves = |command: &mut Command| anyhow::Ok(tree::leaves(&self.output(command)?));
        // An ignored one has a mark after its name in this list.
        let unignored: HashSet<_> = leaves(&mut self.command(&["--list"]))?.into_iter().collect();
        // A function with arguments is filtered by its arguments' names, and so survives this.
        let mut skipping_all = self.command(&["--list", "--include-ignored", "--exact"]);
        skipping_all.args(functions.iter().map(|path| format!("--skip={path}")));
        let with_arguments: HashSet<_> = leaves(&mut skipping_all)?.into_iter().collect();

        let mut entries = Vec::new();
        for function in functions {
            let ignored = !unignored.contains(&function);
            let paths = if with_arguments.contains(&function) {
                self.arguments(&function)?
            } else {
                vec![function.clone()]
            };
            entries.extend(paths.into_iter().map(|path| Entry {
                path,
                function: function.clone(),
                ignored,
            }));
        }
        Ok(entries)
    }

    /// Arguments are shown only as they are run, so they are run with no samples. One whose set-up
    /// fails is still listed, and the rest are asked for again.
    fn arguments(&self, function: &str) -> Result<Vec<String>> {
        let prefix = format!("{function}::");
        let mut found: Vec<String> = Vec::new();
        loop {
            let mut command =
                self.command(&["--test", "--include-ignored", "--sample-count=0", "--threads=1"]);
            command.args(found.iter().map(|path| format!("--skip=^{}$", regex_lite::escape(path))));
            let finished = self.run(command.arg(format!("^{}", regex_lite::escape(&prefix))))?;
            let mut more = tree::leaves(&finished.stdout);
            more.retain(|path| path.starts_with(&prefix) && !found.contains(path));
            let is_complete = finished.fault.is_none() || more.is_empty();
            found.extend(more);
            if is_complete {
                return Ok(found);
            }
        }
    }
}

/// `root` starts a name; that tells an argument with a newline from a line that `main` printed.
fn parse_terse(listing: &str, root: &str) -> Vec<String> {
    let mut paths = Vec::new();
    let mut unfinished = String::new();
    for line in listing.split_inclusive('\n') {
        if line.starts_with(root) {
            unfinished.clear();
        }
        match line.strip_suffix(": benchmark\n") {
            Some(end) => paths.push(std::mem::take(&mut unfinished) + end),
            None if line.starts_with(root) || !unfinished.is_empty() => unfinished += line,
            None => {}
        }
    }
    paths
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_survive_chatter_and_newlines() {
        let listing = "hello\nb::one: benchmark\nb::two::x\ny: benchmark\nlib::in: benchmark\nbye";
        assert_eq!(super::parse_terse(listing, "b::"), ["b::one", "b::two::x\ny", "lib::in"]);
    }
}
