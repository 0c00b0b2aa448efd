//! Is a `u128` that is written byte by byte stored whole?
//! <https://github.com/rust-lang/rust/issues/135980>
//!
//! ```benchgate
//! [[code]]
//! bench = "stores::reports::u128_bytes::reported"
//! versus = "stores::reports::u128_bytes::twin"
//! max_extra_instructions = 2
//! known_broken = "*"
//! ```

use suite::{Kernels, Report, each};

/// A shift for each byte.
#[inline(never)]
pub fn reported(inputs: &[u128], outputs: &mut [[u8; 16]]) {
    each(inputs, outputs, |&value, dst| {
        *dst = std::array::from_fn(|index| (value >> (8 * index)) as u8)
    });
}

/// `to_le_bytes`.
#[inline(never)]
pub fn twin(inputs: &[u128], outputs: &mut [[u8; 16]]) {
    each(inputs, outputs, |&value, dst| *dst = value.to_le_bytes());
}

pub(super) const REPORT: &dyn Report =
    &Kernels { path: module_path!(), case: |rng| (rng.u128(..), [0; 16]), reported, twin };
