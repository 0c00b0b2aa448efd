//! Are two `u32` halves, the high one first, read as one `u64`?
//! <https://github.com/llvm/llvm-project/issues/167314>
//!
//! ```benchgate
//! [[code]]
//! bench = "stores::reports::swapped_halves::reported"
//! versus = "stores::reports::swapped_halves::twin"
//! max_extra_loads = 0
//! known_broken = "*"
//! ```

use suite::{Kernels, Report, each};

/// A load of each half.
#[inline(never)]
pub fn reported(inputs: &[[u32; 2]], outputs: &mut [u64]) {
    each(inputs, outputs, |halves, value| {
        *value = (u64::from(halves[0]) << 32) | u64::from(halves[1])
    });
}

/// One load, and a rotation.
#[inline(never)]
pub fn twin(inputs: &[[u32; 2]], outputs: &mut [u64]) {
    each(inputs, outputs, |halves, value| {
        let whole: u64 = zerocopy::transmute!(*halves);
        *value = if cfg!(target_endian = "little") { whole.rotate_left(32) } else { whole };
    });
}

pub(super) const REPORT: &dyn Report =
    &Kernels { path: module_path!(), case: |rng| ([rng.u32(..), rng.u32(..)], 0), reported, twin };
