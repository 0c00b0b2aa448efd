//! The policy of `compare`: its limits, and the entries that accept a failure.

use std::collections::BTreeSet;

use crate::model::results::{Comparison, Cost, CostCheck, Relaxed, Verdict};
use crate::model::units;
use crate::sys::text::is_invisible;

/// An accepted ratio leaves this much room above the interval, so that the next run can decide.
const HEADROOM: f64 = 1.05;

fn noun(cost: Cost) -> &'static str {
    match cost {
        Cost::Instructions => "instructions",
        Cost::Allocations => "allocations",
        Cost::AllocatedBytes => "allocated bytes",
    }
}

pub fn cost(check: &CostCheck) -> String {
    let [base, new] =
        [check.base, check.new].map(|value| value.map_or("unknown".to_owned(), units::count));
    let limit = check.max_ratio.map_or("no limit".to_owned(), |limit| format!("at most {limit}×"));
    format!("{} {base} → {new} ({limit})", noun(check.cost))
}

pub fn relaxed(change: Relaxed) -> String {
    match change {
        Relaxed::Threshold { base, new } => {
            format!("threshold {} → {}", units::percent(base), units::percent(new))
        }
        Relaxed::Cost { cost, base, new: Some(new) } => format!("{} {base} → {new}", cost.key()),
        Relaxed::Cost { cost, base, new: None } => format!("{} {base} → no limit", cost.key()),
        Relaxed::Gate => "now only reported".to_owned(),
    }
}

/// The `[[accept]]` entry that would let these failed comparisons through. Its empty `why` is
/// refused until someone fills it in.
pub fn accepting(rows: &[&Comparison]) -> Vec<String> {
    let round_up = |ratio: f64| (ratio * 100.0).ceil() / 100.0;
    let ratios = rows.iter().flat_map(|row| row.ratios());
    let highest = ratios.map(|ratio| ratio.high.unwrap_or(ratio.median)).reduce(f64::max);
    let mut limits = vec![format!("max_ratio = {:?}", round_up(highest.unwrap_or(1.0) * HEADROOM))];
    for cost in Cost::ALL {
        let checks = rows.iter().flat_map(|row| &row.costs);
        let failed = checks.filter(|check| check.cost == cost && check.verdict == Verdict::Fail);
        let ratio = |check: &CostCheck| {
            check.new.zip(check.base).map_or(f64::INFINITY, |(new, base)| new / base)
        };
        let highest = failed.map(ratio).reduce(f64::max);
        limits.extend(highest.map(|ratio| format!("{} = {:?}", cost.key(), round_up(ratio))));
    }
    entry(rows.iter().map(|row| row.name.as_str()), limits)
}

/// Files of 0.2.0 do not name the file.
pub fn how_to_accept(file: Option<String>) -> String {
    format!(
        "If this is intended, add to {}:",
        file.as_deref().unwrap_or("the package's benchgate.toml")
    )
}

pub fn accepting_removal<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    entry(names, vec!["removed = true".to_owned()])
}

fn entry<'a>(names: impl IntoIterator<Item = &'a str>, limits: Vec<String>) -> Vec<String> {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if is_invisible(c) => format!("\\u{:04x}", u32::from(c)),
        _ => c.to_string(),
    };
    let quoted = |name: &str| format!("\"{}\"", name.chars().map(escape).collect::<String>());
    let names: BTreeSet<_> = names.into_iter().map(quoted).collect();
    let mut lines = vec!["[[accept]]".to_owned()];
    match Vec::from_iter(names).as_slice() {
        [only] => lines.push(format!("bench = {only}")),
        several => {
            lines.push("bench = [".to_owned());
            lines.extend(several.iter().map(|name| format!("  {name},")));
            lines.push("]".to_owned());
        }
    }
    lines.extend(limits);
    lines.push("why = \"\"  # the reason for the trade".to_owned());
    lines
}
