//! Are big-endian byte loads merged into one load and a swap?
//! <https://github.com/llvm/llvm-project/issues/215496>

/// Shifts each byte in.
#[inline(never)]
pub fn reported(bytes: &[u8; 8]) -> u64 {
    bytes.iter().fold(0, |value, &byte| (value << 8) | u64::from(byte))
}

/// `from_be_bytes`.
#[inline(never)]
pub fn twin(bytes: &[u8; 8]) -> u64 {
    u64::from_be_bytes(*bytes)
}

#[test]
fn both_read_big_endian_bytes() {
    for bytes in super::random_bytes() {
        assert_eq!([reported(&bytes), twin(&bytes)].map(u64::to_be_bytes), [bytes; 2]);
    }
}
