//! `cargo findings [toolchain=NAME|DIR]…` measures with `benchgate`, and rewrites the tables and
//! charts of `docs/findings.md`.

mod charts;
mod compilers;
mod page;
mod passes;
mod reports;
mod suites;
mod timed;

use anyhow::Result;

use crate::gate::{self, Gate};
use compilers::Compiler;
use page::Page;
use timed::Timed;

/// Measure the suites, and rewrite the tables of docs/findings.md
#[derive(clap::Args)]
pub struct Arguments {
    /// Other compilers to add a column for, such as toolchain=nightly or toolchain=DIR
    #[arg(value_parser = Compiler::parse)]
    compilers: Vec<Compiler>,
    /// A compiler with the standard libraries of aarch64, powerpc64le and wasm32, for the table of
    /// passes. Without it, that table is left as it is
    #[arg(long, value_parser = Compiler::parse, value_name = "toolchain=NAME|DIR")]
    cross: Option<Compiler>,
    /// Rewrite only the tables of this part; repeat it for several
    #[arg(long, value_parser = ["stores", "peers", "inline", "acmp", "reports", "compilers", "passes"])]
    only: Vec<String>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let gate = Gate::build()?;
    let page = Page(gate::workspace().join("docs/findings.md"));
    let is_wanted =
        |part: &str| arguments.only.is_empty() || arguments.only.iter().any(|p| p == part);
    for (package, tables) in suites::TABLES.iter().filter(|(package, _)| is_wanted(package)) {
        let timed = Timed::measure(&gate, package)?;
        for (name, table) in *tables {
            page.replace(name, &page::markdown(&table(&timed)?))?;
        }
        for chart in charts::ALL.iter().filter(|chart| chart.suite == *package) {
            chart.draw(&timed, &gate::workspace().join(format!("docs/charts/{package}.svg")))?;
        }
        page.replace(&format!("{package} method"), &timed.method())?;
    }
    let compilers = [&arguments.compilers[..], &[Compiler::Default]].concat();
    if is_wanted("reports") {
        page.replace("reports", &reports::section(&gate, &compilers)?)?;
    }
    if is_wanted("compilers") {
        let builds = [&compilers[..], &[Compiler::Native]].concat();
        page.replace("compilers", &page::markdown(&compilers::table(&gate, &builds)?))?;
    }
    if let Some(cross) = arguments.cross.as_ref().filter(|_| is_wanted("passes")) {
        page.replace("passes", &page::markdown(&passes::table(&gate, cross)?))?;
    }
    Ok(())
}
