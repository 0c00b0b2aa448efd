//! Is `==` on `Option<bool>` one comparison of a byte?
//! <https://github.com/rust-lang/rust/issues/72646>
//!
//! ```benchgate
//! [[code]]
//! bench = "inline::reports::eq_option_bool::reported"
//! versus = "inline::reports::eq_option_bool::twin"
//! max_extra_instructions = 1
//! known_broken = "<1.93"
//! ```

use suite::{Kernels, Report, each};

/// The standard library's comparison.
#[inline(never)]
pub fn reported(inputs: &[[Option<bool>; 2]], outputs: &mut [bool]) {
    each(inputs, outputs, |[left, right], same| *same = left == right);
}

/// Numbers the three values, and compares the numbers.
#[inline(never)]
pub fn twin(inputs: &[[Option<bool>; 2]], outputs: &mut [bool]) {
    each(inputs, outputs, |[left, right], same| {
        *same = left.map_or(2, u8::from) == right.map_or(2, u8::from)
    });
}

pub(super) const REPORT: &dyn Report = &Kernels {
    path: module_path!(),
    case: |rng| ([(); 2].map(|()| [None, Some(false), Some(true)][rng.usize(..3)]), false),
    reported,
    twin,
};
