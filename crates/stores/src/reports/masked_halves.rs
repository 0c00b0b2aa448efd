//! When both halves of a word are set by masks, is the code as short as two plain stores?
//! <https://github.com/llvm/llvm-project/issues/53785>
//!
//! ```benchgate
//! [[code]]
//! bench = "stores::reports::masked_halves::reported"
//! versus = "stores::reports::masked_halves::twin"
//! max_extra_instructions = 0
//! known_broken = "*"
//! ```

use suite::{Kernels, Report, each};

/// Sets each half as C sets a bit field.
#[inline(never)]
pub fn reported(inputs: &[i8], outputs: &mut [u32]) {
    each(inputs, outputs, |&value, word| {
        let value = i32::from(value) as u32;
        *word = (*word & 0xFFFF_0000) | (value & 0xFFFF);
        *word = (*word & 0xFFFF) | (value.wrapping_add(1) << 16);
    });
}

/// Stores each half.
#[inline(never)]
pub fn twin(inputs: &[i8], outputs: &mut [u32]) {
    each(inputs, outputs, |&value, word| {
        let halves: &mut [u16; 2] = zerocopy::transmute_mut!(word);
        let low = usize::from(cfg!(target_endian = "big"));
        halves[low] = value as u16;
        halves[1 - low] = (value as u16).wrapping_add(1);
    });
}

pub(super) const REPORT: &dyn Report =
    &Kernels { path: module_path!(), case: |rng| (rng.i8(..), rng.u32(..)), reported, twin };
