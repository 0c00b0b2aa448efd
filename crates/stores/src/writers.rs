//! The ways of writing one value, each defined once for all widths, byte orders and modes.

use std::marker::PhantomData;

use zerocopy::{FromBytes, IntoBytes};

use crate::word::{Order, each_byte};
use crate::{Mode, Word};

/// # Safety
///
/// If `CHECKED` is true, `put` must be sound at any offset: the loops then check nothing for it.
/// Otherwise it must touch only the bytes of one value. `require_room` must not be overridden.
pub(crate) unsafe trait Writer<T> {
    /// Whether `put` checks its own bounds.
    const CHECKED: bool;

    /// Writes `value` at `dst[offset..]`.
    ///
    /// # Safety
    ///
    /// Unless `CHECKED`, `offset + size_of::<T>()` must not exceed `dst.len()`.
    unsafe fn put<M: Mode>(dst: &mut [u8], offset: usize, value: T);

    /// Makes `put` safe within the first `count * size` bytes. A checked writer gets no assertion,
    /// as that would let LLVM drop the very checks under study.
    #[inline(always)]
    fn require_room(dst: &[u8], count: usize, size: usize) {
        if !Self::CHECKED {
            assert!(count <= dst.len() / size, "destination too short");
        }
    }
}

/// Shift, then one bounds-checked store per byte, lowest address first.
pub(crate) struct Bytes<O>(PhantomData<O>);

// SAFETY: each store is indexed, and so checked.
unsafe impl<T: Word, O: Order> Writer<T> for Bytes<O> {
    const CHECKED: bool = true;

    #[inline(always)]
    unsafe fn put<M: Mode>(dst: &mut [u8], offset: usize, value: T) {
        each_byte::<T>(|i| {
            dst[offset + i] = value.byte_at(O::shift::<T>(i));
            M::after_partial_store();
        });
    }
}

/// The stores of [`Bytes`], through a raw pointer.
pub(crate) struct Unchecked<O>(PhantomData<O>);

// SAFETY: it is not `CHECKED`, and writes one value's bytes.
unsafe impl<T: Word, O: Order> Writer<T> for Unchecked<O> {
    const CHECKED: bool = false;

    #[inline(always)]
    unsafe fn put<M: Mode>(dst: &mut [u8], offset: usize, value: T) {
        each_byte::<T>(|i| {
            // SAFETY: `i < T::BYTES`, and the caller keeps `offset + T::BYTES` within `dst`.
            unsafe { *dst.as_mut_ptr().add(offset + i) = value.byte_at(O::shift::<T>(i)) };
            M::after_partial_store();
        });
    }
}

/// One bounds-checked store through a zerocopy byte-order type.
pub(crate) struct View<O>(PhantomData<O>);

// SAFETY: slicing checks the bounds.
unsafe impl<T: Word, O: Order> Writer<T> for View<O> {
    const CHECKED: bool = true;

    #[inline(always)]
    unsafe fn put<M: Mode>(dst: &mut [u8], offset: usize, value: T) {
        let place = &mut dst[offset..offset + T::BYTES];
        let view = T::View::<O>::mut_from_bytes(place).expect("the slice is one word long");
        *view = From::from(value);
    }
}

/// The stores of [`Bytes`], into a slice that is bounds-checked once.
pub(crate) struct Sliced<O>(PhantomData<O>);

// SAFETY: slicing checks the bounds.
unsafe impl<T: Word, O: Order> Writer<T> for Sliced<O> {
    const CHECKED: bool = true;

    #[inline(always)]
    unsafe fn put<M: Mode>(dst: &mut [u8], offset: usize, value: T) {
        let place = &mut dst[offset..offset + T::BYTES];
        each_byte::<T>(|i| {
            place[i] = value.byte_at(O::shift::<T>(i));
            M::after_partial_store();
        });
    }
}

/// `to_be_bytes` or `to_le_bytes`, then `copy_from_slice`.
pub(crate) struct Copied<O>(PhantomData<O>);

// SAFETY: slicing checks the bounds.
unsafe impl<T: Word, O: Order> Writer<T> for Copied<O> {
    const CHECKED: bool = true;

    #[inline(always)]
    unsafe fn put<M: Mode>(dst: &mut [u8], offset: usize, value: T) {
        dst[offset..offset + T::BYTES].copy_from_slice(value.to_bytes(O::BIG).as_ref());
    }
}

/// One unaligned native-order store through a raw pointer.
pub(crate) struct Raw;

// SAFETY: it is not `CHECKED`, and writes one value's bytes.
unsafe impl<T: IntoBytes> Writer<T> for Raw {
    const CHECKED: bool = false;

    #[inline(always)]
    unsafe fn put<M: Mode>(dst: &mut [u8], offset: usize, value: T) {
        // SAFETY: the caller keeps the whole value within `dst`, the write needs no alignment,
        // and `IntoBytes` rules out padding, so every byte stays initialised.
        unsafe { dst.as_mut_ptr().add(offset).cast::<T>().write_unaligned(value) }
    }
}

/// `swap_bytes` first, then the writer `W`.
pub(crate) struct Swapped<W>(PhantomData<W>);

// SAFETY: it is as checked as `W`, which does all the writing.
unsafe impl<T: Word, W: Writer<T>> Writer<T> for Swapped<W> {
    const CHECKED: bool = W::CHECKED;

    #[inline(always)]
    unsafe fn put<M: Mode>(dst: &mut [u8], offset: usize, value: T) {
        // SAFETY: the caller meets `W`'s contract, which is ours.
        unsafe { W::put::<M>(dst, offset, value.swap_bytes()) }
    }
}

/// One bounds-checked store of a value that is a byte already.
pub(crate) struct Indexed;

// SAFETY: the store is indexed, and so checked.
unsafe impl Writer<u8> for Indexed {
    const CHECKED: bool = true;

    #[inline(always)]
    unsafe fn put<M: Mode>(dst: &mut [u8], offset: usize, value: u8) {
        dst[offset] = value;
    }
}
