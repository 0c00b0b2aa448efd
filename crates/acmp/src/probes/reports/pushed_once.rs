//! Is a new `Vec` that is pushed to once, and then read, optimised away?
//! <https://github.com/rust-lang/rust/issues/44452>

/// Passes the value through a `Vec`.
#[inline(never)]
#[expect(clippy::vec_init_then_push, reason = "the push is what is measured")]
pub fn reported(value: u32) -> u32 {
    let mut values = Vec::new();
    values.push(value);
    values[0]
}

/// Returns it.
#[inline(never)]
pub fn twin(value: u32) -> u32 {
    value
}

#[test]
fn both_return_the_value() {
    assert_eq!([reported(7), twin(7)], [7; 2]);
}
