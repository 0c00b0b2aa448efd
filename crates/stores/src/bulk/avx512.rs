//! One byte shuffle for each 64 bytes. It is written in assembly, since Rust 1.85 has no AVX-512
//! intrinsics. From `zmm16` up, registers need no `vzeroupper` afterwards.

use std::arch::asm;

use super::shuffle::swap_order;
use crate::Word;

const BLOCK: usize = 64;

#[repr(align(64))]
struct Order([u8; BLOCK]);

/// Swaps `src` into `dst`, which is as long.
///
/// # Safety
///
/// The CPU must have AVX-512BW.
#[inline(always)]
pub unsafe fn swap<T: Word>(src: &[T], dst: &mut [u8]) {
    let (from, length) = (src.as_ptr().cast::<u8>(), size_of_val(src));
    let to = dst[..length].as_mut_ptr();
    // SAFETY: the caller vouches for AVX-512BW. Each call stays within the `length` bytes of both
    // slices, and starts and ends on a word.
    unsafe {
        // The last block overlaps the one before it, and writes the same bytes again.
        let last_block = || blocks::<T, 1>(from.add(length - BLOCK), to.add(length - BLOCK));
        if length <= 2 * BLOCK {
            if length < BLOCK {
                return part::<T>(from, to, length);
            }
            blocks::<T, 1>(from, to);
            return last_block();
        }
        let mut at = 0;
        if length > 4 * BLOCK {
            // A store that straddles cache lines costs two, so align where a word boundary allows.
            if length > 16 * BLOCK && to.addr() % T::BYTES == 0 {
                blocks::<T, 1>(from, to);
                at = to.addr().wrapping_neg() % BLOCK;
            }
            while at + 4 * BLOCK < length {
                blocks::<T, 4>(from.add(at), to.add(at));
                at += 4 * BLOCK;
            }
        }
        if at + 2 * BLOCK < length {
            blocks::<T, 2>(from.add(at), to.add(at));
            at += 2 * BLOCK;
        }
        if at + BLOCK < length {
            blocks::<T, 1>(from.add(at), to.add(at));
        }
        last_block();
    }
}

/// # Safety
///
/// The CPU must have AVX-512BW, and `COUNT` blocks must be readable at `from` and writable at `to`.
#[inline(always)]
unsafe fn blocks<T: Word, const COUNT: usize>(from: *const u8, to: *mut u8) {
    // SAFETY: the caller vouches for all of it.
    unsafe {
        asm!(
            "vmovdqu8 zmm17, [{order}]",
            ".irp at, 0, 64, 128, 192",
            r".if \at < {bytes}",
            r"vmovdqu8 zmm16, [{from} + \at]",
            "vpshufb zmm16, zmm16, zmm17",
            r"vmovdqu8 [{to} + \at], zmm16",
            ".endif",
            ".endr",
            bytes = const COUNT * BLOCK,
            from = in(reg) from,
            order = in(reg) &const { Order(swap_order(T::BYTES)) }.0,
            to = in(reg) to,
            out("zmm16") _,
            out("zmm17") _,
            options(nostack, preserves_flags),
        )
    }
}

/// # Safety
///
/// As for [`blocks`], for `length` bytes, which are fewer than a block. A mask leaves the rest alone.
#[inline(always)]
unsafe fn part<T: Word>(from: *const u8, to: *mut u8, length: usize) {
    // SAFETY: the caller vouches for all of it.
    unsafe {
        asm!(
            "kmovq k1, {mask}",
            "vmovdqu8 zmm16{{k1}}{{z}}, [{from}]",
            "vpshufb zmm16, zmm16, [{order}]",
            "vmovdqu8 [{to}]{{k1}}, zmm16",
            mask = in(reg) (1_u64 << length) - 1,
            from = in(reg) from,
            order = in(reg) &const { Order(swap_order(T::BYTES)) }.0,
            to = in(reg) to,
            out("k1") _,
            out("zmm16") _,
            options(nostack, preserves_flags),
        )
    }
}
