//! Is an unused clone of a `String` optimised away, as a copy of its `str` is?
//! <https://github.com/rust-lang/rust/issues/88905>
//!
//! ```benchgate
//! [[code]]
//! bench = "acmp::reports::cloned_string::reported"
//! allocates = false
//! known_broken = "*"
//! ```

use suite::{Kernels, Report, each};

/// The length of a clone.
#[inline(never)]
pub fn reported(inputs: &[String], outputs: &mut [usize]) {
    each(inputs, outputs, |text, length| *length = text.clone().len());
}

/// The length itself.
#[inline(never)]
pub fn twin(inputs: &[String], outputs: &mut [usize]) {
    each(inputs, outputs, |text, length| *length = text.len());
}

pub(super) const REPORT: &dyn Report = &Kernels {
    path: module_path!(),
    case: |rng| ("x".repeat(rng.usize(1..24)), 0),
    reported,
    twin,
};
