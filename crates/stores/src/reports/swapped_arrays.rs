//! Are two `[u8; 44]` swapped in wide pieces?
//! <https://github.com/rust-lang/rust/issues/134946>
//!
//! ```benchgate
//! [[code]]
//! bench = "stores::reports::swapped_arrays::reported"
//! min_store_bytes = 4
//! known_broken = "<1.89"
//! ```

use suite::bytes;
use suite::{Kernels, Report, each};

/// `mem::swap`.
#[inline(never)]
pub fn reported(inputs: &[()], outputs: &mut [[[u8; 44]; 2]]) {
    each(inputs, outputs, |(), [left, right]| std::mem::swap(left, right));
}

/// Copies each array whole.
#[inline(never)]
pub fn twin(inputs: &[()], outputs: &mut [[[u8; 44]; 2]]) {
    each(inputs, outputs, |(), [left, right]| (*left, *right) = (*right, *left));
}

pub(super) const REPORT: &dyn Report =
    &Kernels { path: module_path!(), case: |rng| ((), [bytes(rng), bytes(rng)]), reported, twin };
