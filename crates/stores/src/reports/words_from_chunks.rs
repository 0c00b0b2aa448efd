//! Is a `[u32; 4]` that is filled from chunks of bytes copied whole?
//! <https://github.com/rust-lang/rust/issues/67484>

/// `from_ne_bytes` of each chunk.
#[inline(never)]
pub fn reported(bytes: &[u8; 16]) -> [u32; 4] {
    let mut words = [0; 4];
    for (word, chunk) in words.iter_mut().zip(bytes.chunks_exact(4)) {
        *word = u32::from_ne_bytes(chunk.try_into().expect("a chunk is one word long"));
    }
    words
}

/// One copy.
#[inline(never)]
pub fn twin(bytes: &[u8; 16]) -> [u32; 4] {
    zerocopy::transmute!(*bytes)
}

#[test]
fn both_keep_the_bytes() {
    for bytes in super::random_bytes() {
        for kernel in [reported, twin] {
            assert_eq!(kernel(&bytes).map(u32::to_ne_bytes).as_flattened(), bytes);
        }
    }
}
