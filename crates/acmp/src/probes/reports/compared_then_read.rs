//! Is a fresh allocation's value still known after its address has been compared?
//! <https://github.com/llvm/llvm-project/issues/136275>
//!
//! ```benchgate
//! [[code]]
//! bench = "acmp::reports::compared_then_read::reported"
//! versus = "acmp::reports::compared_then_read::twin"
//! max_extra_loads = 0
//! known_broken = "<1.93"
//! ```

use std::ptr;

use suite::{Kernels, Report, each};

/// A value, an older box, and a function that the compiler cannot see into.
pub type Input = (u32, Box<u32>, fn(bool));

/// Boxes the value, compares the box with another, calls out, and reads the box.
#[inline(never)]
pub fn reported(inputs: &[Input], outputs: &mut [u32]) {
    each(inputs, outputs, |(value, other, notify), read| {
        let fresh = Box::new(*value);
        notify(ptr::eq(&*fresh, &**other));
        *read = *fresh;
    });
}

/// Knows that the value is unchanged, and does not read it back.
#[inline(never)]
pub fn twin(inputs: &[Input], outputs: &mut [u32]) {
    each(inputs, outputs, |&(value, ref other, notify), read| {
        let fresh = Box::new(value);
        notify(ptr::eq(&*fresh, &**other));
        *read = value;
    });
}

pub(super) const REPORT: &dyn Report = &Kernels {
    path: module_path!(),
    case: |rng| ((rng.u32(..), Box::new(7), drop as fn(bool)), 0),
    reported,
    twin,
};
