//! Is a derived `==` on two `u16` one comparison?
//! <https://github.com/rust-lang/rust/issues/140167>
//!
//! ```benchgate
//! [[code]]
//! bench = "inline::reports::eq_two_u16::reported"
//! versus = "inline::reports::eq_two_u16::twin"
//! max_extra_instructions = 1
//! known_broken = "*"
//! ```

use super::nearly_equal;
use suite::{Kernels, Report, each};
use zerocopy::{Immutable, IntoBytes};

/// Four bytes, with no padding.
#[derive(PartialEq, IntoBytes, Immutable)]
#[repr(C)]
pub struct Pair(u16, u16);

/// The derived comparison.
#[inline(never)]
pub fn reported(inputs: &[[Pair; 2]], outputs: &mut [bool]) {
    each(inputs, outputs, |[left, right], same| *same = left == right);
}

/// A comparison of the bytes.
#[inline(never)]
pub fn twin(inputs: &[[Pair; 2]], outputs: &mut [bool]) {
    each(inputs, outputs, |[left, right], same| *same = left.as_bytes() == right.as_bytes());
}

pub(super) const REPORT: &dyn Report = &Kernels {
    path: module_path!(),
    case: |rng| (nearly_equal(rng).map(|[a, b]| Pair(a.into(), b.into())), false),
    reported,
    twin,
};
