//! The value types, and the ways of holding one.

use std::rc::Rc;

use zerocopy::{FromBytes, Immutable, IntoBytes};

/// A small `Copy` struct of integers.
pub trait Value: Copy + FromBytes + IntoBytes + Immutable {
    /// The value of element `index`: every field holds it, cut to the field's width.
    fn of(index: usize) -> Self;

    /// A sum that depends on every byte, and costs at most one addition.
    #[inline(always)]
    fn digest(&self) -> u64 {
        self.as_bytes().chunks(8).fold(0, |sum: u64, chunk| {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            sum.wrapping_add(u64::from_le_bytes(word))
        })
    }
}

macro_rules! values {
    ($($(#[$doc:meta])* $name:ident([$field:ty; $fields:literal]);)+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, FromBytes, IntoBytes, Immutable)]
        #[repr(C)]
        pub struct $name(pub [$field; $fields]);

        impl Value for $name {
            fn of(index: usize) -> Self {
                Self([index as $field; $fields])
            }
        }
    )+};
}

values! {
    /// One 32-bit integer.
    Q32int([i32; 1]);
    /// Eight bytes.
    Q64byte([i8; 8]);
    /// Two 32-bit integers.
    Q64int([i32; 2]);
    /// One 64-bit integer.
    Q64long([i64; 1]);
    /// Four 32-bit integers.
    Q128int([i32; 4]);
}

/// Holds its value flattened.
pub struct ValWrapper<Q> {
    /// The value itself.
    pub field: Q,
}

/// Holds its value in an allocation of its own.
pub struct RefWrapper<Q> {
    /// A pointer to the value.
    pub field: Box<Q>,
}

/// Shares its value with other wrappers.
pub struct RcWrapper<Q> {
    /// A counted pointer to the value.
    pub field: Rc<Q>,
}

impl<Q> From<Q> for ValWrapper<Q> {
    fn from(value: Q) -> Self {
        Self { field: value }
    }
}

impl<Q> From<Q> for RefWrapper<Q> {
    fn from(value: Q) -> Self {
        Self { field: Box::new(value) }
    }
}

impl<Q> From<Q> for RcWrapper<Q> {
    fn from(value: Q) -> Self {
        Self { field: Rc::new(value) }
    }
}
