//! Is an `Arc` that is made, read and dropped optimised away?
//! <https://github.com/rust-lang/rust/issues/97751>
//!
//! ```benchgate
//! [[code]]
//! bench = "acmp::reports::temporary_arc::reported"
//! allocates = false
//! known_broken = "*"
//! ```

use std::sync::Arc;

use suite::{Kernels, Report, each};

/// Adds two numbers through an `Arc`.
#[inline(never)]
pub fn reported(inputs: &[[u64; 2]], outputs: &mut [u64]) {
    each(inputs, outputs, |&pair, sum| {
        let shared = Arc::new(pair);
        *sum = shared[0].wrapping_add(shared[1]);
    });
}

/// Adds them directly.
#[inline(never)]
pub fn twin(inputs: &[[u64; 2]], outputs: &mut [u64]) {
    each(inputs, outputs, |&[left, right], sum| *sum = left.wrapping_add(right));
}

pub(super) const REPORT: &dyn Report =
    &Kernels { path: module_path!(), case: |rng| ([rng.u64(..), rng.u64(..)], 0), reported, twin };
