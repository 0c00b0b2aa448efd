//! Folded or not, every comparison gives the right answer.

use std::ptr;
use std::rc::Rc;
use std::sync::Arc;

use acmp::Object;
use acmp::probes::*;

#[test]
fn a_fresh_object_is_never_the_target() {
    let mut live = Box::new(Object(0));
    TARGET.store(&raw mut *live, std::sync::atomic::Ordering::Relaxed);
    let kernels = [
        known_new::left,
        known_new::right,
        known_new_stack::left,
        known_new_stack::right,
        known_new_static,
        both_new,
        known_null,
        control::call,
        control::escaped,
    ];
    for (index, kernel) in kernels.iter().enumerate() {
        assert!(!kernel(&Box::new(Object(0))), "kernel {index}, boxed target");
        assert!(!kernel(&Object(0)), "kernel {index}, local target");
    }
    assert!(!known_new_rc::left(&Rc::default()) && !known_new_rc::right(&Rc::default()));
    assert!(!known_new_arc::left(&Arc::default()) && !known_new_arc::right(&Arc::default()));
}

#[test]
fn existing_tells_same_from_different() {
    let (a, b) = (Box::new(Object(0)), Box::new(Object(0)));
    assert!(control::existing(&a, &a));
    assert!(!control::existing(&a, &b));
}

#[test]
fn the_object_has_a_size_because_zero_sized_boxes_share_an_address() {
    let (a, b) = (Box::new(()), Box::new(()));
    assert!(ptr::eq(&*a, &*b));
    assert_ne!(size_of::<Object>(), 0);
}
