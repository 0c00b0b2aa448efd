//! Is `==` on a tuple of eight bytes one comparison, as it is on an array?
//! <https://github.com/rust-lang/rust/issues/83585>
//!
//! ```benchgate
//! [[code]]
//! bench = "inline::reports::eq_byte_tuple::reported"
//! min_load_bytes = 8
//! ```

use super::nearly_equal;
use suite::{Kernels, Report, each};

/// Eight bytes.
pub type Tuple = (u8, u8, u8, u8, u8, u8, u8, u8);

/// The comparison, in a function of its own, as the thread has it.
#[inline(never)]
pub fn are_equal(left: &Tuple, right: &Tuple) -> bool {
    left == right
}

/// What it should compile to.
#[inline(never)]
pub fn have_equal_bytes(left: &Tuple, right: &Tuple) -> bool {
    <[u8; 8]>::from(*left) == <[u8; 8]>::from(*right)
}

/// Compares the tuples.
#[inline(never)]
pub fn reported(inputs: &[[Tuple; 2]], outputs: &mut [bool]) {
    each(inputs, outputs, |[left, right], same| *same = are_equal(left, right));
}

/// Compares them as arrays.
#[inline(never)]
pub fn twin(inputs: &[[Tuple; 2]], outputs: &mut [bool]) {
    each(inputs, outputs, |[left, right], same| *same = have_equal_bytes(left, right));
}

pub(super) const REPORT: &dyn Report = &Kernels {
    path: module_path!(),
    case: |rng| (nearly_equal::<8>(rng).map(Tuple::from), false),
    reported,
    twin,
};
