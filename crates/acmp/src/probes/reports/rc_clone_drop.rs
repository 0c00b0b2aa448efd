//! Is an `Rc` that is cloned and dropped at once left alone?
//! <https://github.com/rust-lang/rust/issues/13018>

use std::rc::Rc;

/// Clones and drops, then reads the value.
#[inline(never)]
pub fn reported(shared: &Rc<u32>) -> u32 {
    drop(Rc::clone(shared));
    **shared
}

/// Reads the value.
#[inline(never)]
pub fn twin(shared: &Rc<u32>) -> u32 {
    **shared
}

#[test]
fn both_leave_the_count_as_it_was() {
    let shared = Rc::new(7);
    assert_eq!([reported(&shared), twin(&shared)], [7; 2]);
    assert_eq!(Rc::strong_count(&shared), 1);
}
