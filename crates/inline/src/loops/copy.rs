//! Copies each field from one array to another as long. A sibling of Valhalla's `field.read`.

use std::rc::Rc;

use crate::{Q32int, RcWrapper, RefWrapper, ValWrapper};

/// Flattened fields.
#[inline(never)]
pub fn flattened(src: &[ValWrapper<Q32int>], dst: &mut [ValWrapper<Q32int>]) {
    for (from, to) in src.iter().zip(dst) {
        to.field = from.field;
    }
}

/// Boxed fields, each cloned into a new box.
#[inline(never)]
pub fn boxed(src: &[RefWrapper<Q32int>], dst: &mut [RefWrapper<Q32int>]) {
    for (from, to) in src.iter().zip(dst) {
        to.field = from.field.clone();
    }
}

/// Counted fields, each shared, as a JVM copies a reference.
#[inline(never)]
pub fn shared(src: &[RcWrapper<Q32int>], dst: &mut [RcWrapper<Q32int>]) {
    for (from, to) in src.iter().zip(dst) {
        to.field = Rc::clone(&from.field);
    }
}
