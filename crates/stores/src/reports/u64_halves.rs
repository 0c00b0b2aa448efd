//! Are the halves of a `u64`, stored one by one, merged again?
//! <https://github.com/llvm/llvm-project/issues/72743>

/// A store of each half.
#[inline(never)]
pub fn reported(value: u64, dst: &mut [u32; 2]) {
    dst[0] = value as u32;
    dst[1] = (value >> 32) as u32;
}

/// One store.
#[inline(never)]
pub fn twin(value: u64, dst: &mut [u32; 2]) {
    let low_first = if cfg!(target_endian = "little") { value } else { value.rotate_left(32) };
    *dst = zerocopy::transmute!(low_first);
}

#[test]
fn both_store_the_low_half_first() {
    for value in super::random_bytes().map(u64::from_le_bytes) {
        for kernel in [reported, twin] {
            let mut dst = [0; 2];
            kernel(value, &mut dst);
            assert_eq!(u64::from(dst[0]) + (u64::from(dst[1]) << 32), value);
        }
    }
}
