//! Is an unused clone of a `String` optimised away, as a copy of its `str` is?
//! <https://github.com/rust-lang/rust/issues/88905>
#![expect(clippy::ptr_arg, reason = "the report is about `String`")]

/// The length of a clone.
#[inline(never)]
pub fn reported(text: &String) -> usize {
    text.clone().len()
}

/// The length itself.
#[inline(never)]
pub fn twin(text: &String) -> usize {
    text.len()
}

#[test]
fn both_give_the_length() {
    for (text, length) in [("", 0), ("µs", 3)] {
        assert_eq!([reported, twin].map(|kernel| kernel(&text.into())), [length; 2]);
    }
}
