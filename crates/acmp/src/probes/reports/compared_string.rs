//! Is a `String` that is made only to be compared optimised away?
//! <https://github.com/rust-lang/rust/issues/67199>
//!
//! ```benchgate
//! [[code]]
//! bench = "acmp::reports::compared_string::reported"
//! allocates = false
//! known_broken = "*"
//! ```
#![expect(clippy::cmp_owned, reason = "the copy is what is measured")]

use suite::{Kernels, Report, each};

/// Compares a copy.
#[inline(never)]
pub fn reported(inputs: &[&'static str], outputs: &mut [bool]) {
    each(inputs, outputs, |text, same| *same = text.to_string() == "transparent");
}

/// Compares the text.
#[inline(never)]
pub fn twin(inputs: &[&'static str], outputs: &mut [bool]) {
    each(inputs, outputs, |&text, same| *same = text == "transparent");
}

pub(super) const REPORT: &dyn Report = &Kernels {
    path: module_path!(),
    case: |rng| (["transparent", "translucent", "opaque"][rng.usize(..3)], false),
    reported,
    twin,
};
