//! `cargo findings [toolchain=NAME|DIR]…` measures with `benchgate`, and rewrites the tables of
//! `docs/findings.md`.

mod compilers;
mod page;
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
    /// Rewrite only the tables of this part; repeat it for several
    #[arg(long, value_parser = ["stores", "peers", "inline", "acmp", "compilers"])]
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
        page.replace(&format!("{package} method"), &timed.method())?;
    }
    if is_wanted("compilers") {
        let compilers = [&arguments.compilers[..], &[Compiler::Default]].concat();
        page.replace("reports", &page::markdown(&reports::table(&gate, &compilers)?))?;
        let builds = [&compilers[..], &[Compiler::Native]].concat();
        page.replace("compilers", &page::markdown(&compilers::table(&gate, &builds)?))?;
    }
    Ok(())
}
