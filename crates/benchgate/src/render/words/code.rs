//! What machine code does, and how it changed.

use std::collections::BTreeMap;

use crate::model::Pair;
use crate::model::results::{Answer, CodeSummary};

pub fn answer(answer: Answer) -> &'static str {
    match answer {
        Answer::Yes => "yes",
        Answer::No => "no",
        Answer::Unknown => "unknown",
    }
}

pub fn by_width(tally: &BTreeMap<u32, usize>) -> String {
    let each = |(bytes, count): (&u32, &usize)| match bytes {
        0 => format!("{count} of no fixed width"),
        _ => format!("{count} × {bytes}-byte"),
    };
    listed(&Vec::from_iter(tally.iter().map(each)))
}

pub fn listed(items: &[String]) -> String {
    if items.is_empty() { "none".to_owned() } else { items.join(", ") }
}

/// At most three, and the number of the rest.
pub fn first_few(items: &[String]) -> String {
    match items.split_at_checked(3) {
        Some((first, rest)) if rest.len() > 1 => {
            format!("{} and {} more", listed(first), rest.len())
        }
        _ => listed(items),
    }
}

/// The whole summary.
pub fn facts(summary: &CodeSummary) -> Vec<(&'static str, String)> {
    let mut facts = Vec::from(measures(summary));
    facts.extend(summary.stack_bytes.map(|bytes| ("stack bytes", bytes.to_string())));
    facts.push(("calls", listed(&summary.calls)));
    facts
}

fn measures(summary: &CodeSummary) -> [(&'static str, String); 7] {
    [
        ("stores", by_width(&summary.stores)),
        ("loads", by_width(&summary.loads)),
        ("stack stores/loads", format!("{}/{}", summary.stack_stores, summary.stack_loads)),
        ("vector instructions", summary.vector_instructions.to_string()),
        ("instructions", summary.instructions.to_string()),
        ("allocates", answer(summary.allocates).to_owned()),
        ("can panic", answer(summary.panics).to_owned()),
    ]
}

/// `now calls a, b` and `no longer calls c`.
pub fn call_changes(added: &[String], removed: &[String]) -> Vec<String> {
    let changes = [("now calls", added), ("no longer calls", removed)].into_iter();
    changes
        .filter(|(_, names)| !names.is_empty())
        .map(|(verb, names)| format!("{verb} {}", first_few(names)))
        .collect()
}

/// What differs between two summaries. `changed` says whether any instruction does.
pub fn how(changed: bool, sides: Pair<&CodeSummary>, changed_callees: &[String]) -> String {
    let mut parts =
        call_changes(&sides.new.calls_beyond(sides.base), &sides.base.calls_beyond(sides.new));
    for ((name, before), (_, after)) in measures(sides.base).into_iter().zip(measures(sides.new)) {
        if before != after {
            parts.push(format!("{name} {before} → {after}"));
        }
    }
    if !changed_callees.is_empty() {
        parts.push(format!("calls {}, which changed", first_few(changed_callees)));
    }
    match (changed, parts.is_empty()) {
        (false, true) => "same code".to_owned(),
        (true, true) => "other instructions, with the same accesses".to_owned(),
        (_, false) => parts.join("; "),
    }
}
