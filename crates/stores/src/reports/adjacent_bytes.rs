//! Are comparisons of two adjacent bytes with constants merged into one?
//! <https://github.com/llvm/llvm-project/issues/117853>
//!
//! ```benchgate
//! [[code]]
//! bench = "stores::reports::adjacent_bytes::reported"
//! min_load_bytes = 2
//! known_broken = "*"
//! ```

use suite::{Kernels, Report, each};

/// Compares each byte.
#[inline(never)]
pub fn reported(inputs: &[[u8; 2]], outputs: &mut [bool]) {
    each(inputs, outputs, |&[first, second], is_mark| *is_mark = first == 0xFF && second == 0xFE);
}

/// Compares both at once.
#[inline(never)]
pub fn twin(inputs: &[[u8; 2]], outputs: &mut [bool]) {
    each(inputs, outputs, |bytes, is_mark| *is_mark = u16::from_le_bytes(*bytes) == 0xFEFF);
}

pub(super) const REPORT: &dyn Report = &Kernels {
    path: module_path!(),
    case: |rng| ([rng.u8(254..), rng.u8(254..)], false),
    reported,
    twin,
};
