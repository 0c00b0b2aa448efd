//! Is a three-element `vec!` optimised away when its sum is passed to a call that may panic?
//! <https://github.com/rust-lang/rust/issues/97217>

/// Sums a `Vec`, which lives until after the call.
#[inline(never)]
#[expect(clippy::useless_vec, reason = "the `Vec` is what is measured")]
pub fn reported(value: u16, consume: fn(u32) -> u32) -> u32 {
    let values = vec![value.into(), 2, 3];
    consume(values.iter().sum())
}

/// Sums an array.
#[inline(never)]
pub fn twin(value: u16, consume: fn(u32) -> u32) -> u32 {
    let values = [value.into(), 2, 3];
    consume(values.iter().sum())
}

#[test]
fn both_pass_on_the_sum() {
    assert_eq!([reported, twin].map(|kernel| kernel(10, |sum| sum * 2)), [30; 2]);
}
