//! Is a sum over a `u32` newtype vectorised, as one over `u32` is?
//! <https://github.com/rust-lang/rust/issues/24963>
//!
//! ```benchgate
//! [[code]]
//! bench = "inline::reports::newtype_sum::reported"
//! vector = true
//! ```

use suite::{Kernels, Report, each};
use zerocopy::{Immutable, IntoBytes};

/// A `u32` under another name.
#[derive(Clone, Copy, IntoBytes, Immutable)]
#[repr(transparent)]
pub struct Metres(u32);

/// Folds the newtype.
#[inline(never)]
pub fn reported(inputs: &[[Metres; 500]], outputs: &mut [u32]) {
    each(inputs, outputs, |values, sum| {
        *sum = values.iter().fold(Metres(0), |sum, value| Metres(sum.0.wrapping_add(value.0))).0
    });
}

/// Folds the bare integer.
#[inline(never)]
pub fn twin(inputs: &[[Metres; 500]], outputs: &mut [u32]) {
    each(inputs, outputs, |values, sum| {
        let values: &[u32; 500] = zerocopy::transmute_ref!(values);
        *sum = values.iter().fold(0, |sum: u32, &value| sum.wrapping_add(value));
    });
}

pub(super) const REPORT: &dyn Report = &Kernels {
    path: module_path!(),
    case: |rng| (std::array::from_fn(|_| Metres(rng.u32(..))), 0),
    reported,
    twin,
};
