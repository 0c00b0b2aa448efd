//! Rules that stand in the comments of Rust files, beside the code that they are about.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::sys::files;

/// The Rust files in a folder, in order of name.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = std::fs::read_dir(folder)
        .with_context(|| format!("cannot read {}", files::shown(folder)))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|end| end == "rs"));
    paths.sort();
    Ok(paths)
}

/// The text of a file's `benchgate` blocks. Every other line is left empty, so that lines keep their numbers.
pub fn rules_in(source: &str) -> String {
    let mut is_inside = false;
    let mut rules = String::new();
    for line in source.lines() {
        let comment =
            line.trim_start().strip_prefix("//").map(|rest| rest.trim_start_matches(['/', '!']));
        match comment.map(str::trim) {
            Some("```benchgate") => is_inside = true,
            Some("```") | None => is_inside = false,
            Some(text) if is_inside => rules += text,
            Some(_) => {}
        }
        rules.push('\n');
    }
    rules
}

#[test]
fn only_the_marked_blocks_are_read_and_their_lines_keep_their_numbers() {
    let source = "//! a = 1\r\n//! ```benchgate\r\n//! b = 2\r\n//! ```\r\nc = 3\n  /// ```benchgate\n/// d = 4\nfn e()\n// f = 5";
    assert_eq!(rules_in(source), "\n\nb = 2\n\n\n\nd = 4\n\n\n");
}
