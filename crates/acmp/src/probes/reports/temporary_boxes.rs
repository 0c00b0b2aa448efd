//! Are two temporary boxes optimised away when a third is returned?
//! <https://github.com/rust-lang/rust/issues/106871>

/// Boxes both operands, and their sum.
#[inline(never)]
pub fn reported(left: u32, right: u32) -> Box<u32> {
    let (left, right) = (Box::new(left), Box::new(right));
    Box::new(left.wrapping_add(*right))
}

/// Boxes only the sum.
#[inline(never)]
pub fn twin(left: u32, right: u32) -> Box<u32> {
    Box::new(left.wrapping_add(right))
}

#[test]
fn both_box_the_sum() {
    assert_eq!([*reported(3, 4), *twin(3, 4)], [7; 2]);
}
