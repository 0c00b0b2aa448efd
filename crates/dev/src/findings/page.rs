//! The page, and the tables in it.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

/// Rows of cells, of which the first is the header.
pub type Table = Vec<Vec<String>>;

pub struct Page(pub PathBuf);

impl Page {
    pub fn replace(&self, name: &str, text: &str) -> Result<()> {
        Ok(fs::write(&self.0, replaced(&fs::read_to_string(&self.0)?, name, text)?)?)
    }
}

/// Puts `text` between `<!-- NAME -->` and the next `<!-- end -->`.
fn replaced(page: &str, name: &str, text: &str) -> Result<String> {
    let marker = format!("<!-- {name} -->\n");
    let (before, rest) =
        page.split_once(&marker).with_context(|| format!("the page has no {marker}"))?;
    let end = rest.find("<!-- end -->").context("a table has no end marker")?;
    Ok(format!("{before}{marker}{text}{}", &rest[end..]))
}

pub fn markdown(table: &Table) -> String {
    let mut lines: Vec<_> = table.iter().map(|row| format!("| {} |\n", row.join(" | "))).collect();
    lines.insert(1, format!("{}|\n", "|---".repeat(table[0].len())));
    lines.concat()
}

pub fn row(first: impl Into<String>, rest: impl IntoIterator<Item: Into<String>>) -> Vec<String> {
    [first.into()].into_iter().chain(rest.into_iter().map(Into::into)).collect()
}

/// Three significant digits.
pub fn time(ns: f64) -> String {
    let (value, unit) = [(1e6, "ms"), (1e3, "µs")]
        .into_iter()
        .find(|(scale, _)| ns >= *scale)
        .map_or((ns, "ns"), |(scale, unit)| (ns / scale, unit));
    format!("{value:.*} {unit}", usize::from(value < 100.0) + usize::from(value < 10.0))
}

pub fn ratio(ratio: f64) -> String {
    format!("{ratio:.*}×", usize::from(ratio < 10.0) + usize::from(ratio < 2.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_marked_table_is_replaced() {
        let page = "a\n<!-- x -->\nold\n<!-- end -->\n<!-- y -->\nkept\n<!-- end -->\n";
        assert_eq!(replaced(page, "x", "new\n").unwrap(), page.replace("old", "new"));
        assert!(replaced(page, "z", "new\n").is_err());
    }
}
