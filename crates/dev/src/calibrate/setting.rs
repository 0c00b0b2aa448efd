//! What every trial is given, and what it gives back.

use std::path::PathBuf;

use crate::gate::{self, Gate};

pub struct Setting {
    pub gate: Gate,
    pub percent: u32,
}

pub struct Row {
    pub trial: String,
    pub result: String,
    pub target: &'static str,
    pub is_met: bool,
}

impl Setting {
    /// How many of a trial's `full` runs to make.
    pub fn runs(&self, full: u32) -> u32 {
        (full * self.percent).div_ceil(100)
    }
}

/// The package whose true ratios are known.
pub fn known_work() -> PathBuf {
    gate::workspace().join("calibration")
}
