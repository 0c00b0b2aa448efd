//! The difference between two lists of lines.

use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use super::Pair;

/// Past this, a diff is still right, only longer.
const PATIENCE: Duration = Duration::from_millis(200);

/// A unified diff; empty if the lines are the same.
pub fn unified(lines: Pair<&[String]>) -> Vec<String> {
    let text = lines.map(|lines| lines.iter().map(|line| format!("{line}\n")).collect::<String>());
    let diff = TextDiff::configure().timeout(PATIENCE).diff_lines(&text.base, &text.new);
    diff.unified_diff().to_string().lines().map(str::to_owned).collect()
}

/// How many lines were removed or added.
pub fn changed(lines: Pair<&[String]>) -> usize {
    let lines = lines.map(|lines| Vec::from_iter(lines.iter().map(String::as_str)));
    let diff = TextDiff::configure().timeout(PATIENCE).diff_slices(&lines.base, &lines.new);
    diff.iter_all_changes().filter(|change| change.tag() != ChangeTag::Equal).count()
}
