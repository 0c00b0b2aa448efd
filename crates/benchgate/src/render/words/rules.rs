//! What a rule demands, and what was found.

use super::{code, figures, verdicts};
use crate::model::results::{
    Bounds, Check, Direction, Found, Limit, Note, Quantity, RuleKind, RuleResult,
};
use crate::model::units;

pub fn limit(rule: &RuleResult) -> String {
    rule.checks.iter().map(|check| demand(&check.limit)).collect::<Vec<_>>().join(", ")
}

pub fn measured(rule: &RuleResult) -> String {
    let was_measured = rule.checks.iter().any(|check| check.found.is_some());
    match (&rule.note, rule.kind) {
        (Some(note @ (Note::OtherTarget { .. } | Note::OtherCompiler { .. })), _) => {
            verdicts::explained(note)
        }
        (Some(note), _) if !was_measured => verdicts::brief(note).to_owned(),
        (_, RuleKind::Time) => figures::estimate(
            rule.estimate,
            if rule.versus.is_some() { units::ratio } else { units::time },
        ),
        (_, RuleKind::Count) => found(rule, |noun, value| format!("{value} {noun}")).join(", "),
        (_, RuleKind::Code) => found(rule, |noun, value| format!("{noun}: {value}")).join("; "),
    }
}

fn found(rule: &RuleResult, phrase: fn(String, String) -> String) -> Vec<String> {
    let each = |check: &Check| {
        let value = match &check.found {
            None => "unknown".to_owned(),
            Some(Found::Number(number)) => units::count(*number),
            Some(Found::Widths(tally)) => code::by_width(tally),
            Some(Found::Answer(answer)) => code::answer(*answer).to_owned(),
            Some(Found::Calls(names)) => code::listed(names),
        };
        phrase(noun(&check.limit), value)
    };
    let mut all: Vec<_> = rule.checks.iter().map(each).collect();
    all.dedup();
    all
}

/// What a limit is on.
fn noun(limit: &Limit) -> String {
    let counted = |quantity: &Quantity| quantity.key().replace('_', " ");
    match limit {
        Limit::Amount(quantity, _) => counted(quantity),
        Limit::Extra(quantity, _) => format!("extra {}", counted(quantity)),
        Limit::Time(_) | Limit::Ratio(_) => "time".to_owned(),
        Limit::Widths(Direction::Load, _) => "loads".to_owned(),
        Limit::Widths(Direction::Store, _) => "stores".to_owned(),
        Limit::Vector(_) => "vector instructions".to_owned(),
        Limit::Allocates(_) => "allocates".to_owned(),
        Limit::Panics(_) => "can panic".to_owned(),
        Limit::Calls(_) | Limit::NeverCalls(_) => "calls".to_owned(),
    }
}

fn demand(limit: &Limit) -> String {
    match limit {
        Limit::Time(bounds) => range(bounds, units::time),
        Limit::Ratio(bounds) => range(bounds, |ratio| format!("{ratio}×")),
        Limit::Amount(_, bounds) | Limit::Extra(_, bounds) => {
            let (amount, noun) = (range(bounds, |number| number.to_string()), noun(limit));
            let is_one = bounds.max.or(bounds.min) == Some(1.0) && !amount.contains(" to ");
            format!("{amount} {}", noun.strip_suffix('s').filter(|_| is_one).unwrap_or(&noun))
        }
        Limit::Widths(_, bounds) => format!("{} of {} B", noun(limit), range(bounds, units::count)),
        Limit::Vector(true) => "vector code".to_owned(),
        Limit::Vector(false) => "no vector code".to_owned(),
        Limit::Allocates(true) => "allocates".to_owned(),
        Limit::Allocates(false) => "no allocation".to_owned(),
        Limit::Panics(true) => "can panic".to_owned(),
        Limit::Panics(false) => "cannot panic".to_owned(),
        Limit::Calls(path) => format!("calls {path}"),
        Limit::NeverCalls(path) => format!("never calls {path}"),
    }
}

fn range(bounds: &Bounds, show: fn(f64) -> String) -> String {
    match (bounds.min.map(show), bounds.max.map(show)) {
        (Some(min), _) if bounds.min == bounds.max => format!("exactly {min}"),
        (Some(min), Some(max)) => format!("{min} to {max}"),
        (Some(min), None) => format!("at least {min}"),
        (None, max) => format!("at most {}", max.unwrap_or_default()),
    }
}
