//! Is a `collect` optimised away when only its length is used?
//! <https://github.com/rust-lang/rust/issues/50925>
//!
//! ```benchgate
//! [[code]]
//! bench = "acmp::reports::collected_length::reported"
//! allocates = false
//! ```

use suite::{Kernels, Report, each};

/// Collects, and takes the length.
#[inline(never)]
pub fn reported(inputs: &[[u32; 3]], outputs: &mut [usize]) {
    each(inputs, outputs, |values, length| {
        let collected: Vec<_> = values.iter().collect();
        *length = collected.len();
    });
}

/// Takes the length.
#[inline(never)]
pub fn twin(inputs: &[[u32; 3]], outputs: &mut [usize]) {
    each(inputs, outputs, |values, length| *length = values.len());
}

pub(super) const REPORT: &dyn Report =
    &Kernels { path: module_path!(), case: |rng| ([rng.u32(..); 3], 0), reported, twin };
