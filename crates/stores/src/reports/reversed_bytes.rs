//! Do eight reversed byte stores merge when a wide store of the same value lies beside them?
//! <https://github.com/llvm/llvm-project/issues/198242>
//!
//! ```benchgate
//! [[code]]
//! bench = "stores::reports::reversed_bytes::reported"
//! min_store_bytes = 8
//! known_broken = "*"
//! ```

use suite::{Kernels, Report, each};

/// A value's big-endian bytes, a field that is not written, and the value itself.
#[derive(Debug, Default, PartialEq)]
#[repr(C)]
pub struct Record {
    bytes: [u8; 8],
    gap: u64,
    word: u64,
}

/// The wide store, then each byte from the last.
#[inline(never)]
pub fn reported(inputs: &[u64], outputs: &mut [Record]) {
    each(inputs, outputs, |&value, dst| {
        dst.word = value;
        for index in 0..8 {
            dst.bytes[7 - index] = (value >> (8 * index)) as u8;
        }
    });
}

/// The wide store, then `to_be_bytes`.
#[inline(never)]
pub fn twin(inputs: &[u64], outputs: &mut [Record]) {
    each(inputs, outputs, |&value, dst| {
        dst.word = value;
        dst.bytes = value.to_be_bytes();
    });
}

pub(super) const REPORT: &dyn Report =
    &Kernels { path: module_path!(), case: |rng| (rng.u64(..), Record::default()), reported, twin };
