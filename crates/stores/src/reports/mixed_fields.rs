//! Is one `u64` that is split over fields of mixed width stored whole?
//! <https://github.com/llvm/llvm-project/issues/147456>

use zerocopy::{FromBytes, Immutable, IntoBytes};

/// Too large to be returned in registers.
#[derive(Debug, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub struct Header {
    port: u16,
    kind: u8,
    flags: u8,
    length: u32,
    reserved: [u64; 2],
}

/// A shift and a cast for each field.
#[inline(never)]
pub fn reported(packed: u64) -> Header {
    Header {
        port: (packed as u16).to_le(),
        kind: (packed >> 16) as u8,
        flags: (packed >> 24) as u8,
        length: ((packed >> 32) as u32).to_le(),
        reserved: [0; 2],
    }
}

/// The word, as it is.
#[inline(never)]
pub fn twin(packed: u64) -> Header {
    zerocopy::transmute!([packed.to_le(), 0, 0])
}

#[test]
fn both_lay_the_word_over_the_fields() {
    for bytes in super::random_bytes() {
        for kernel in [reported, twin] {
            let header = kernel(u64::from_le_bytes(bytes));
            assert_eq!(header.as_bytes(), [bytes, [0; 8], [0; 8]].as_flattened());
        }
    }
}
