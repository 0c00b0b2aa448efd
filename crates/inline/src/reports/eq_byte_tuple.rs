//! Is `==` on a tuple of eight bytes one comparison, as it is on an array?
//! <https://github.com/rust-lang/rust/issues/83585>

/// Eight bytes.
pub type Tuple = (u8, u8, u8, u8, u8, u8, u8, u8);

/// Compares the tuples.
#[inline(never)]
pub fn reported(left: &Tuple, right: &Tuple) -> bool {
    left == right
}

/// Compares them as arrays.
#[inline(never)]
pub fn twin(left: &Tuple, right: &Tuple) -> bool {
    <[u8; 8]>::from(*left) == <[u8; 8]>::from(*right)
}

#[test]
fn both_compare_every_field() {
    // The last has no field set.
    let one_set = |set| std::array::from_fn::<_, 8, _>(|index| u8::from(index == set)).into();
    super::assert_tells_apart(&std::array::from_fn::<_, 9, _>(one_set), [reported, twin]);
}
