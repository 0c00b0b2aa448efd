//! Adds up the fields in an ordinary loop, with no call to hide what the layout costs.

use crate::{Q32int, RefWrapper, ValWrapper};

/// Flattened fields.
pub mod flattened {
    use super::*;

    /// The kernel for boxed wrappers, in order or scattered.
    #[inline(never)]
    pub fn heap(array: &[Box<ValWrapper<Q32int>>]) -> u64 {
        sum(array.iter().map(|wrapper| wrapper.field.0[0]))
    }

    /// The kernel for wrappers that lie in the array itself.
    #[inline(never)]
    pub fn contiguous(array: &[ValWrapper<Q32int>]) -> u64 {
        sum(array.iter().map(|wrapper| wrapper.field.0[0]))
    }
}

/// Boxed fields.
pub mod boxed {
    use super::*;

    /// The kernel for boxed wrappers, in order or scattered.
    #[inline(never)]
    pub fn heap(array: &[Box<RefWrapper<Q32int>>]) -> u64 {
        sum(array.iter().map(|wrapper| wrapper.field.0[0]))
    }

    /// The kernel for wrappers that lie in the array itself.
    #[inline(never)]
    pub fn contiguous(array: &[RefWrapper<Q32int>]) -> u64 {
        sum(array.iter().map(|wrapper| wrapper.field.0[0]))
    }
}

/// Flattened fields, one in each pass of the loop.
pub mod flattened_rolled {
    use super::*;

    /// The kernel for boxed wrappers, in order or scattered.
    #[inline(never)]
    pub fn heap(array: &[Box<ValWrapper<Q32int>>]) -> u64 {
        sum_one_by_one(array.iter().map(|wrapper| wrapper.field.0[0]))
    }

    /// The kernel for wrappers that lie in the array itself.
    #[inline(never)]
    pub fn contiguous(array: &[ValWrapper<Q32int>]) -> u64 {
        sum_one_by_one(array.iter().map(|wrapper| wrapper.field.0[0]))
    }
}

/// Boxed fields, one in each pass, so that only the load of the pointer is added.
pub mod boxed_rolled {
    use super::*;

    /// The kernel for boxed wrappers, in order or scattered.
    #[inline(never)]
    pub fn heap(array: &[Box<RefWrapper<Q32int>>]) -> u64 {
        sum_one_by_one(array.iter().map(|wrapper| wrapper.field.0[0]))
    }

    /// The kernel for wrappers that lie in the array itself.
    #[inline(never)]
    pub fn contiguous(array: &[RefWrapper<Q32int>]) -> u64 {
        sum_one_by_one(array.iter().map(|wrapper| wrapper.field.0[0]))
    }
}

/// The sum wraps at 32 bits.
#[inline(always)]
fn sum(fields: impl Iterator<Item = i32>) -> u64 {
    u64::from(fields.fold(0, i32::wrapping_add) as u32)
}

#[inline(always)]
fn sum_one_by_one(fields: impl Iterator<Item = i32>) -> u64 {
    sum(fields.inspect(|_| suite::keep_loop_rolled()))
}
