//! Does a box of zeros ask the allocator for zeroed memory, as `vec!` does?
//! <https://github.com/rust-lang/rust/issues/80752>
//!
//! ```benchgate
//! [[code]]
//! bench = "acmp::reports::zeroed_box::reported"
//! never_calls = "memset"
//! known_broken = "<1.93"
//! ```

use std::hint::black_box;

use suite::{Kernels, Report, each};

/// Boxes an array of zeros.
#[inline(never)]
pub fn reported(inputs: &[u8], outputs: &mut [u32]) {
    each(inputs, outputs, |&index, read| {
        *read = black_box(Box::new([0; 1024]))[usize::from(index)]
    });
}

/// Makes a `Vec` of zeros.
#[inline(never)]
pub fn twin(inputs: &[u8], outputs: &mut [u32]) {
    each(inputs, outputs, |&index, read| *read = black_box(vec![0; 1024])[usize::from(index)]);
}

pub(super) const REPORT: &dyn Report =
    &Kernels { path: module_path!(), case: |rng| (rng.u8(..), 7), reported, twin };
