//! Is a derived `==` on four `u8` fields one comparison, once it is inlined?
//! <https://github.com/rust-lang/rust/issues/106269>
//!
//! In a function of its own, as in the thread and in `eq_four_bools`, it is. Here it is inlined
//! into a loop, where the four comparisons stay apart.
//!
//! ```benchgate
//! [[code]]
//! bench = "inline::reports::eq_four_bytes::reported"
//! versus = "inline::reports::eq_four_bytes::twin"
//! max_extra_loads = 0
//! known_broken = "*"
//! ```

use super::nearly_equal;
use suite::{Kernels, Report, each};
use zerocopy::{Immutable, IntoBytes};

/// Four bytes, with no padding.
#[derive(PartialEq, IntoBytes, Immutable)]
#[repr(C)]
pub struct Colour(u8, u8, u8, u8);

/// The derived comparison.
#[inline(never)]
pub fn reported(inputs: &[[Colour; 2]], outputs: &mut [bool]) {
    each(inputs, outputs, |[left, right], same| *same = left == right);
}

/// A comparison of the bytes.
#[inline(never)]
pub fn twin(inputs: &[[Colour; 2]], outputs: &mut [bool]) {
    each(inputs, outputs, |[left, right], same| *same = left.as_bytes() == right.as_bytes());
}

pub(super) const REPORT: &dyn Report = &Kernels {
    path: module_path!(),
    case: |rng| (nearly_equal(rng).map(|[a, b, c, d]| Colour(a, b, c, d)), false),
    reported,
    twin,
};
