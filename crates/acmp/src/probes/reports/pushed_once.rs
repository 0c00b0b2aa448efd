//! Is a new `Vec` that is pushed to once, and then read, optimised away?
//! <https://github.com/rust-lang/rust/issues/44452>
//!
//! ```benchgate
//! [[code]]
//! bench = "acmp::reports::pushed_once::reported"
//! allocates = false
//! known_broken = "*"
//! ```
#![expect(clippy::vec_init_then_push, reason = "the push is what is measured")]

use suite::{Kernels, Report, each};

/// Passes the value through a `Vec`.
#[inline(never)]
pub fn reported(inputs: &[u32], outputs: &mut [u32]) {
    each(inputs, outputs, |&value, read| {
        let mut values = Vec::new();
        values.push(value);
        *read = values[0];
    });
}

/// Copies it.
#[inline(never)]
pub fn twin(inputs: &[u32], outputs: &mut [u32]) {
    each(inputs, outputs, |&value, read| *read = value);
}

pub(super) const REPORT: &dyn Report =
    &Kernels { path: module_path!(), case: |rng| (rng.u32(..), 0), reported, twin };
