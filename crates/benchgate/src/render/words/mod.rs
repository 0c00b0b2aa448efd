//! The English for the model's values.

pub mod causes;
pub mod code;
pub mod environment;
pub mod figures;
pub mod functions;
pub mod policy;
mod rules;
pub mod verdicts;

use std::collections::HashMap;

use crate::model::Pair;
use crate::model::results::Results;

/// Fills in the saved keys that hold words: a rule's `measured` and `limit`, and a change's `how`.
pub fn put_into_words(results: &mut Results) {
    for rule in &mut results.rules {
        (rule.measured, rule.limit) = (rules::measured(rule), rules::limit(rule));
    }
    let summaries: HashMap<_, _> = (results.benchmarks.iter())
        .filter_map(|row| Some(((row.build.as_ref()?, &row.name), &row.code.as_ref()?.summary)))
        .collect();
    let Some(base) = results.builds.first() else { return };
    for row in &mut results.comparisons {
        let sides = Pair { base: &base.label, new: &row.build };
        let sides = sides.map(|build| summaries.get(&(build, &row.name)).copied()).both();
        if let (Some(change), Some(sides)) = (&mut row.code, sides) {
            change.how = code::how(change.changed, sides, &change.changed_callees);
        }
    }
}
