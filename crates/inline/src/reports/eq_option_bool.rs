//! Is `==` on `Option<bool>` one comparison of a byte?
//! <https://github.com/rust-lang/rust/issues/72646>

/// The standard library's comparison.
#[inline(never)]
pub fn reported(left: &Option<bool>, right: &Option<bool>) -> bool {
    left == right
}

/// Numbers the three values, and compares the numbers.
#[inline(never)]
pub fn twin(left: &Option<bool>, right: &Option<bool>) -> bool {
    left.map_or(2, u8::from) == right.map_or(2, u8::from)
}

#[test]
fn both_tell_the_three_values_apart() {
    super::assert_tells_apart(&[None, Some(false), Some(true)], [reported, twin]);
}
