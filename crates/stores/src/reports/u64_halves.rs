//! Are the halves of a `u64`, stored one by one, merged again?
//! <https://github.com/llvm/llvm-project/issues/72743>
//!
//! This is the thread's reduced form. Its reporter saw the miss only within a larger function.
//!
//! ```benchgate
//! [[code]]
//! bench = "stores::reports::u64_halves::reported"
//! min_store_bytes = 8
//! ```

use suite::{Kernels, Report, each};

/// A store of each half.
#[inline(never)]
pub fn reported(inputs: &[u64], outputs: &mut [[u32; 2]]) {
    each(inputs, outputs, |&value, dst| {
        dst[0] = value as u32;
        dst[1] = (value >> 32) as u32;
    });
}

/// One store.
#[inline(never)]
pub fn twin(inputs: &[u64], outputs: &mut [[u32; 2]]) {
    each(inputs, outputs, |&value, dst| {
        let low_first = if cfg!(target_endian = "little") { value } else { value.rotate_left(32) };
        *dst = zerocopy::transmute!(low_first);
    });
}

pub(super) const REPORT: &dyn Report =
    &Kernels { path: module_path!(), case: |rng| (rng.u64(..), [0; 2]), reported, twin };
