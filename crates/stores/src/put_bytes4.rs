//! Writes the constant ASCII text `null` a given number of times, and returns the final offset.

use crate::Mode;
use crate::loops::nulls;
use crate::writers::{Indexed, Raw};

probes! {
    PROBES: fn(usize, &mut [u8]);

    /// Four checked bytes, at offset + 0..3. Java: `putBytes4`.
    indexed = nulls::<u8, Indexed, M>;
    /// Four checked bytes, bumping the offset after each. Java: `putBytes4X`.
    advancing = advance::<M>;
    /// Four unchecked bytes. Java: `putBytes4U`.
    unchecked = nulls::<u8, Raw, M>;
    /// One checked slice copy from the string. Java: `putBytes4GetBytes`.
    copied = copy::<M>;
}

#[inline(always)]
fn advance<M: Mode>(count: usize, dst: &mut [u8]) -> usize {
    let mut offset = 0;
    for _ in 0..count {
        let mut put = |letter| {
            dst[offset] = letter;
            M::after_partial_store();
            offset += 1;
        };
        put(b'n');
        put(b'u');
        put(b'l');
        put(b'l');
        M::after_value();
    }
    offset
}

#[inline(always)]
fn copy<M: Mode>(count: usize, dst: &mut [u8]) -> usize {
    let text = "null".as_bytes();
    let mut offset = 0;
    for _ in 0..count {
        dst[offset..offset + text.len()].copy_from_slice(text);
        M::after_value();
        offset += text.len();
    }
    offset
}
