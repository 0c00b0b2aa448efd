//! Are two `[u8; 44]` swapped in wide pieces?
//! <https://github.com/rust-lang/rust/issues/134946>
//!
//! ```benchgate
//! [[code]]
//! bench = "stores::reports::swapped_arrays::reported"
//! min_store_bytes = 4
//! known_broken = "<1.89"
//! ```

use suite::bytes;
use suite::{Kernels, Report, each};
use zerocopy::{FromBytes, Immutable, IntoBytes};

#[inline(always)]
fn swap_at<Word: FromBytes + IntoBytes + Immutable>(left: &mut [u8], right: &mut [u8], at: usize) {
    let [left, right] = [left, right].map(|bytes| &mut bytes[at..at + size_of::<Word>()]);
    let read = |bytes: &[u8]| Word::read_from_bytes(bytes).expect("the slice is one word long");
    let (first, second) = (read(left), read(right));
    left.copy_from_slice(second.as_bytes());
    right.copy_from_slice(first.as_bytes());
}

/// `mem::swap`.
#[inline(never)]
pub fn reported(inputs: &[()], outputs: &mut [[[u8; 44]; 2]]) {
    each(inputs, outputs, |(), [left, right]| std::mem::swap(left, right));
}

/// Swaps 16, 16, 8 and 4 bytes.
#[inline(never)]
pub fn twin(inputs: &[()], outputs: &mut [[[u8; 44]; 2]]) {
    each(inputs, outputs, |(), [left, right]| {
        swap_at::<u128>(left, right, 0);
        swap_at::<u128>(left, right, 16);
        swap_at::<u64>(left, right, 32);
        swap_at::<u32>(left, right, 40);
    });
}

pub(super) const REPORT: &dyn Report =
    &Kernels { path: module_path!(), case: |rng| ((), [bytes(rng), bytes(rng)]), reported, twin };
