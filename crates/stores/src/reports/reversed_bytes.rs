//! Do eight reversed byte stores merge when a wide store of the same value lies beside them?
//! <https://github.com/llvm/llvm-project/issues/198242>

/// A value, twice.
#[derive(Debug, Default, PartialEq)]
#[repr(C)]
pub struct Record {
    /// Its big-endian bytes.
    pub bytes: [u8; 8],
    /// Not written.
    pub gap: u64,
    /// The value itself.
    pub word: u64,
}

/// The wide store, then each byte from the last.
#[inline(never)]
pub fn reported(value: u64, dst: &mut Record) {
    dst.word = value;
    for index in 0..8 {
        dst.bytes[7 - index] = (value >> (8 * index)) as u8;
    }
}

/// The wide store, then `to_be_bytes`.
#[inline(never)]
pub fn twin(value: u64, dst: &mut Record) {
    dst.word = value;
    dst.bytes = value.to_be_bytes();
}

#[test]
fn both_write_the_value_twice() {
    for bytes in super::random_bytes() {
        let word = u64::from_be_bytes(bytes);
        for kernel in [reported, twin] {
            let mut dst = Record { gap: 7, ..Record::default() };
            kernel(word, &mut dst);
            assert_eq!(dst, Record { bytes, gap: 7, word });
        }
    }
}
