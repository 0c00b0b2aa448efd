//! Is a loop vectorised when its two branches store to different arrays?
//! <https://github.com/llvm/llvm-project/issues/222516>
//!
//! LLVM sinks the two stores into one through a chosen pointer, which hides that each is
//! consecutive.

/// A column of values.
pub type Column = [i32; 64];

/// Doubles each positive value into `gains`, and negates each other one into `losses`.
#[inline(never)]
pub fn reported(src: &Column, gains: &mut Column, losses: &mut Column) {
    for (index, &value) in src.iter().enumerate() {
        if value > 0 {
            gains[index] = value.wrapping_mul(2);
        } else {
            losses[index] = value.wrapping_neg();
        }
    }
}

/// Stores to both arrays, and keeps the old value where the branch would not have stored.
#[inline(never)]
pub fn twin(src: &Column, gains: &mut Column, losses: &mut Column) {
    for (index, &value) in src.iter().enumerate() {
        let is_gain = -i32::from(value > 0);
        gains[index] ^= (gains[index] ^ value.wrapping_mul(2)) & is_gain;
        losses[index] ^= (losses[index] ^ value.wrapping_neg()) & !is_gain;
    }
}

#[test]
fn both_write_each_value_to_one_column() {
    for src in super::random_bytes().map(|bytes| bytes.map(|byte| i32::from(byte as i8))) {
        for kernel in [reported, twin] {
            let (mut gains, mut losses) = ([-7; 64], [-9; 64]);
            kernel(&src, &mut gains, &mut losses);
            assert_eq!(gains, src.map(|value| if value > 0 { 2 * value } else { -7 }));
            assert_eq!(losses, src.map(|value| if value > 0 { -9 } else { -value }));
        }
    }
}
