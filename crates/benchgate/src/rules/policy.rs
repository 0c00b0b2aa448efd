//! The policy of `compare`: its `[[compare]]` and `[[accept]]` entries.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use toml::Value;

use super::fields::{self, Fields};
use crate::model::pattern::Pattern;
use crate::model::results::Cost;

/// A `[[compare]]` entry.
#[derive(Debug)]
pub struct Policy {
    pub bench: Pattern,
    pub threshold: Option<f64>,
    pub max_ratios: BTreeMap<Cost, f64>,
    pub gate: bool,
    /// Its file and line.
    pub place: String,
}

/// One benchmark or pattern of an `[[accept]]` entry.
#[derive(Debug)]
pub struct Acceptance {
    pub bench: Pattern,
    /// Raises the limit on time, and those on costs.
    pub max_ratio: Option<f64>,
    /// Each raises the limit on one cost, and may be infinite.
    pub max_ratios: BTreeMap<Cost, f64>,
    pub removed: bool,
    /// On one line, so that wrapping it anew does not make a new entry.
    pub why: String,
    pub place: String,
}

fn bench(written: Option<String>) -> Result<Pattern> {
    Pattern::new(
        &written.context("the entry has no `bench`; write bench = \"*\" for every benchmark")?,
    )
}

fn max_ratios(fields: &mut Fields, read: fn(Value) -> Result<f64>) -> BTreeMap<Cost, f64> {
    Cost::ALL.into_iter().filter_map(|cost| Some((cost, fields.take(cost.key(), read)?))).collect()
}

/// A cost that was 0 can rise only by an infinite ratio.
fn positive_or_infinite(value: Value) -> Result<f64> {
    if value.as_float() == Some(f64::INFINITY) {
        Ok(f64::INFINITY)
    } else {
        fields::positive(value)
    }
}

impl Policy {
    pub(super) fn read(fields: &mut Fields, place: String) -> Result<Self> {
        let written = fields.text("bench");
        let threshold = fields.take("threshold", fields::percentage);
        let max_ratios = max_ratios(fields, fields::positive);
        let gate = fields.flag("gate");
        fields.text("why");
        let bench = bench(written)?;
        ensure!(
            threshold.is_some() || gate.is_some() || !max_ratios.is_empty(),
            "the entry sets nothing: give `threshold`, `gate` or a limit such as `max_instructions_ratio`"
        );
        Ok(Self { bench, threshold, max_ratios, gate: gate.unwrap_or(true), place })
    }
}

impl Acceptance {
    pub(super) fn read(fields: &mut Fields, place: String) -> Result<Vec<Self>> {
        let written = fields.texts("bench");
        let max_ratio = fields.take("max_ratio", fields::positive);
        let max_ratios = max_ratios(fields, positive_or_infinite);
        let removed = fields.flag("removed").unwrap_or(false);
        let why =
            fields.text("why").unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
        bench(written.first().cloned())?;
        ensure!(!why.is_empty(), "the entry needs a `why` that gives the reason for the trade");
        ensure!(
            removed != (max_ratio.is_some() || !max_ratios.is_empty()),
            "the entry needs either `max_ratio` or `removed = true`"
        );
        let each = |written: &String| {
            let (max_ratios, why, place) = (max_ratios.clone(), why.clone(), place.clone());
            Ok(Self { bench: Pattern::new(written)?, max_ratio, max_ratios, removed, why, place })
        };
        written.iter().map(each).collect()
    }

    /// Whether it is the same entry, wherever it stands.
    pub fn is_same_as(&self, other: &Self) -> bool {
        (self.bench.as_str(), self.max_ratio, &self.max_ratios, self.removed, &self.why)
            == (other.bench.as_str(), other.max_ratio, &other.max_ratios, other.removed, &other.why)
    }
}
