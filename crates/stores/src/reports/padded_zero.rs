//! Is a struct with a byte of padding zeroed by one store?
//! <https://github.com/llvm/llvm-project/issues/204430>
//!
//! ```benchgate
//! [[code]]
//! bench = "stores::reports::padded_zero::reported"
//! versus = "stores::reports::padded_zero::twin"
//! max_extra_stores = 0
//! known_broken = "*"
//! ```

use suite::{Kernels, Report, each};

/// Seven bytes of fields in eight.
#[derive(Debug, PartialEq)]
#[repr(C)]
pub struct Padded(u16, u8, u32);

/// Assigns a value whose fields are all zero.
#[inline(never)]
pub fn reported(inputs: &[()], outputs: &mut [Padded]) {
    each(inputs, outputs, |(), dst| *dst = Padded(0, 0, 0));
}

/// Zeroes the padding too.
#[inline(never)]
pub fn twin(inputs: &[()], outputs: &mut [Padded]) {
    each(inputs, outputs, |(), dst| {
        // SAFETY: `dst` is one writable `Padded`, and zero is a valid value of each field.
        unsafe { std::ptr::write_bytes(dst, 0, 1) }
    });
}

pub(super) const REPORT: &dyn Report = &Kernels {
    path: module_path!(),
    case: |rng| ((), Padded(rng.u16(..), rng.u8(..), rng.u32(..))),
    reported,
    twin,
};
