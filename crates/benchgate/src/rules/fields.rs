//! The keys of one TOML table, taken one by one, so that any left over are known to be wrong.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use toml::{Spanned, Value};

use crate::model::results::Bounds;
use crate::model::units;
use crate::sys::text::suggestion;

pub type Table = BTreeMap<Spanned<String>, Value>;

/// The first error waits for [`Fields::finish`], as a mistyped key explains more than its absence.
pub struct Fields {
    table: Table,
    asked: Vec<String>,
    /// The offset of a bad value's key, and what is wrong with it.
    fault: Option<(usize, anyhow::Error)>,
}

impl Fields {
    pub fn new(table: Table) -> Self {
        Self { table, asked: Vec::new(), fault: None }
    }

    pub fn take<T>(&mut self, key: &str, read: impl FnOnce(Value) -> Result<T>) -> Option<T> {
        self.asked.push(key.to_owned());
        let (written, value) = self.table.remove_entry(key)?;
        let read = read(value).with_context(|| format!("`{key}`"));
        read.map_err(|error| self.fault.get_or_insert((written.span().start, error))).ok()
    }

    /// Accepts keys that are read elsewhere.
    pub fn allow(&mut self, keys: impl IntoIterator<Item = &'static str>) {
        for key in keys {
            self.take(key, Ok);
        }
    }

    pub fn text(&mut self, key: &str) -> Option<String> {
        self.take(key, text)
    }

    /// One string, or an array of them.
    pub fn texts(&mut self, key: &str) -> Vec<String> {
        let texts = self.take(key, |value| match value {
            Value::Array(values) => values.into_iter().map(text).collect(),
            value => Ok(vec![text(value)?]),
        });
        texts.unwrap_or_default()
    }

    pub fn flag(&mut self, key: &str) -> Option<bool> {
        self.take(key, |value| value.as_bool().context("it must be true or false"))
    }

    /// `min{suffix}` and `max{suffix}`, if either is there.
    pub fn bounds(&mut self, suffix: &str, read: fn(Value) -> Result<f64>) -> Option<Bounds> {
        let min = self.take(&format!("min{suffix}"), read);
        let max = self.take(&format!("max{suffix}"), |value| {
            let max = read(value)?;
            ensure!(min.is_none_or(|min| min <= max), "it is less than `min{suffix}`");
            Ok(max)
        });
        min.or(max).map(|_| Bounds { min, max })
    }

    /// Fails, with an offset in the file, if a key is unknown or a value bad.
    pub fn finish(self) -> Result<(), (usize, anyhow::Error)> {
        if let Some(key) = self.table.keys().next() {
            let nearest = suggestion(key.get_ref(), self.asked.iter().map(String::as_str));
            return Err((
                key.span().start,
                anyhow::anyhow!("unknown key `{}`{nearest}", key.get_ref()),
            ));
        }
        self.fault.map_or(Ok(()), Err)
    }
}

fn text(value: Value) -> Result<String> {
    match value {
        Value::String(text) => Ok(text.replace("\r\n", "\n")),
        _ => bail!("it must be text in quotes"),
    }
}

pub fn number(value: Value) -> Result<f64> {
    let number = value.as_float().or(value.as_integer().map(|integer| integer as f64));
    let number = number.context("it must be a number, without quotes")?;
    ensure!(number.is_finite(), "it must be a finite number, not {number}");
    Ok(number)
}

pub fn non_negative(value: Value) -> Result<f64> {
    Some(number(value)?).filter(|&number| number >= 0.0).context("it must not be negative")
}

pub fn positive(value: Value) -> Result<f64> {
    Some(number(value)?).filter(|&number| number > 0.0).context("it must be more than 0")
}

pub fn time_ns(value: Value) -> Result<f64> {
    let text =
        value.as_str().context("it must be a time with a unit, in quotes, such as \"40 ns\"")?;
    positive(units::parse_ns(text)?.into())
}

pub fn percentage(value: Value) -> Result<f64> {
    units::parse_percent(
        value.as_str().context("it must be a percentage in quotes, such as \"5%\"")?,
    )
}
