//! Is a zeroed `vec!` of a length that is not constant optimised away when it is read once?
//! <https://github.com/rust-lang/rust/issues/92035>

/// Reads the first of `extra + 1` zeros.
#[inline(never)]
pub fn reported(extra: u16) -> u32 {
    let zeros = vec![0; usize::from(extra) + 1];
    zeros[0]
}

/// Zero.
#[inline(never)]
pub fn twin(_extra: u16) -> u32 {
    0
}

#[test]
fn both_read_zero() {
    for extra in [0, 1, u16::MAX] {
        assert_eq!([reported(extra), twin(extra)], [0; 2]);
    }
}
