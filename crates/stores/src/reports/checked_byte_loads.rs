//! Are checked byte loads still merged when LLVM can vectorise their loop?
//!
//! We found this in `get_int::le_bytes`, and it has no thread. `docs/checked-byte-loads.md` has a
//! form that is ready to file.
//!
//! ```benchgate
//! [[code]]
//! bench = "stores::reports::checked_byte_loads::reported"
//! min_load_bytes = 4
//! known_broken = ">=1.95"
//! ```

use suite::bytes;
use suite::{Kernels, Report, each};

/// The number of words is data, so that the compiler has to check each index.
pub struct Words {
    count: usize,
    bytes: Box<[u8]>,
}

#[inline(never)]
fn add_up(count: usize, bytes: &[u8], after_each: impl Fn()) -> u32 {
    let mut sum = 0_u32;
    for at in (0..count).map(|index| 4 * index) {
        let byte = |index: usize| u32::from(bytes[at + index]) << (8 * index);
        sum = sum.wrapping_add(byte(0) | byte(1) | byte(2) | byte(3));
        after_each();
    }
    sum
}

/// The loop as one would write it.
#[inline(never)]
pub fn reported(inputs: &[Words], outputs: &mut [u32]) {
    each(inputs, outputs, |words, sum| *sum = add_up(words.count, &words.bytes, || ()));
}

/// The same loop, kept from being vectorised.
#[inline(never)]
pub fn twin(inputs: &[Words], outputs: &mut [u32]) {
    each(inputs, outputs, |words, sum| {
        *sum = add_up(words.count, &words.bytes, suite::keep_loop_rolled)
    });
}

pub(super) const REPORT: &dyn Report = &Kernels {
    path: module_path!(),
    case: |rng| (Words { count: 256, bytes: bytes::<1024>(rng).into() }, 0),
    reported,
    twin,
};
