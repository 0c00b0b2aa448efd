//! Counts the pairs whose values are equal, as Valhalla's `==` does for value objects.

use std::rc::Rc;

use zerocopy::{Immutable, IntoBytes};

use crate::pairs::count;

/// Two words.
#[derive(Debug, PartialEq, Eq, IntoBytes, Immutable)]
#[repr(C)]
pub struct Small(u64, u64);

/// Sixteen words, each a field of its own.
#[derive(Debug, PartialEq, Eq, IntoBytes, Immutable)]
#[repr(C)]
pub struct Large(Small, Small, Small, Small, Small, Small, Small, Small);

/// Only the last field depends on the number, so every field must be compared.
impl From<u64> for Small {
    fn from(number: u64) -> Self {
        Self(7, number)
    }
}

impl From<u64> for Large {
    fn from(number: u64) -> Self {
        let [a, b, c, d, e, f, g, last] = [1, 2, 3, 4, 5, 6, 7, number].map(Small::from);
        Self(a, b, c, d, e, f, g, last)
    }
}

/// Compares [`Small`] values.
pub mod small {
    use super::*;

    /// The derived `==` of the values.
    #[inline(never)]
    pub fn derived(pairs: &[(Rc<Small>, Rc<Small>)]) -> usize {
        count(pairs, |left, right| **left == **right)
    }

    /// A comparison of their bytes.
    #[inline(never)]
    pub fn bytes(pairs: &[(Rc<Small>, Rc<Small>)]) -> usize {
        count(pairs, |left, right| left.as_bytes() == right.as_bytes())
    }

    /// The `==` of `Rc<T: Eq>`, which tries the pointers first.
    #[inline(never)]
    pub fn rc(pairs: &[(Rc<Small>, Rc<Small>)]) -> usize {
        count(pairs, |left, right| left == right)
    }
}

/// Compares [`Large`] values.
pub mod large {
    use super::*;

    /// The derived `==` of the values.
    #[inline(never)]
    pub fn derived(pairs: &[(Rc<Large>, Rc<Large>)]) -> usize {
        count(pairs, |left, right| **left == **right)
    }

    /// A comparison of their bytes.
    #[inline(never)]
    pub fn bytes(pairs: &[(Rc<Large>, Rc<Large>)]) -> usize {
        count(pairs, |left, right| left.as_bytes() == right.as_bytes())
    }

    /// The `==` of `Rc<T: Eq>`, which tries the pointers first.
    #[inline(never)]
    pub fn rc(pairs: &[(Rc<Large>, Rc<Large>)]) -> usize {
        count(pairs, |left, right| left == right)
    }
}
