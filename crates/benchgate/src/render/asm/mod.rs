//! What `asm` prints.

mod changes;
mod listings;
mod passes;

use crate::model::Pair;
use crate::model::assembly::{Assembly, OneOrTwo};

pub fn render(assembly: &Assembly) -> String {
    match assembly {
        Assembly::Function(function) => listings::function(function),
        Assembly::Hottest { bench, profile, functions } => {
            listings::hottest(bench, profile, functions)
        }
        Assembly::Differences { labels, functions } => listings::differences(labels, functions),
        Assembly::Changes { labels, functions, others } => {
            changes::list(labels, functions, *others)
        }
        Assembly::Passes(OneOrTwo::One(only)) => passes::trace(only),
        Assembly::Passes(OneOrTwo::Two { labels, sides }) => {
            passes::side_by_side(labels, Pair::as_ref(sides))
        }
        Assembly::Ir(OneOrTwo::One(only)) => passes::ir(only),
        Assembly::Ir(OneOrTwo::Two { labels, sides }) => {
            passes::ir_difference(labels, Pair::as_ref(sides))
        }
    }
}
