//! Is a fresh allocation's value still known after its address has been compared?
//! <https://github.com/llvm/llvm-project/issues/136275>

use std::ptr;

/// Boxes the value, compares the box with `other`, calls out, and reads the box.
#[inline(never)]
pub fn reported(value: u32, other: &u32, notify: fn(bool)) -> u32 {
    let fresh = Box::new(value);
    notify(ptr::eq(&*fresh, other));
    *fresh
}

/// Knows that the value is unchanged, and does not read it back.
#[inline(never)]
pub fn twin(value: u32, other: &u32, notify: fn(bool)) -> u32 {
    let fresh = Box::new(value);
    notify(ptr::eq(&*fresh, other));
    value
}

#[test]
fn both_return_the_value_and_see_another_address() {
    for kernel in [reported, twin] {
        assert_eq!(kernel(7, &7, |same| assert!(!same)), 7);
    }
}
