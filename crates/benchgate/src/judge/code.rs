//! Machine code against a rule's limits.

use std::collections::BTreeSet;

use anyhow::{Result, bail};

use crate::code::{Instruction, Listing, paths};
use crate::model::names::short_path;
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
        listing.with_helpers().filter(|instruction| culprits.contains(&instruction.address));
    Judged {
        verdict,
        checks,
        offending: offending.map(|instruction| instruction.text.clone()).collect(),
        note: (verdict == Verdict::Error).then_some(Note::CodeUnknown),
    }
}

/// Fails on a `never_calls` path that names nothing, and is probably a function that is called, misspelt.
pub fn ensure_paths_are_meant(limits: &[Limit], listing: &Listing) -> Result<()> {
    for limit in limits {
        let Limit::NeverCalls(path) = limit else { continue };
        if listing.executable_names(path) {
            continue;
        }
        let reached = listing.instructions.iter().flat_map(|each| listing.reached_from(each));
        if let Some(name) =
            reached.flat_map(|callee| callee.names).find(|name| is_near_miss(path, name))
        {
            bail!(
                "`never_calls` names `{path}`, which the executable lacks; `{}` calls `{name}`",
                listing.function
            );
        }
    }
    Ok(())
}

/// Whether the last segments differ by a slip of the keys, or only the modules before them do.
fn is_near_miss(path: &str, name: &str) -> bool {
    let [path, name] = [path, name].map(|each| short_path(&paths::plain(each)).to_lowercase());
    let ((owner, last), (others_owner, others_last)) = (
        path.rsplit_once("::").unwrap_or(("", &path)),
        name.rsplit_once("::").unwrap_or(("", &name)),
    );
    let is_near = |a: &str, b: &str| strsim::osa_distance(a, b) <= (a.len() / 4).clamp(1, 2);
    // `new` and `len` are the names of many functions, so those need the right type too.
    is_near(last, others_last)
        && (owner.is_empty() || last.len() > 5 || is_near(owner, others_owner))
}

fn apply<'a>(limit: &Limit, listing: &'a Listing, versus: Option<&Listing>) -> Finding<'a> {
    match limit {
        Limit::Widths(direction, bounds) => widths(listing, *direction, bounds),
        Limit::Amount(quantity, bounds) => amount(listing, *quantity, bounds),
        Limit::Extra(quantity, bounds) => {
            extra(listing, versus.expect("such a limit has a `versus`"), *quantity, bounds)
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
            ..effect(listing, false, |instruction| leads_to(listing, instruction, path))
        },
        Limit::Time(_) | Limit::Ratio(_) => unreachable!("a code rule has no limit on time"),
    }
}

fn own(listing: &Listing, test: impl Fn(&Instruction) -> bool) -> Vec<&Instruction> {
    listing.instructions.iter().filter(|instruction| test(instruction)).collect()
}

fn widths<'a>(listing: &'a Listing, direction: Direction, bounds: &Bounds) -> Finding<'a> {
    let by_width = Listing::by_width(listing.with_helpers(), direction);
    let is_wrong = |i: &&Instruction| i.widths(direction).any(|bytes| !bounds.hold(bytes.into()));
    let culprits: Vec<_> = listing.with_helpers().filter(is_wrong).collect();
    let verdict = super::pass_if(!by_width.is_empty() && culprits.is_empty());
    Finding { verdict, found: Found::Widths(by_width), culprits }
}

/// The instructions that count towards `quantity`, each as often as it does.
fn counted(listing: &Listing, quantity: Quantity) -> Vec<&Instruction> {
    let accesses =
        |direction| listing.with_helpers().flat_map(move |i| i.widths(direction).map(move |_| i));
    match quantity {
        Quantity::Instructions => listing.with_helpers().collect(),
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

fn amount<'a>(listing: &'a Listing, quantity: Quantity, bounds: &Bounds) -> Finding<'a> {
    // A limit on instructions alone is one on the function's own length.
    let (value, culprits) = match quantity {
        Quantity::Instructions => (listing.instructions.len() as f64, own(listing, |_| true)),
        _ => (size(listing, quantity), counted(listing, quantity)),
    };
    Finding { verdict: super::pass_if(bounds.hold(value)), found: Found::Number(value), culprits }
}

fn extra<'a>(
    listing: &'a Listing,
    versus: &Listing,
    quantity: Quantity,
    bounds: &Bounds,
) -> Finding<'a> {
    let value = size(listing, quantity) - size(versus, quantity);
    let unfollowed = calls_beyond(listing, versus);
    let may_be_more = bounds.max.is_some() && !unfollowed.is_empty();
    let may_be_less = bounds.min.is_some() && !calls_beyond(versus, listing).is_empty();
    let (verdict, culprits) = match bounds.hold(value) {
        true if quantity != Quantity::StackBytes && (may_be_more || may_be_less) => {
            (Verdict::Error, unfollowed)
        }
        holds => (super::pass_if(holds), counted(listing, quantity)),
    };
    Finding { verdict, found: Found::Number(value), culprits }
}

/// The calls of `listing` that cannot be followed, and that `other` does not make as often.
fn calls_beyond<'a>(listing: &'a Listing, other: &Listing) -> Vec<&'a Instruction> {
    let mut others: Vec<_> = other.unfollowed_calls().map(|(_, name)| name).collect();
    let is_extra = |(_, name): &(_, &str)| {
        others.iter().position(|other| other == name).map(|at| others.swap_remove(at)).is_none()
    };
    listing.unfollowed_calls().filter(is_extra).map(|(instruction, _)| instruction).collect()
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

fn leads_to(listing: &Listing, instruction: &Instruction, path: &str) -> Answer {
    let reached = listing.reached_from(instruction);
    if reached.iter().any(|callee| callee.is_named(path)) {
        Answer::Yes
    } else if reached.iter().any(|callee| callee.is_indirect()) {
        Answer::Unknown
    } else {
        Answer::No
    }
}
