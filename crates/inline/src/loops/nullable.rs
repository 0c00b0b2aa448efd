//! Adds up fields that may be absent. The sum wraps at 32 bits.

use std::num::NonZeroI32;

use crate::Q32int;

/// A flattened value beside a tag: eight bytes.
#[inline(never)]
pub fn tagged(fields: &[Option<Q32int>]) -> i32 {
    fields.iter().flatten().fold(0, |sum, value| sum.wrapping_add(value.0[0]))
}

/// A flattened value whose zero means absent: four bytes.
#[inline(never)]
pub fn non_zero(fields: &[Option<NonZeroI32>]) -> i32 {
    fields.iter().flatten().fold(0, |sum, value| sum.wrapping_add(value.get()))
}

/// A pointer whose null means absent.
#[inline(never)]
pub fn boxed(fields: &[Option<Box<Q32int>>]) -> i32 {
    fields.iter().flatten().fold(0, |sum, value| sum.wrapping_add(value.0[0]))
}

/// `size` values in a seeded order, of which `percent` in a hundred are absent.
pub fn values(size: usize, percent: usize) -> Vec<Option<NonZeroI32>> {
    let absent = size * percent / 100;
    let value = |index| NonZeroI32::new(index as i32 + 1).filter(|_| index >= absent);
    let mut values: Vec<_> = (0..size).map(value).collect();
    fastrand::Rng::with_seed(crate::SEED).shuffle(&mut values);
    values
}
