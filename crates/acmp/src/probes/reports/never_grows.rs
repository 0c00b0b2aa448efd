//! Is a `Vec` that can never outgrow its capacity optimised away?
//! <https://github.com/rust-lang/rust/issues/118563>
//!
//! ```benchgate
//! [[code]]
//! bench = "acmp::reports::never_grows::reported"
//! allocates = false
//! known_broken = "*"
//! ```

use std::hint::black_box;

use suite::{Kernels, Report, each};

/// Pushes and pops each value.
#[inline(never)]
pub fn reported(inputs: &[[u64; 8]], outputs: &mut [u64]) {
    each(inputs, outputs, |values, sum| {
        let mut held = Vec::with_capacity(1);
        *sum = 0;
        for &value in black_box(&values[..]) {
            held.push(value);
            *sum ^= held.pop().unwrap_or(0);
        }
    });
}

/// Uses each value directly.
#[inline(never)]
pub fn twin(inputs: &[[u64; 8]], outputs: &mut [u64]) {
    each(inputs, outputs, |values, sum| {
        *sum = 0;
        for &value in black_box(&values[..]) {
            *sum ^= value;
        }
    });
}

pub(super) const REPORT: &dyn Report = &Kernels {
    path: module_path!(),
    case: |rng| (std::array::from_fn(|_| rng.u64(..)), 0),
    reported,
    twin,
};
