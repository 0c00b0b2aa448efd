//! What every trial is given, and what it gives back.

use std::cell::OnceCell;
use std::path::PathBuf;

use anyhow::Result;

use crate::gate::{self, Gate};

/// Release 0.2.0, whose figures stand beside today's.
const PREVIOUS_RELEASE: &str = "cd332e8";

pub struct Setting {
    pub gate: Gate,
    percent: u32,
    previous: OnceCell<Gate>,
}

pub struct Row {
    pub trial: String,
    pub result: String,
    pub target: &'static str,
    pub is_met: bool,
}

impl Setting {
    pub fn new(percent: u32) -> Result<Self> {
        Ok(Self { gate: Gate::build()?, percent, previous: OnceCell::new() })
    }

    /// How many of a trial's `full` runs to make.
    pub fn runs(&self, full: u32) -> u32 {
        (full * self.percent).div_ceil(100)
    }

    pub fn previous(&self) -> Result<&Gate> {
        if let Some(gate) = self.previous.get() {
            return Ok(gate);
        }
        let built = self.gate.build_release(PREVIOUS_RELEASE)?;
        Ok(self.previous.get_or_init(|| built))
    }
}

/// The package whose true ratios are known.
pub fn known_work() -> PathBuf {
    gate::workspace().join("crates/dev/calibration")
}
