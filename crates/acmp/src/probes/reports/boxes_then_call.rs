//! Is a comparison of two fresh boxes folded when a call that may panic depends on it?
//! <https://github.com/rust-lang/rust/issues/46515>
//!
//! ```benchgate
//! [[code]]
//! bench = "acmp::reports::boxes_then_call::reported"
//! allocates = false
//! ```

use suite::{Kernels, Report, each};

/// Calls out if two fresh boxes are one.
#[inline(never)]
pub fn reported(inputs: &[fn()], outputs: &mut [bool]) {
    each(inputs, outputs, |notify, same| {
        let (left, right) = (Box::new(0_u32), Box::new(0_u32));
        *same = std::ptr::eq(&*left, &*right);
        if *same {
            notify();
        }
    });
}

/// Knows the answer.
#[inline(never)]
pub fn twin(inputs: &[fn()], outputs: &mut [bool]) {
    each(inputs, outputs, |_, same| *same = false);
}

pub(super) const REPORT: &dyn Report =
    &Kernels { path: module_path!(), case: |_| ((|| ()) as fn(), true), reported, twin };
