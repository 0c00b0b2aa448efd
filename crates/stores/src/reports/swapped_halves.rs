//! Are two `u32` halves, the high one first, read as one `u64`?
//! <https://github.com/llvm/llvm-project/issues/167314>

/// A load of each half.
#[inline(never)]
pub fn reported(halves: &[u32; 2]) -> u64 {
    (u64::from(halves[0]) << 32) | u64::from(halves[1])
}

/// One load, and a rotation.
#[inline(never)]
pub fn twin(halves: &[u32; 2]) -> u64 {
    let whole: u64 = zerocopy::transmute!(*halves);
    if cfg!(target_endian = "little") { whole.rotate_left(32) } else { whole }
}

#[test]
fn both_put_the_first_half_on_top() {
    for value in super::random_bytes().map(u64::from_le_bytes) {
        let halves = [(value >> 32) as u32, value as u32];
        assert_eq!([reported(&halves), twin(&halves)], [value; 2]);
    }
}
