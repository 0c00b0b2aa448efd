//! Is a derived `==` on four bools one comparison?
//! <https://github.com/rust-lang/rust/issues/41839>

use zerocopy::{Immutable, IntoBytes};

/// Four bytes, with no padding.
#[derive(Clone, Copy, Debug, PartialEq, IntoBytes, Immutable)]
#[repr(C)]
pub struct Flags(pub bool, pub bool, pub bool, pub bool);

/// The derived comparison.
#[inline(never)]
pub fn reported(left: &Flags, right: &Flags) -> bool {
    left == right
}

/// A comparison of the bytes.
#[inline(never)]
pub fn twin(left: &Flags, right: &Flags) -> bool {
    left.as_bytes() == right.as_bytes()
}

#[test]
fn both_compare_every_field() {
    let flags = |bits: usize| Flags(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0, bits & 8 > 0);
    super::assert_tells_apart(&std::array::from_fn::<_, 16, _>(flags), [reported, twin]);
}
