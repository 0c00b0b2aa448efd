//! Does setting one byte of a word by masks become a store of that byte?
//! <https://github.com/llvm/llvm-project/issues/199165>
//!
//! ```benchgate
//! [[code]]
//! bench = "stores::reports::masked_byte::reported"
//! versus = "stores::reports::masked_byte::twin"
//! max_extra_loads = 0
//! ```

use suite::{Kernels, Report, each};
use zerocopy::IntoBytes;

/// Reads the word, replaces its third byte, and writes it back.
#[inline(never)]
pub fn reported(inputs: &[u32], outputs: &mut [u32]) {
    each(inputs, outputs, |&value, word| {
        *word = (*word & 0xFF00_FFFF) | ((value << 16) & 0x00FF_0000)
    });
}

/// Stores the byte.
#[inline(never)]
pub fn twin(inputs: &[u32], outputs: &mut [u32]) {
    each(inputs, outputs, |&value, word| {
        word.as_mut_bytes()[if cfg!(target_endian = "little") { 2 } else { 1 }] = value as u8
    });
}

pub(super) const REPORT: &dyn Report =
    &Kernels { path: module_path!(), case: |rng| (rng.u32(..), rng.u32(..)), reported, twin };
