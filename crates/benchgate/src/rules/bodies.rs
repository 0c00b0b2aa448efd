//! The keys of each kind of rule.

use anyhow::{Context, Result, bail, ensure};

use super::Names;
use super::fields::{self, Fields};
use crate::model::results::{Direction, Limit, Quantity, RuleKind};

const COUNTED: [Quantity; 4] =
    [Quantity::Instructions, Quantity::Loads, Quantity::Stores, Quantity::Allocations];
const IN_CODE: [Quantity; 4] =
    [Quantity::Instructions, Quantity::Loads, Quantity::Stores, Quantity::StackBytes];

pub struct Body {
    pub subject: String,
    pub names: Names,
    pub versus: Option<String>,
    pub limits: Vec<Limit>,
}

pub fn read(kind: RuleKind, fields: &mut Fields) -> Result<Body> {
    let function = if kind == RuleKind::Code { fields.text("function") } else { None };
    let (bench, versus) = (fields.text("bench"), fields.text("versus"));
    let limits = match kind {
        RuleKind::Time => vec![time(fields, versus.is_some())?],
        RuleKind::Count => count(fields, versus.is_some())?,
        RuleKind::Code => code(fields, versus.is_some())?,
    };
    let (subject, names) = match (function, bench) {
        (Some(function), None) => (function, Names::Functions),
        (None, bench) if kind != RuleKind::Code => {
            (bench.context("the rule has no `bench`")?, Names::Benchmarks)
        }
        (None, Some(bench)) => (bench, Names::Benchmarks),
        _ => bail!("the rule needs either `function` or `bench`"),
    };
    Ok(Body { subject, names, versus, limits })
}

fn time(fields: &mut Fields, has_versus: bool) -> Result<Limit> {
    let ratio = fields.bounds("_ratio", fields::positive);
    let absolute = fields.bounds("", fields::time_ns);
    match (has_versus, ratio, absolute) {
        (true, Some(bounds), None) => Ok(Limit::Ratio(bounds)),
        (false, None, Some(bounds)) => Ok(Limit::Time(bounds)),
        (false, Some(_), _) => bail!("`min_ratio` and `max_ratio` need a `versus`"),
        (true, _, Some(_)) => bail!("with `versus`, the limits are `min_ratio` and `max_ratio`"),
        (_, None, None) => {
            bail!("the rule has no limit: give `max_ratio` or `min_ratio`, or `max` or `min`")
        }
    }
}

/// Keys such as `max_loads`.
fn amounts(fields: &mut Fields, quantities: [Quantity; 4]) -> Vec<Limit> {
    let limit = |quantity: Quantity| {
        let bounds = fields.bounds(&format!("_{}", quantity.key()), fields::non_negative)?;
        Some(Limit::Amount(quantity, bounds))
    };
    quantities.into_iter().filter_map(limit).collect()
}

/// Keys such as `max_extra_loads`.
fn extras(fields: &mut Fields, quantities: [Quantity; 4]) -> Vec<Limit> {
    let limit = |quantity: Quantity| {
        let bounds = fields.bounds(&format!("_extra_{}", quantity.key()), fields::number)?;
        Some(Limit::Extra(quantity, bounds))
    };
    quantities.into_iter().filter_map(limit).collect()
}

fn count(fields: &mut Fields, has_versus: bool) -> Result<Vec<Limit>> {
    let (own, extra) = (amounts(fields, COUNTED), extras(fields, COUNTED));
    let (limits, misplaced) = if has_versus { (extra, own) } else { (own, extra) };
    ensure!(
        misplaced.is_empty(),
        "limits such as `max_extra_loads` go with `versus`, and `max_loads` without"
    );
    ensure!(!limits.is_empty(), "the rule has no limit, such as `max_instructions`");
    Ok(limits)
}

fn code(fields: &mut Fields, has_versus: bool) -> Result<Vec<Limit>> {
    let mut limits = Vec::new();
    for (suffix, direction) in
        [("_store_bytes", Direction::Store), ("_load_bytes", Direction::Load)]
    {
        let bounds = fields.bounds(suffix, fields::positive);
        limits.extend(bounds.map(|bounds| Limit::Widths(direction, bounds)));
    }
    limits.extend(amounts(fields, IN_CODE));
    limits.extend(fields.flag("vector").map(Limit::Vector));
    limits.extend(fields.flag("allocates").map(Limit::Allocates));
    limits.extend(fields.flag("panics").map(Limit::Panics));
    limits.extend(fields.texts("calls").into_iter().map(Limit::Calls));
    limits.extend(fields.texts("never_calls").into_iter().map(Limit::NeverCalls));
    let extra = extras(fields, IN_CODE);
    ensure!(has_versus || extra.is_empty(), "limits such as `max_extra_stores` go with `versus`");
    ensure!(
        !has_versus || !extra.is_empty(),
        "`versus` needs a limit such as `max_extra_instructions`"
    );
    limits.extend(extra);
    ensure!(!limits.is_empty(), "the rule has no limit, such as `min_store_bytes` or `allocates`");
    Ok(limits)
}
