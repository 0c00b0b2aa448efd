//! The loops that drive a writer over a destination. Each is safe for any writer.

use crate::word::Order;
use crate::writers::Writer;
use crate::{Mode, Word};

/// Writes `src`, last to first, at rising offsets. Returns the final offset.
#[inline(always)]
pub(crate) fn packed<T: Word, W: Writer<T>, M: Mode>(src: &[T], dst: &mut [u8]) -> usize {
    W::require_room(dst, src.len(), T::BYTES);
    let mut offset = 0;
    for &value in src.iter().rev() {
        // SAFETY: this is one of the `src.len()` words that room was required for.
        unsafe { W::put::<M>(dst, offset, value) };
        M::after_value();
        offset += T::BYTES;
    }
    offset
}

/// As [`packed`], by `chunks_exact_mut`. Without the first slicing, `zip` would stop short quietly.
#[inline(always)]
pub(crate) fn chunked<T: Word, O: Order, M: Mode>(src: &[T], dst: &mut [u8]) -> usize {
    let dst = &mut dst[..size_of_val(src)];
    for (chunk, &value) in dst.chunks_exact_mut(T::BYTES).zip(src.iter().rev()) {
        chunk.copy_from_slice(value.to_bytes(O::BIG).as_ref());
        M::after_value();
    }
    dst.len()
}

/// As [`packed`], but doubles an offset that already counts bytes, so every other slot is skipped.
#[inline(always)]
pub(crate) fn strided<T: Word, W: Writer<T>, M: Mode>(src: &[T], dst: &mut [u8]) -> usize {
    W::require_room(dst, src.len(), 2 * T::BYTES);
    let mut offset = 0;
    for &value in src.iter().rev() {
        // SAFETY: room was required for two words a value.
        unsafe { W::put::<M>(dst, offset * 2, value) };
        M::after_value();
        offset += T::BYTES;
    }
    offset
}

/// Writes `src`, first to last. Returns the wrapping sum of the values.
#[inline(always)]
pub(crate) fn summed<W: Writer<u32>, M: Mode>(src: &[u32], dst: &mut [u8]) -> usize {
    W::require_room(dst, src.len(), u32::BYTES);
    let mut sum = 0u32;
    for (index, &value) in src.iter().enumerate() {
        // SAFETY: this is one of the `src.len()` words that room was required for.
        unsafe { W::put::<M>(dst, index * u32::BYTES, value) };
        M::after_value();
        sum = sum.wrapping_add(value);
    }
    sum as usize
}

/// Writes `null` in units of `T`, `count` times. The offset counts bytes; returns the final one.
#[inline(always)]
pub(crate) fn nulls<T: From<u8>, W: Writer<T>, M: Mode>(count: usize, dst: &mut [u8]) -> usize {
    nulls_counting::<T, W, M>(count, dst, 1)
}

/// As [`nulls`], but the offset counts units, and is scaled at each store.
#[inline(always)]
pub(crate) fn nulls_by_unit<T: From<u8>, W: Writer<T>, M: Mode>(
    count: usize,
    dst: &mut [u8],
) -> usize {
    nulls_counting::<T, W, M>(count, dst, size_of::<T>())
}

/// `scale` is the bytes that one step of the offset stands for: 1, or the size of a unit.
#[inline(always)]
fn nulls_counting<T: From<u8>, W: Writer<T>, M: Mode>(
    count: usize,
    dst: &mut [u8],
    scale: usize,
) -> usize {
    W::require_room(dst, count, 4 * size_of::<T>());
    let step = size_of::<T>() / scale;
    let mut offset = 0;
    for _ in 0..count {
        let mut put = |index: usize, letter: u8| {
            // SAFETY: `step * scale` is one unit and `index < 4`, so this is one of the
            // `4 * count` units that room was required for.
            unsafe { W::put::<M>(dst, (offset + index * step) * scale, letter.into()) };
            M::after_partial_store();
        };
        put(0, b'n');
        put(1, b'u');
        put(2, b'l');
        put(3, b'l');
        M::after_value();
        offset += 4 * step;
    }
    offset
}
