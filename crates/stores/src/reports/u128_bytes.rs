//! Is a `u128` that is written byte by byte stored whole?
//! <https://github.com/rust-lang/rust/issues/135980>

/// A shift for each byte.
#[inline(never)]
pub fn reported(value: u128, dst: &mut [u8; 16]) {
    *dst = std::array::from_fn(|index| (value >> (8 * index)) as u8);
}

/// `to_le_bytes`.
#[inline(never)]
pub fn twin(value: u128, dst: &mut [u8; 16]) {
    *dst = value.to_le_bytes();
}

#[test]
fn both_write_little_endian_bytes() {
    for bytes in super::random_bytes() {
        for kernel in [reported, twin] {
            let mut dst = [0xAA; 16];
            kernel(u128::from_le_bytes(bytes), &mut dst);
            assert_eq!(dst, bytes);
        }
    }
}
