//! Machine code against a rule's limits.

use std::collections::BTreeSet;

use crate::code::{Instruction, Listing};
use crate::model::results::{
    Answer, Bounds, Check, Direction, Found, Limit, Note, Quantity, Verdict,
};

pub struct Judged {
    pub verdict: Verdict,
    pub checks: Vec<Check>,
    /// The instructions that break a limit, or that keep it from being judged.
    pub offending: Vec<String>,
    pub note: Option<Note>,
}

/// What one limit found.
struct Finding<'a> {
    verdict: Verdict,
    found: Found,
    culprits: Vec<&'a Instruction>,
}

pub fn judge(limits: &[Limit], listing: &Listing, versus: Option<&Listing>) -> Judged {
    let mut verdict = Verdict::Pass;
    let mut checks = Vec::new();
    let mut culprits = BTreeSet::new();
    for limit in limits {
        let finding = apply(limit, listing, versus);
        verdict = verdict.min(finding.verdict);
        checks.push(Check { limit: limit.clone(), found: Some(finding.found) });
        if finding.verdict != Verdict::Pass {
            culprits.extend(finding.culprits.iter().map(|instruction| instruction.address));
        }
    }
    let offending =
        with_helpers(listing).filter(|instruction| culprits.contains(&instruction.address));
    Judged {
        verdict,
        checks,
        offending: offending.map(|instruction| instruction.text.clone()).collect(),
        note: (verdict == Verdict::Error).then_some(Note::CodeUnknown),
    }
}

fn apply<'a>(limit: &Limit, listing: &'a Listing, versus: Option<&Listing>) -> Finding<'a> {
    match limit {
        Limit::Widths(direction, bounds) => widths(listing, *direction, bounds),
        Limit::Amount(quantity, bounds) => amount(listing, *quantity, bounds, 0.0),
        Limit::Extra(quantity, bounds) => {
            amount(listing, *quantity, bounds, versus.map_or(0.0, |versus| size(versus, *quantity)))
        }
        Limit::Vector(wanted) => {
            let packed = own(listing, |instruction| instruction.is_packed);
            presence(*wanted, Found::Number(packed.len() as f64), packed)
        }
        Limit::Allocates(wanted) => effect(listing, *wanted, |instruction| instruction.allocates),
        Limit::Panics(wanted) => effect(listing, *wanted, |instruction| instruction.panics),
        Limit::Calls(path) => {
            let calls =
                own(listing, |i| i.callee.as_ref().is_some_and(|callee| callee.is_named(path)));
            presence(true, Found::Calls(listing.summary().calls), calls)
        }
        Limit::NeverCalls(path) => Finding {
            found: Found::Calls(listing.summary().calls),
            ..effect(listing, false, |instruction| leads_to(instruction, path))
        },
        Limit::Time(_) | Limit::Ratio(_) => unreachable!("a code rule has no limit on time"),
    }
}

fn own(listing: &Listing, test: impl Fn(&Instruction) -> bool) -> Vec<&Instruction> {
    listing.instructions.iter().filter(|instruction| test(instruction)).collect()
}

fn with_helpers(listing: &Listing) -> impl Iterator<Item = &Instruction> {
    listing.instructions.iter().chain(&listing.in_helpers)
}

fn widths<'a>(listing: &'a Listing, direction: Direction, bounds: &Bounds) -> Finding<'a> {
    let by_width = Listing::by_width(with_helpers(listing), direction);
    let is_wrong = |i: &&Instruction| i.widths(direction).any(|bytes| !bounds.hold(bytes.into()));
    let culprits: Vec<_> = with_helpers(listing).filter(is_wrong).collect();
    let verdict = super::pass_if(!by_width.is_empty() && culprits.is_empty());
    Finding { verdict, found: Found::Widths(by_width), culprits }
}

/// The instructions that count towards `quantity`, each as often as it does.
fn counted(listing: &Listing, quantity: Quantity) -> Vec<&Instruction> {
    let accesses =
        |direction| with_helpers(listing).flat_map(move |i| i.widths(direction).map(move |_| i));
    match quantity {
        Quantity::Instructions => listing.instructions.iter().collect(),
        Quantity::Loads => accesses(Direction::Load).collect(),
        Quantity::Stores => accesses(Direction::Store).collect(),
        Quantity::StackBytes | Quantity::Allocations => Vec::new(),
    }
}

fn size(listing: &Listing, quantity: Quantity) -> f64 {
    match quantity {
        Quantity::StackBytes => listing.stack_bytes as f64,
        _ => counted(listing, quantity).len() as f64,
    }
}

fn amount<'a>(
    listing: &'a Listing,
    quantity: Quantity,
    bounds: &Bounds,
    baseline: f64,
) -> Finding<'a> {
    let value = size(listing, quantity) - baseline;
    let verdict = super::pass_if(bounds.hold(value));
    Finding { verdict, found: Found::Number(value), culprits: counted(listing, quantity) }
}

/// Something that must be there, or must not. Where it is missing, no instruction offends.
fn presence(wanted: bool, found: Found, present: Vec<&Instruction>) -> Finding<'_> {
    let verdict = super::pass_if(present.is_empty() != wanted);
    Finding { verdict, found, culprits: if wanted { Vec::new() } else { present } }
}

fn effect(listing: &Listing, wanted: bool, of: impl Fn(&Instruction) -> Answer) -> Finding<'_> {
    let answer = listing.instructions.iter().map(&of).max().unwrap_or(Answer::No);
    let causes = own(listing, |instruction| answer != Answer::No && of(instruction) == answer);
    match answer {
        Answer::Unknown => {
            Finding { verdict: Verdict::Error, found: Found::Answer(answer), culprits: causes }
        }
        _ => presence(wanted, Found::Answer(answer), causes),
    }
}

fn leads_to(instruction: &Instruction, path: &str) -> Answer {
    if instruction.leads_to.iter().any(|callee| callee.is_named(path)) {
        Answer::Yes
    } else if instruction.leads_to.iter().any(|callee| callee.is_indirect()) {
        Answer::Unknown
    } else {
        Answer::No
    }
}
