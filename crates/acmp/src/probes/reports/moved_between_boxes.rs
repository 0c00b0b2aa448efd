//! Is a struct that is moved from one box into another kept off the heap?
//! <https://github.com/rust-lang/rust/issues/98679>
//!
//! ```benchgate
//! [[code]]
//! bench = "acmp::reports::moved_between_boxes::reported"
//! allocates = false
//! ```

use suite::{Kernels, Report, each};

struct Frame {
    top: i32,
    left: i32,
    height: i32,
    width: i32,
}

/// Boxes the struct, and then a changed copy.
#[inline(never)]
pub fn reported(inputs: &[[i32; 4]], outputs: &mut [i32]) {
    each(inputs, outputs, |&[top, left, height, width], read| {
        let first = Box::new(Frame { top, left, height, width });
        let second = Box::new(Frame { top: first.top.wrapping_mul(2), ..*first });
        *read = second.top ^ second.left ^ second.height ^ second.width;
    });
}

/// Uses no box.
#[inline(never)]
pub fn twin(inputs: &[[i32; 4]], outputs: &mut [i32]) {
    each(inputs, outputs, |&[top, left, height, width], read| {
        *read = top.wrapping_mul(2) ^ left ^ height ^ width
    });
}

pub(super) const REPORT: &dyn Report = &Kernels {
    path: module_path!(),
    case: |rng| (std::array::from_fn(|_| rng.i32(..)), 0),
    reported,
    twin,
};
