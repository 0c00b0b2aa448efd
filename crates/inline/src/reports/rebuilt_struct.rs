//! Is a struct that is rebuilt field by field left where it is?
//! <https://github.com/rust-lang/rust/issues/135786>
//!
//! ```benchgate
//! [[code]]
//! bench = "inline::reports::rebuilt_struct::reported"
//! versus = "inline::reports::rebuilt_struct::twin"
//! max_extra_instructions = 1
//! known_broken = "<1.89"
//! ```

use suite::{Kernels, Report, each};

/// Too large to be passed in registers.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Parts<'a> {
    head: &'a [u8],
    body: &'a [u8],
    tail: &'a [u8],
}

/// Public, as is `lend`, so that LLVM cannot move the copy between it and its caller.
#[inline(never)]
pub fn lend_rebuilt(parts: Parts) -> usize {
    length(&rebuild(parts))
}

#[inline(always)]
fn rebuild(parts: Parts) -> Parts {
    Parts { head: parts.head, body: parts.body, tail: parts.tail }
}

/// What it should compile to.
#[inline(never)]
pub fn lend(parts: Parts) -> usize {
    length(&parts)
}

/// Public too, so that it keeps taking a pointer.
#[inline(never)]
pub fn length(parts: &Parts) -> usize {
    parts.head.len() + parts.body.len() + parts.tail.len()
}

/// Moves each field into a new struct, and lends that.
#[inline(never)]
pub fn reported(inputs: &[Parts<'static>], outputs: &mut [usize]) {
    each(inputs, outputs, |&parts, total| *total = lend_rebuilt(parts));
}

/// Lends the struct that it was given.
#[inline(never)]
pub fn twin(inputs: &[Parts<'static>], outputs: &mut [usize]) {
    each(inputs, outputs, |&parts, total| *total = lend(parts));
}

pub(super) const REPORT: &dyn Report = &Kernels {
    path: module_path!(),
    case: |rng| {
        let [head, body, tail] = [(); 3].map(|()| &[7; 99][..rng.usize(..99)]);
        (Parts { head, body, tail }, 0)
    },
    reported,
    twin,
};
