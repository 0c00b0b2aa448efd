//! One byte shuffle for each 32 bytes.

use std::arch::x86_64::{
    __m256i, _mm_sfence, _mm256_loadu_si256, _mm256_shuffle_epi8, _mm256_storeu_si256,
    _mm256_stream_si256,
};

use zerocopy::IntoBytes;

use super::shuffle::swap_order;
use super::{swap_each, vector};
use crate::Word;

const BLOCK: usize = 32;
/// From here on, source and destination overflow a core's share of the last-level cache, and it
/// pays to write around it. With 32 MiB of it, streaming lost at 8 MB and won at 16 MB.
pub const STREAMING_BYTES: usize = 12 << 20;

/// # Safety
///
/// The CPU must have AVX2.
#[target_feature(enable = "avx2")]
pub unsafe fn swap<T: Word>(src: &[T], dst: &mut [u8]) {
    if size_of_val(src) >= STREAMING_BYTES && dst.as_ptr().addr() % T::BYTES == 0 {
        // SAFETY: the caller vouches for AVX2.
        return unsafe { stream(src, dst) };
    }
    vector::swap::<T, BLOCK>(
        src,
        dst,
        // Before Rust 1.86 a closure lacks its function's AVX2, and would call each intrinsic.
        #[inline(always)]
        |from, to| {
            // SAFETY: the caller vouches for AVX2; `to` is a block long, and need not be aligned.
            unsafe { _mm256_storeu_si256(to.as_mut_ptr().cast(), swapped::<T>(from)) }
        },
    );
}

/// As [`swap`], with stores that do not first read each line of the destination.
#[inline(never)]
#[target_feature(enable = "avx2")]
unsafe fn stream<T: Word>(src: &[T], dst: &mut [u8]) {
    // SAFETY: any 32 bytes are a valid `__m256i`, and the other way round.
    let (head, body, tail) = unsafe { dst.align_to_mut::<__m256i>() };
    let (head_words, rest) = src.split_at(head.len() / T::BYTES);
    let (body_words, tail_words) = rest.split_at(size_of_val(body) / T::BYTES);
    swap_each(head_words, head);
    swap_each(tail_words, tail);
    // SAFETY: the caller vouches for AVX2, and each `to` is an aligned block. The fence comes
    // before anything else can touch the streamed memory.
    unsafe {
        for (from, to) in body_words.as_bytes().chunks_exact(BLOCK).zip(body) {
            _mm256_stream_si256(to, swapped::<T>(from.try_into().expect("one block")));
        }
        _mm_sfence();
    }
}

/// # Safety
///
/// The CPU must have AVX2.
#[inline(always)]
unsafe fn swapped<T: Word>(block: &[u8; BLOCK]) -> __m256i {
    let order: [u8; BLOCK] = const { swap_order(T::BYTES) };
    // SAFETY: the caller vouches for AVX2; both arrays are a block long, and need not be aligned.
    unsafe {
        let order = _mm256_loadu_si256(order.as_ptr().cast());
        _mm256_shuffle_epi8(_mm256_loadu_si256(block.as_ptr().cast()), order)
    }
}
