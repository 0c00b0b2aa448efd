//! Is a `collect` optimised away when only its length is used?
//! <https://github.com/rust-lang/rust/issues/50925>

/// Collects, and takes the length.
#[inline(never)]
pub fn reported(values: &[u32; 3]) -> usize {
    let collected: Vec<_> = values.iter().collect();
    collected.len()
}

/// Takes the length.
#[inline(never)]
pub fn twin(values: &[u32; 3]) -> usize {
    values.len()
}

#[test]
fn both_count_the_values() {
    assert_eq!([reported(&[7; 3]), twin(&[7; 3])], [3; 2]);
}
