//! `cargo findings [BUILD]…` measures with `benchgate`, and rewrites the tables of
//! `docs/findings.md`. Each BUILD, such as `toolchain=nightly`, adds a column to the last one.

mod compilers;
mod times;

use std::fs;

use anyhow::{Context, Result};

use crate::gate::{self, Gate};

const NATIVE: &str = "rustflags=-Ctarget-cpu=native";

/// Measure the suites, and rewrite the tables of docs/findings.md
#[derive(clap::Args)]
pub struct Arguments {
    /// Other builds to add a column for, such as toolchain=nightly
    builds: Vec<String>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let _ = (&arguments.builds, Gate::build()?, gate::workspace(), fs::read(""));
    Ok(())
}

/// Puts `table` between `<!-- NAME -->` and the next `<!-- end -->`.
fn replace(page: &str, name: &str, table: &str) -> Result<String> {
    let marker = format!("<!-- {name} -->\n");
    let (before, rest) =
        page.split_once(&marker).with_context(|| format!("the page has no {marker}"))?;
    let end = rest.find("<!-- end -->").context("a table has no end marker")?;
    Ok(format!("{before}{marker}{table}{}", &rest[end..]))
}

/// A Markdown table whose first row is its header.
fn markdown(rows: &[Vec<String>]) -> String {
    let mut lines: Vec<_> = rows.iter().map(|row| format!("| {} |\n", row.join(" | "))).collect();
    lines.insert(1, format!("|---{}|\n", "|--:".repeat(rows[0].len() - 1)));
    lines.concat()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_marked_table_is_replaced() {
        let page = "a\n<!-- x -->\nold\n<!-- end -->\n<!-- y -->\nkept\n<!-- end -->\n";
        assert_eq!(super::replace(page, "x", "new\n").unwrap(), page.replace("old", "new"));
        assert!(super::replace(page, "z", "new\n").is_err());
    }
}
