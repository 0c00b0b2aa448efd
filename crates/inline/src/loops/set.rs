//! Overwrites each field. A sibling of Valhalla's `field.read`.

use crate::{Q32int, RefWrapper, ValWrapper};

/// Flattened fields.
#[inline(never)]
pub fn flattened(array: &mut [ValWrapper<Q32int>], value: Q32int) {
    for wrapper in array {
        wrapper.field = value;
    }
}

/// Boxed fields, written in place.
#[inline(never)]
pub fn boxed(array: &mut [RefWrapper<Q32int>], value: Q32int) {
    for wrapper in array {
        *wrapper.field = value;
    }
}

/// Boxed fields, each given a new box, as a JVM must do for an immutable value.
#[inline(never)]
#[allow(unknown_lints, clippy::replace_box, reason = "the new box is what is measured")]
pub fn new_box(array: &mut [RefWrapper<Q32int>], value: Q32int) {
    for wrapper in array {
        wrapper.field = Box::new(value);
    }
}
