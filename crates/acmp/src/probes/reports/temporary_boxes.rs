//! Are two temporary boxes optimised away when a third is kept?
//! <https://github.com/rust-lang/rust/issues/106871>
//!
//! ```benchgate
//! [[count]]
//! bench = "acmp::reports::temporary_boxes::reported"
//! versus = "acmp::reports::temporary_boxes::twin"
//! max_extra_allocations = 0
//! ```

use std::hint::black_box;

use suite::{Kernels, Report, each};

/// Boxes both operands, and their sum.
#[inline(never)]
pub fn reported(inputs: &[[u32; 2]], outputs: &mut [u32]) {
    each(inputs, outputs, |&[left, right], sum| {
        let (left, right) = (Box::new(left), Box::new(right));
        *sum = *black_box(Box::new(left.wrapping_add(*right)));
    });
}

/// Boxes only the sum.
#[inline(never)]
pub fn twin(inputs: &[[u32; 2]], outputs: &mut [u32]) {
    each(inputs, outputs, |&[left, right], sum| {
        *sum = *black_box(Box::new(left.wrapping_add(right)))
    });
}

pub(super) const REPORT: &dyn Report =
    &Kernels { path: module_path!(), case: |rng| ([rng.u32(..), rng.u32(..)], 0), reported, twin };
