//! Is a derived `==` on four bools one comparison?
//! <https://github.com/rust-lang/rust/issues/41839>
//!
//! ```benchgate
//! [[code]]
//! bench = "inline::reports::eq_four_bools::reported"
//! versus = "inline::reports::eq_four_bools::twin"
//! max_extra_loads = 0
//! ```

use super::nearly_equal;
use suite::{Kernels, Report, each};
use zerocopy::{Immutable, IntoBytes};

/// Four bytes, with no padding.
#[derive(PartialEq, IntoBytes, Immutable)]
#[repr(C)]
pub struct Flags(bool, bool, bool, bool);

/// The comparison, in a function of its own, as the thread has it.
#[inline(never)]
pub fn are_equal(left: &Flags, right: &Flags) -> bool {
    left == right
}

/// What it should compile to.
#[inline(never)]
pub fn have_equal_bytes(left: &Flags, right: &Flags) -> bool {
    left.as_bytes() == right.as_bytes()
}

/// The derived comparison.
#[inline(never)]
pub fn reported(inputs: &[[Flags; 2]], outputs: &mut [bool]) {
    each(inputs, outputs, |[left, right], same| *same = are_equal(left, right));
}

/// A comparison of the bytes.
#[inline(never)]
pub fn twin(inputs: &[[Flags; 2]], outputs: &mut [bool]) {
    each(inputs, outputs, |[left, right], same| *same = have_equal_bytes(left, right));
}

pub(super) const REPORT: &dyn Report = &Kernels {
    path: module_path!(),
    case: |rng| {
        (nearly_equal(rng).map(|[a, b, c, d]| Flags(a > 127, b > 127, c > 127, d > 127)), false)
    },
    reported,
    twin,
};
