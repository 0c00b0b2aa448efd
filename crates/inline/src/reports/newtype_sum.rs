//! Is a sum over a `u32` newtype vectorised, as one over `u32` is?
//! <https://github.com/rust-lang/rust/issues/24963>

/// A `u32` under another name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Metres(pub u32);

impl From<u32> for Metres {
    fn from(value: u32) -> Self {
        Self(value)
    }
}

/// Folds the newtype.
#[inline(never)]
pub fn reported(values: &[Metres]) -> Metres {
    values.iter().fold(Metres(0), |sum, value| Metres(sum.0.wrapping_add(value.0)))
}

/// Folds the bare integer.
#[inline(never)]
pub fn twin(values: &[u32]) -> u32 {
    values.iter().fold(0, |sum, &value| sum.wrapping_add(value))
}

#[test]
fn both_add_up_every_value() {
    for count in 0..70 {
        let sum = count * (count + 1) / 2;
        assert_eq!(reported(&Vec::from_iter((1..=count).map(Metres))), Metres(sum));
        assert_eq!(twin(&Vec::from_iter(1..=count)), sum);
    }
}
