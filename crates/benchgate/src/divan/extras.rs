//! The lines under a row of Divan's table: throughput, and the figures of its `AllocProfiler`.

use std::collections::BTreeMap;

use crate::model::results::{Counter, Memory};

/// Divan cuts each figure off after four digits, so the product of two is low by up to this factor.
const MOST_CUT_OFF: f64 = 1.002;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Extras {
    /// For one iteration.
    pub counters: BTreeMap<Counter, f64>,
    /// Its peak is that of the median sample, which Divan divides by the sample size.
    pub memory: Option<Memory>,
}

/// `lines` follow a row whose mean time is `mean_ns`.
pub fn parse<'a>(lines: impl Iterator<Item = &'a str>, mean_ns: f64) -> Extras {
    let mut extras = Extras::default();
    let mut heading = "";
    for [first, median, mean] in lines.map_while(columns) {
        if first.ends_with(':') {
            heading = first;
            extras.memory.get_or_insert_default();
        }
        // The first sample is cold, and its peak would raise the mean.
        let figure = if heading == "max alloc:" { median } else { mean };
        let (number, unit) = figure.split_once(' ').unwrap_or((figure, ""));
        let Ok(number) = number.parse::<f64>() else { continue };
        let (scale, unit) = without_prefix(unit);
        if let Some(counter) = counter_of(unit) {
            let count = number * scale * mean_ns / 1e9;
            extras.counters.extend(count.is_finite().then(|| (counter, roundest(count))));
        } else if let Some(memory) = &mut extras.memory {
            match (heading, unit) {
                ("alloc:" | "grow:" | "shrink:", "") => memory.allocations += number,
                ("alloc:" | "grow:", "B") => memory.allocated_bytes += number * scale,
                ("max alloc:", "B") => memory.peak_bytes = Some(number * scale),
                _ => {}
            }
        }
    }
    extras
}

/// The columns are fastest, slowest, median and mean, and then two that only a row itself fills.
fn columns(line: &str) -> Option<[&str; 3]> {
    match Vec::from_iter(line.rsplit('│').take(6).map(str::trim))[..] {
        ["", "", mean, median, _, first] if !first.is_empty() && !first.contains('─') => {
            Some([first, median, mean])
        }
        _ => None,
    }
}

fn without_prefix(unit: &str) -> (f64, &str) {
    for (prefix, power) in ['K', 'M', 'G', 'T', 'P'].into_iter().zip(1..) {
        if let Some(rest) = unit.strip_prefix(prefix) {
            return if rest.starts_with("iB") {
                (1024f64.powi(power), &rest[1..])
            } else {
                (1000f64.powi(power), rest)
            };
        }
    }
    (1.0, unit)
}

fn counter_of(unit: &str) -> Option<Counter> {
    match unit {
        "B/s" => Some(Counter::Bytes),
        "char/s" => Some(Counter::Chars),
        "Hz" => Some(Counter::Cycles),
        "item/s" => Some(Counter::Items),
        _ => None,
    }
}

/// The whole number that `cut_off` most likely was: 4096 for 4094.6.
fn roundest(cut_off: f64) -> f64 {
    let mut steps: Vec<_> =
        (0..50).map(|n| 2f64.powi(n)).chain((1..15).map(|n| 10f64.powi(n))).collect();
    steps.sort_by(|a, b| b.total_cmp(a));
    let mut candidates =
        steps.into_iter().map(|step| (cut_off * (1.0 - 1e-9) / step).ceil() * step);
    candidates.find(|&whole| whole <= cut_off * MOST_CUT_OFF).unwrap_or(cut_off.round())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counters_and_allocations_are_means_and_the_peak_is_the_medians() {
        let line = |first: &str, mean: &str| format!("│      {first} │ 9 │ 9 │ {mean} │    │");
        let lines = [
            line("1 GB/s", "3.089 GiB/s"),
            line("1 Mitem/s", "810.3 Mitem/s"),
            line("max alloc:", ""),
            line("  1", "1"),
            "│        1 B │ 9 │ 2.048 KB │ 9 MB │    │".to_owned(),
            line("alloc:", ""),
            line("  1", "2"),
            line("  1 B", "3 KB"),
            line("dealloc:", ""),
            line("  1", "2"),
            line("  1 B", "3 KB"),
            line("grow:", ""),
            line("  1", "0.5"),
            line("  1 B", "16 B"),
            "╰─ next   │ │ │ │ │".to_owned(),
            line("1 Hz", "5 GHz"),
        ];
        let extras = parse(lines.iter().map(String::as_str), 1234.0);
        assert_eq!(extras.counters, [(Counter::Bytes, 4096.0), (Counter::Items, 1000.0)].into());
        assert_eq!(
            extras.memory,
            Some(Memory { allocations: 2.5, allocated_bytes: 3016.0, peak_bytes: Some(2048.0) })
        );
    }
}
