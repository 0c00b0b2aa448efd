//! Times, counts and throughput.

use crate::model::Pair;
use crate::model::results::{Benchmark, Counter, Edited, Estimate, Memory, Metric};
use crate::model::units;

pub const NOT_MEASURED: &str = "not measured";

/// `1.020× [0.990×, 1.040×]`.
pub fn estimate(estimate: Option<Estimate>, show: fn(f64) -> String) -> String {
    match estimate {
        Some(known) => format!("{} {}", show(known.median), interval(known, show)),
        None => NOT_MEASURED.to_owned(),
    }
}

pub fn median(estimate: Option<Estimate>, show: fn(f64) -> String) -> String {
    estimate.map_or(NOT_MEASURED.to_owned(), |estimate| show(estimate.median))
}

pub fn interval(estimate: Estimate, show: fn(f64) -> String) -> String {
    match estimate.interval() {
        Some((low, high)) => format!("[{}, {}]", show(low), show(high)),
        None => "[too few rounds]".to_owned(),
    }
}

/// `+12.5%`; nothing where there is no change, or nothing to divide by.
pub fn change(values: Pair<f64>) -> String {
    if values.base == values.new || values.base == 0.0 {
        return String::new();
    }
    let percent = 100.0 * (values.new / values.base - 1.0);
    format!("{}{}%", if percent > 0.0 { "+" } else { "" }, units::count(percent))
}

pub fn throughput(benchmark: &Benchmark) -> String {
    let each = Counter::ALL.into_iter().filter_map(|counter| {
        let unit = match counter {
            Counter::Bytes => "B/s",
            Counter::Chars => "char/s",
            Counter::Cycles => "Hz",
            Counter::Items => "item/s",
        };
        Some(units::with_prefix(benchmark.per_second(counter)?, unit))
    });
    each.collect::<Vec<_>>().join(", ")
}

/// What a ratio is for, where the sides' counters differ.
pub fn per(counter: Counter) -> &'static str {
    match counter {
        Counter::Bytes => "per byte",
        Counter::Chars => "per char",
        Counter::Cycles => "per cycle",
        Counter::Items => "per item",
    }
}

/// A few words for the row of an edited benchmark, with none of the user's text.
pub fn edited(edited: &Edited) -> String {
    match edited {
        Edited::Checked { ratio, .. } => {
            format!("edited; {} against the old library", median(*ratio, units::ratio))
        }
        Edited::Unchecked { .. } => "edited; could not be checked".to_owned(),
    }
}

/// One figure of an iteration, besides its time.
#[derive(Clone, Copy)]
pub enum Figure {
    Count(Metric),
    Counter(Counter),
    Allocations,
    AllocatedBytes,
    PeakBytes,
}

impl Figure {
    pub fn all() -> impl Iterator<Item = Self> {
        let memory = [Self::Allocations, Self::AllocatedBytes, Self::PeakBytes];
        Metric::ALL
            .map(Self::Count)
            .into_iter()
            .chain(Counter::ALL.map(Self::Counter))
            .chain(memory)
    }

    /// Its name in CSV and JMH, and as a heading.
    pub fn key(self) -> &'static str {
        match self {
            Self::Count(metric) => metric.key,
            Self::Counter(Counter::Bytes) => "bytes_processed",
            Self::Counter(Counter::Chars) => "chars_processed",
            Self::Counter(Counter::Cycles) => "cycles_processed",
            Self::Counter(Counter::Items) => "items_processed",
            Self::Allocations => "profiled_allocations",
            Self::AllocatedBytes => "allocated_bytes",
            Self::PeakBytes => "peak_bytes",
        }
    }

    pub fn of(self, benchmark: &Benchmark) -> Option<f64> {
        let memory: Option<Memory> = benchmark.memory;
        match self {
            Self::Count(metric) => benchmark.counts.as_ref().and_then(metric.of),
            Self::Counter(counter) => benchmark.counters.get(&counter).copied(),
            Self::Allocations => memory.map(|memory| memory.allocations),
            Self::AllocatedBytes => memory.map(|memory| memory.allocated_bytes),
            Self::PeakBytes => memory?.peak_bytes,
        }
    }

    pub fn is_in_bytes(self) -> bool {
        matches!(self, Self::Counter(Counter::Bytes) | Self::AllocatedBytes | Self::PeakBytes)
    }

    pub fn show(self, value: Option<f64>) -> String {
        value.map_or("n/a".to_owned(), if self.is_in_bytes() { units::bytes } else { units::count })
    }

    /// Those that either side has, with both sides' values.
    pub fn of_both(sides: Pair<&Benchmark>) -> impl Iterator<Item = (Self, Pair<Option<f64>>)> {
        let all = Self::all().map(move |figure| (figure, sides.map(|side| figure.of(side))));
        all.filter(|(_, values)| values.base.or(values.new).is_some())
    }

    /// Whether the sides differ by more than rounding or the measuring itself accounts for.
    pub fn differs(self, values: Pair<Option<f64>>) -> bool {
        let noise = match self {
            Self::Count(metric) if Metric::EXACT.iter().any(|exact| exact.key == metric.key) => 0.0,
            Self::Count(_) => 0.02,
            _ => 0.002,
        };
        let is_large =
            values.both().is_none_or(|both| (both.new - both.base).abs() > noise * both.base);
        is_large && self.show(values.base) != self.show(values.new)
    }
}
