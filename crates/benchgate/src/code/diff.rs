//! How a function differs between two builds.

use std::time::Duration;

use similar::TextDiff;

use crate::model::Pair;
use crate::model::results::CodeChange;

/// Its `how` is left for `render` to put into words.
pub fn change(lines: Pair<&[String]>) -> CodeChange {
    let text = lines.map(|lines| lines.iter().map(|line| format!("{line}\n")).collect::<String>());
    // Past the timeout the diff is still right, only longer.
    let diff =
        TextDiff::configure().timeout(Duration::from_secs(2)).diff_lines(&text.base, &text.new);
    let diff = diff.unified_diff().to_string().lines().map(str::to_owned).collect();
    CodeChange { changed: text.base != text.new, how: String::new(), diff }
}
