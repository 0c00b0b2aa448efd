//! Is an `Rc` that is cloned and dropped at once left alone?
//! <https://github.com/rust-lang/rust/issues/13018>
//!
//! ```benchgate
//! [[code]]
//! bench = "acmp::reports::rc_clone_drop::reported"
//! versus = "acmp::reports::rc_clone_drop::twin"
//! max_extra_stores = 0
//! ```

use std::rc::Rc;

use suite::{Kernels, Report, each};

/// Clones and drops, then reads the value.
#[inline(never)]
pub fn reported(inputs: &[Rc<u32>], outputs: &mut [u32]) {
    each(inputs, outputs, |shared, read| {
        drop(Rc::clone(shared));
        *read = **shared;
    });
}

/// Reads the value.
#[inline(never)]
pub fn twin(inputs: &[Rc<u32>], outputs: &mut [u32]) {
    each(inputs, outputs, |shared, read| *read = **shared);
}

pub(super) const REPORT: &dyn Report =
    &Kernels { path: module_path!(), case: |rng| (Rc::new(rng.u32(..)), 0), reported, twin };
