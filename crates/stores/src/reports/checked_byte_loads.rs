//! Are checked byte loads still merged when a loop of them is vectorised?
//!
//! This is the smallest form of what slows `get_int::le_bytes` from Rust 1.95 on: LLVM 22
//! vectorises the loop before it merges the loads, and then gathers single bytes. It was found
//! here, and has no thread.

/// Adds up the first `count` words, and indexes each byte.
#[inline(never)]
pub fn reported(count: usize, bytes: &[u8]) -> u32 {
    let mut sum = 0_u32;
    for at in (0..count).map(|index| 4 * index) {
        let byte = |index: usize| u32::from(bytes[at + index]) << (8 * index);
        sum = sum.wrapping_add(byte(0) | byte(1) | byte(2) | byte(3));
    }
    sum
}

/// Slices each word once.
#[inline(never)]
pub fn twin(count: usize, bytes: &[u8]) -> u32 {
    let mut sum = 0_u32;
    for at in (0..count).map(|index| 4 * index) {
        let word = bytes[at..at + 4].try_into().expect("the slice is one word long");
        sum = sum.wrapping_add(u32::from_le_bytes(word));
    }
    sum
}

#[test]
fn both_read_little_endian_words_and_check_the_length() {
    for kernel in [reported, twin] {
        for (count, bytes) in super::random_bytes::<200>().take(51).enumerate() {
            let place = |index: usize| u64::from(bytes[index]) << (8 * (index % 4));
            assert_eq!(kernel(count, &bytes), (0..4 * count).map(place).sum::<u64>() as u32);
        }
        assert!(std::panic::catch_unwind(|| kernel(2, &[0; 7])).is_err());
    }
}
