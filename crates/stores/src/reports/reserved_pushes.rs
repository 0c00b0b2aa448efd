//! Do two pushes after `reserve(2)` need no further check of the capacity?
//! <https://github.com/rust-lang/rust/issues/105156>
//!
//! ```benchgate
//! [[code]]
//! bench = "stores::reports::reserved_pushes::reported"
//! never_calls = "grow_one"
//! known_broken = "*"
//! ```

use suite::{Kernels, Report, each};

/// Reserves, and pushes twice.
#[inline(never)]
pub fn reported(inputs: &[u32], outputs: &mut [Vec<u32>]) {
    each(inputs, outputs, |&value, values| {
        values.clear();
        values.reserve(2);
        values.push(value);
        values.push(!value);
    });
}

/// Appends both at once, which checks once.
#[inline(never)]
pub fn twin(inputs: &[u32], outputs: &mut [Vec<u32>]) {
    each(inputs, outputs, |&value, values| {
        values.clear();
        values.extend_from_slice(&[value, !value]);
    });
}

pub(super) const REPORT: &dyn Report = &Kernels {
    path: module_path!(),
    case: |rng| (rng.u32(..), Vec::with_capacity(2)),
    reported,
    twin,
};
