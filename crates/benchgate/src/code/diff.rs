//! How a function differs between two builds.

use crate::model::Pair;
use crate::model::lines::unified;
use crate::model::results::{Code, CodeChange, Helper};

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
