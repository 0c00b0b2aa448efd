//! Adds up the fields in an ordinary loop, with no call to hide what the layout costs.

use crate::{Q32int, RefWrapper, ValWrapper};

macro_rules! sums {
    ($($(#[$doc:meta])* $form:ident($wrapper:ident);)+) => {$(
        $(#[$doc])*
        pub mod $form {
            use super::*;

            /// The kernel for boxed wrappers, in order or scattered.
            #[inline(never)]
            pub fn heap(array: &[Box<$wrapper<Q32int>>]) -> u64 {
                sum(array.iter().map(|wrapper| wrapper.field.0[0]))
            }

            /// The kernel for wrappers that lie in the array itself.
            #[inline(never)]
            pub fn contiguous(array: &[$wrapper<Q32int>]) -> u64 {
                sum(array.iter().map(|wrapper| wrapper.field.0[0]))
            }
        }
    )+};
}

sums! {
    /// Flattened fields.
    flattened(ValWrapper);
    /// Boxed fields.
    boxed(RefWrapper);
}

/// The sum wraps at 32 bits.
#[inline(always)]
fn sum(fields: impl Iterator<Item = i32>) -> u64 {
    u64::from(fields.fold(0, i32::wrapping_add) as u32)
}
