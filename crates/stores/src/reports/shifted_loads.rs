//! Are byte loads merged when their shifts share a part that is not constant?
//! <https://github.com/llvm/llvm-project/issues/215495>
//!
//! ```benchgate
//! [[code]]
//! bench = "stores::reports::shifted_loads::reported"
//! versus = "stores::reports::shifted_loads::twin"
//! max_extra_loads = 0
//! known_broken = "*"
//! ```

use suite::bytes;
use suite::{Kernels, Report, each};

/// Shifts each byte to its place in a bit buffer.
#[inline(never)]
pub fn reported(inputs: &[([u8; 4], u32)], outputs: &mut [u64]) {
    each(inputs, outputs, |(bytes, free), bits| {
        let byte = |index: usize| u64::from(bytes[index]) << ((free % 32) + 24 - 8 * index as u32);
        *bits = byte(0) | byte(1) | byte(2) | byte(3);
    });
}

/// Loads the word, and shifts it once.
#[inline(never)]
pub fn twin(inputs: &[([u8; 4], u32)], outputs: &mut [u64]) {
    each(inputs, outputs, |(bytes, free), bits| {
        *bits = u64::from(u32::from_be_bytes(*bytes)) << (free % 32)
    });
}

pub(super) const REPORT: &dyn Report =
    &Kernels { path: module_path!(), case: |rng| ((bytes(rng), rng.u32(..32)), 0), reported, twin };
