//! Is a derived `==` on two `u16` one comparison?
//! <https://github.com/rust-lang/rust/issues/140167>

use zerocopy::{Immutable, IntoBytes};

/// Four bytes, with no padding.
#[derive(Clone, Copy, Debug, PartialEq, IntoBytes, Immutable)]
#[repr(C)]
pub struct Pair(pub u16, pub u16);

/// The derived comparison.
#[inline(never)]
pub fn reported(left: &Pair, right: &Pair) -> bool {
    left == right
}

/// A comparison of the bytes.
#[inline(never)]
pub fn twin(left: &Pair, right: &Pair) -> bool {
    left.as_bytes() == right.as_bytes()
}

#[test]
fn both_compare_every_field() {
    let values = [Pair(0, 0), Pair(0, 1), Pair(1, 0), Pair(256, 0), Pair(0, 256)];
    super::assert_tells_apart(&values, [reported, twin]);
}
