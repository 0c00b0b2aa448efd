//! What one iteration executes.

use serde::{Deserialize, Serialize};

use super::Quantity;

/// Counts for one iteration. A value that could not be measured is `None`, never 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    /// Instructions executed, by Callgrind.
    pub instructions: f64,
    /// Memory reads, the stack's too.
    pub loads: f64,
    /// Memory writes, the stack's too.
    pub stores: f64,
    /// Misses in a simulated 32 KiB data cache.
    pub simulated_l1_misses: Option<f64>,
    /// Calls that allocate or reallocate.
    pub allocations: Option<f64>,
    /// Cycles, by the hardware's counters, as are the rest.
    pub cycles: Option<f64>,
    /// Cycles for each instruction.
    pub cpi: Option<f64>,
    /// Reads of the first-level data cache.
    pub l1_loads: Option<f64>,
    /// Those that missed it.
    pub l1_misses: Option<f64>,
}

impl Counts {
    /// The count that a rule's key stands for.
    pub fn get(&self, quantity: Quantity) -> Option<f64> {
        match quantity {
            Quantity::Instructions => Some(self.instructions),
            Quantity::Loads => Some(self.loads),
            Quantity::Stores => Some(self.stores),
            Quantity::Allocations => self.allocations,
            Quantity::StackBytes => None,
        }
    }
}

/// One field of [`Counts`].
#[derive(Clone, Copy, Debug)]
pub struct Metric {
    /// Its key in rules, JSON and CSV.
    pub key: &'static str,
    /// Whether it is a number of events, and not a rate.
    pub is_total: bool,
    /// Reads it.
    pub of: fn(&Counts) -> Option<f64>,
}

impl Metric {
    /// The counts that do not depend on where memory lies, so that rules can gate on them.
    pub const EXACT: [Self; 4] = [Self::ALL[0], Self::ALL[1], Self::ALL[2], Self::ALL[3]];

    /// Every field.
    pub const ALL: [Self; 9] = [
        Self { key: "instructions", is_total: true, of: |counts| Some(counts.instructions) },
        Self { key: "loads", is_total: true, of: |counts| Some(counts.loads) },
        Self { key: "stores", is_total: true, of: |counts| Some(counts.stores) },
        Self { key: "allocations", is_total: true, of: |counts| counts.allocations },
        Self {
            key: "simulated_l1_misses",
            is_total: true,
            of: |counts| counts.simulated_l1_misses,
        },
        Self { key: "cycles", is_total: true, of: |counts| counts.cycles },
        Self { key: "cpi", is_total: false, of: |counts| counts.cpi },
        Self { key: "l1_loads", is_total: true, of: |counts| counts.l1_loads },
        Self { key: "l1_misses", is_total: true, of: |counts| counts.l1_misses },
    ];
}

/// What a Divan counter counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Counter {
    /// `BytesCount`.
    Bytes,
    /// `CharsCount`.
    Chars,
    /// `CyclesCount`.
    Cycles,
    /// `ItemsCount`.
    Items,
}

impl Counter {
    /// Every kind.
    pub const ALL: [Self; 4] = [Self::Bytes, Self::Chars, Self::Cycles, Self::Items];
}

/// The figures of Divan's `AllocProfiler` for one iteration.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    /// Calls that allocate or reallocate.
    pub allocations: f64,
    /// The bytes that those calls add.
    pub allocated_bytes: f64,
    /// The most bytes that one iteration has allocated at once.
    pub peak_bytes: Option<f64>,
}
