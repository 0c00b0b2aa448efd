//! Is a three-element `vec!` optimised away when its sum is passed to a call that may panic?
//! <https://github.com/rust-lang/rust/issues/97217>
//!
//! ```benchgate
//! [[count]]
//! bench = "acmp::reports::summed_vec::reported"
//! max_allocations = 0
//! ```
#![expect(clippy::useless_vec, reason = "the `Vec` is what is measured")]

use suite::{Kernels, Report, each};

/// A value, and a function that the compiler cannot see into.
pub type Input = (u16, fn(u32) -> u32);

/// Sums a `Vec`, which lives until after the call.
#[inline(never)]
pub fn reported(inputs: &[Input], outputs: &mut [u32]) {
    each(inputs, outputs, |&(value, consume), result| {
        let values = vec![value.into(), 2, 3];
        *result = consume(values.iter().sum());
    });
}

/// Sums an array.
#[inline(never)]
pub fn twin(inputs: &[Input], outputs: &mut [u32]) {
    each(inputs, outputs, |&(value, consume), result| {
        let values = [value.into(), 2, 3];
        *result = consume(values.iter().sum());
    });
}

pub(super) const REPORT: &dyn Report = &Kernels {
    path: module_path!(),
    case: |rng| ((rng.u16(..), u32::swap_bytes as fn(u32) -> u32), 0),
    reported,
    twin,
};
