//! Are big-endian byte loads merged before the loop that holds them is vectorised?
//! <https://github.com/llvm/llvm-project/issues/215496>
//!
//! Instruction selection does merge them, so one value alone shows nothing. The report is about the
//! IR, in which the vectoriser still sees four loads.
//!
//! ```benchgate
//! [[code]]
//! bench = "stores::reports::be_byte_loads::reported"
//! vector = true
//! min_load_bytes = 4
//! known_broken = "*"
//! ```

use suite::bytes;
use suite::{Kernels, Report};

/// Shifts each byte into place.
#[inline(never)]
pub fn reported(inputs: &[[u8; 4]], outputs: &mut [u32]) {
    for (bytes, word) in inputs.iter().zip(outputs) {
        let byte = |index: usize| u32::from(bytes[index]);
        *word = (byte(0) << 24) | (byte(1) << 16) | (byte(2) << 8) | byte(3);
    }
}

/// `from_be_bytes`.
#[inline(never)]
pub fn twin(inputs: &[[u8; 4]], outputs: &mut [u32]) {
    for (bytes, word) in inputs.iter().zip(outputs) {
        *word = u32::from_be_bytes(*bytes);
    }
}

pub(super) const REPORT: &dyn Report =
    &Kernels { path: module_path!(), case: |rng| (bytes(rng), 0), reported, twin };
