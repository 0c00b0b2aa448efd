//! The one algorithm that AVX2 and NEON share.

use zerocopy::IntoBytes;

use crate::Word;

/// Blocks a step: enough to keep the load and store units busy.
const UNROLL: usize = 4;

/// Swaps `src` into `dst`, which is as long, by calling `block` on `N` bytes of each at a time.
/// `N` is a multiple of every word's width.
///
/// Ragged ends are covered by blocks that overlap their neighbours, and write the same bytes again.
#[inline(always)]
pub fn swap<T: Word, const N: usize>(
    src: &[T],
    dst: &mut [u8],
    block: impl Fn(&[u8; N], &mut [u8; N]),
) {
    let bytes = src.as_bytes();
    let (length, step) = (bytes.len(), N * UNROLL);
    let dst = &mut dst[..length];
    if length < N {
        return super::swap_each(src, dst);
    }
    if length < step {
        blocks(bytes, dst, &block);
        return blocks(&bytes[length - N..], &mut dst[length - N..], &block);
    }

    blocks(&bytes[..step], &mut dst[..step], &block);
    if length > 2 * step {
        // A store that straddles cache lines costs two, so align where a word boundary allows.
        let excess = dst.as_ptr().addr() % N;
        let start = if excess % T::BYTES == 0 { step - excess } else { step };
        let (from, to) = (&bytes[start..length - 1], &mut dst[start..length - 1]);
        for (from, to) in from.chunks_exact(step).zip(to.chunks_exact_mut(step)) {
            blocks(from, to, &block);
        }
    }
    if length > step {
        blocks(&bytes[length - step..], &mut dst[length - step..], &block);
    }
}

/// Always inlined, so that it is compiled with the vector features of its caller.
#[inline(always)]
fn blocks<const N: usize>(from: &[u8], to: &mut [u8], block: &impl Fn(&[u8; N], &mut [u8; N])) {
    for (from, to) in from.chunks_exact(N).zip(to.chunks_exact_mut(N)) {
        block(from.try_into().expect("one block"), to.try_into().expect("one block"));
    }
}
