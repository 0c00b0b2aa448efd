//! The flows: which field goes to which consumer.

use crate::consume::{by_box, by_ref, by_value};
use crate::{Q32int, Q64byte, Q64int, Q64long, Q128int, RefWrapper, ValWrapper, Value};

/// A flattened field, passed by value. Java: `Val_to_Val_read`.
#[inline(always)]
fn val_to_val<Q: Value>(wrapper: &ValWrapper<Q>) -> u64 {
    by_value(wrapper.field)
}

/// A flattened field, passed by reference. Java: `Val_to_Ref_read`.
#[inline(always)]
fn val_to_ref<Q: Value>(wrapper: &ValWrapper<Q>) -> u64 {
    by_ref(&wrapper.field)
}

/// A boxed field, passed by value. Java: `Ref_to_Val_read`.
#[inline(always)]
fn ref_to_val<Q: Value>(wrapper: &RefWrapper<Q>) -> u64 {
    by_value(*wrapper.field)
}

/// A boxed field, passed by reference.
#[inline(always)]
fn ref_to_ref<Q: Value>(wrapper: &RefWrapper<Q>) -> u64 {
    by_ref(&*wrapper.field)
}

/// A flattened field, passed in a new box, as a JVM must do to hand out a reference.
#[inline(always)]
fn val_to_box<Q: Value>(wrapper: &ValWrapper<Q>) -> u64 {
    by_box(Box::new(wrapper.field))
}

/// Defines the two kernels of each flow, for each value type. Kernels are not generic, so that each
/// keeps a symbol of its own.
macro_rules! flows {
    ($($group:ident($value:ident): $($flow:ident($wrapper:ident))+;)+) => {
        $(#[doc = concat!("The flows of [`", stringify!($value), "`].")]
        pub mod $group {
            use super::*;

            $(#[doc = concat!("Reads the field of a [`", stringify!($wrapper), "`].")]
            pub mod $flow {
                use super::*;

                /// The kernel for boxed wrappers, in order or scattered.
                #[inline(never)]
                pub fn heap(array: &[Box<$wrapper<$value>>]) -> u64 {
                    array.iter().fold(0, |sum, wrapper| sum.wrapping_add($flow(wrapper)))
                }

                /// The kernel for wrappers that lie in the array itself.
                #[inline(never)]
                pub fn contiguous(array: &[$wrapper<$value>]) -> u64 {
                    array.iter().fold(0, |sum, wrapper| sum.wrapping_add($flow(wrapper)))
                }
            })+
        })+
    };
}

flows! {
    q32int(Q32int):
        val_to_val(ValWrapper) val_to_ref(ValWrapper) val_to_box(ValWrapper)
        ref_to_val(RefWrapper) ref_to_ref(RefWrapper);
    q64byte(Q64byte): val_to_val(ValWrapper) ref_to_val(RefWrapper);
    q64int(Q64int): val_to_val(ValWrapper) ref_to_val(RefWrapper);
    q64long(Q64long): val_to_val(ValWrapper) ref_to_val(RefWrapper);
    q128int(Q128int): val_to_val(ValWrapper) ref_to_val(RefWrapper);
}
