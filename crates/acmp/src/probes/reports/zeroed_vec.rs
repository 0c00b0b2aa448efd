//! Is a zeroed `vec!` of a length that is not constant optimised away when it is read once?
//! <https://github.com/rust-lang/rust/issues/92035>
//!
//! ```benchgate
//! [[code]]
//! bench = "acmp::reports::zeroed_vec::reported"
//! allocates = false
//! ```

use suite::{Kernels, Report, each};

/// Reads the first of `extra + 1` zeros.
#[inline(never)]
pub fn reported(inputs: &[u8], outputs: &mut [u32]) {
    each(inputs, outputs, |&extra, first| {
        let zeros = vec![0; usize::from(extra) + 1];
        *first = zeros[0];
    });
}

/// Zero.
#[inline(never)]
pub fn twin(inputs: &[u8], outputs: &mut [u32]) {
    each(inputs, outputs, |_, first| *first = 0);
}

pub(super) const REPORT: &dyn Report =
    &Kernels { path: module_path!(), case: |rng| (rng.u8(..), 7), reported, twin };
