//! How a function differs between two builds.

use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use crate::model::Pair;
use crate::model::results::{Code, CodeChange, Helper};

/// Past this, a diff is still right, only longer.
const PATIENCE: Duration = Duration::from_millis(200);

/// A unified diff; empty if the lines are the same.
pub fn unified(lines: Pair<&[String]>) -> Vec<String> {
    let text = lines.map(|lines| lines.iter().map(|line| format!("{line}\n")).collect::<String>());
    let diff = TextDiff::configure().timeout(PATIENCE).diff_lines(&text.base, &text.new);
    diff.unified_diff().to_string().lines().map(str::to_owned).collect()
}

/// How many lines were removed or added.
pub fn size(lines: Pair<&[String]>) -> usize {
    let lines = lines.map(|lines| Vec::from_iter(lines.iter().map(String::as_str)));
    let diff = TextDiff::configure().timeout(PATIENCE).diff_slices(&lines.base, &lines.new);
    diff.iter_all_changes().filter(|change| change.tag() != ChangeTag::Equal).count()
}

/// A changed helper is a change of the function too. The `how` is left for `render` to put into words.
pub fn change(sides: Pair<Option<&Code>>) -> CodeChange {
    let mut diff = unified(sides.map(|code| code.map_or(&[][..], |code| &code.lines)));
    let mut changed_callees = Vec::new();
    if let Some(Pair { base, new }) = sides.both() {
        let is_new = |helper: &&_| !base.helpers.contains(helper);
        for helper in new.helpers.iter().filter(is_new) {
            let is_earlier =
                |old: &&Helper| old.function == helper.function && !new.helpers.contains(old);
            if let Some(old) = base.helpers.iter().find(is_earlier) {
                diff.push(format!(" {}:", helper.function));
                diff.extend(unified(Pair { base: &old.lines, new: &helper.lines }));
                changed_callees.push(helper.function.clone());
            }
        }
    }
    changed_callees.dedup();
    CodeChange { changed: !diff.is_empty(), how: String::new(), diff, changed_callees }
}
