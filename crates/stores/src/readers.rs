//! The ways of reading one value, and the groups that ask whether byte loads are merged.

use std::marker::PhantomData;

use zerocopy::FromBytes;

use crate::Word;
use crate::word::{Order, each_byte};

/// Reads this many values from the start of the bytes, and returns their wrapping sum.
pub type ReadKernel<T> = fn(usize, &[u8]) -> T;

/// Defines a module with a kernel for each way of reading a `$word`, and lists them in `PROBES`.
macro_rules! readers {
    ($word:ty) => {
        readers! { $word:
            /// Checked big-endian bytes.
            be_bytes = Bytes<BE>;
            /// Unchecked big-endian bytes.
            be_bytes_unchecked = Unchecked<BE>;
            /// Slice once, then big-endian bytes.
            be_sliced = Sliced<BE>;
            /// `from_be_bytes` of a slice.
            be_copied = Copied<BE>;
            /// One checked load through a big-endian zerocopy type.
            be_view = View<BE>;
            /// Checked little-endian bytes.
            le_bytes = Bytes<LE>;
            /// Unchecked little-endian bytes.
            le_bytes_unchecked = Unchecked<LE>;
            /// Slice once, then little-endian bytes.
            le_sliced = Sliced<LE>;
            /// `from_le_bytes` of a slice.
            le_copied = Copied<LE>;
            /// One checked load through a little-endian zerocopy type.
            le_view = View<LE>;
        }
    };
    ($word:ty: $($(#[$doc:meta])* $name:ident = $reader:ident<$order:ident>;)+) => {
        /// Every probe of this group, by name.
        pub const PROBES: &[(&str, crate::ReadKernel<$word>)] =
            &[$((stringify!($name), $name::plain)),+];

        $($(#[$doc])* pub mod $name {
            /// The kernel. Reads have no other mode.
            #[inline(never)]
            pub fn plain(count: usize, src: &[u8]) -> $word {
                crate::readers::sum::<_, crate::readers::$reader<zerocopy::$order>>(count, src)
            }
        })+
    };
}

#[inline(always)]
pub(crate) fn sum<T: Word, R: Reader<T>>(count: usize, src: &[u8]) -> T {
    // As for writers, an assertion would let LLVM drop the checks under study.
    if !R::CHECKED {
        assert!(count <= src.len() / T::BYTES, "source too short");
    }
    let mut sum = T::new_zeroed();
    let mut offset = 0;
    for _ in 0..count {
        // SAFETY: this is one of the `count` words that were found to be there.
        sum = sum.wrapping_add(unsafe { R::get(src, offset) });
        offset += T::BYTES;
    }
    sum
}

/// # Safety
///
/// If `CHECKED` is true, `get` must be sound at any offset: [`sum`] then checks nothing for it.
/// Otherwise it must touch only the bytes of one value.
pub(crate) unsafe trait Reader<T> {
    /// Whether `get` checks its own bounds.
    const CHECKED: bool;

    /// Reads the value at `src[offset..]`.
    ///
    /// # Safety
    ///
    /// Unless `CHECKED`, `offset + size_of::<T>()` must not exceed `src.len()`.
    unsafe fn get(src: &[u8], offset: usize) -> T;
}

/// Shifts and ors together the byte at each index, lowest address first.
#[inline(always)]
fn assemble<T: Word, O: Order>(byte: impl Fn(usize) -> u8) -> T {
    let mut value = T::new_zeroed();
    each_byte::<T>(|i| value = value.with_byte_at(byte(i), O::shift::<T>(i)));
    value
}

/// One bounds-checked load per byte.
pub(crate) struct Bytes<O>(PhantomData<O>);

// SAFETY: each load is indexed, and so checked.
unsafe impl<T: Word, O: Order> Reader<T> for Bytes<O> {
    const CHECKED: bool = true;

    #[inline(always)]
    unsafe fn get(src: &[u8], offset: usize) -> T {
        assemble::<T, O>(|i| src[offset + i])
    }
}

/// The same loads, through a raw pointer.
pub(crate) struct Unchecked<O>(PhantomData<O>);

// SAFETY: it is not `CHECKED`, and reads one value's bytes.
unsafe impl<T: Word, O: Order> Reader<T> for Unchecked<O> {
    const CHECKED: bool = false;

    #[inline(always)]
    unsafe fn get(src: &[u8], offset: usize) -> T {
        // SAFETY: `i < T::BYTES`, and the caller keeps `offset + T::BYTES` within `src`.
        assemble::<T, O>(|i| unsafe { *src.as_ptr().add(offset + i) })
    }
}

/// The same loads, from a slice that is bounds-checked once.
pub(crate) struct Sliced<O>(PhantomData<O>);

// SAFETY: slicing checks the bounds.
unsafe impl<T: Word, O: Order> Reader<T> for Sliced<O> {
    const CHECKED: bool = true;

    #[inline(always)]
    unsafe fn get(src: &[u8], offset: usize) -> T {
        let place = &src[offset..offset + T::BYTES];
        assemble::<T, O>(|i| place[i])
    }
}

/// A slice turned into an array, then `from_be_bytes` or `from_le_bytes`.
pub(crate) struct Copied<O>(PhantomData<O>);

// SAFETY: slicing checks the bounds.
unsafe impl<T: Word, O: Order> Reader<T> for Copied<O> {
    const CHECKED: bool = true;

    #[inline(always)]
    unsafe fn get(src: &[u8], offset: usize) -> T {
        let place = &src[offset..offset + T::BYTES];
        T::from_bytes(place.try_into().expect("the slice is one word long"), O::BIG)
    }
}

/// One bounds-checked load through a zerocopy byte-order type.
pub(crate) struct View<O>(PhantomData<O>);

// SAFETY: slicing checks the bounds.
unsafe impl<T: Word, O: Order> Reader<T> for View<O> {
    const CHECKED: bool = true;

    #[inline(always)]
    unsafe fn get(src: &[u8], offset: usize) -> T {
        let place = &src[offset..offset + T::BYTES];
        (*T::View::<O>::ref_from_bytes(place).expect("the slice is one word long")).into()
    }
}
