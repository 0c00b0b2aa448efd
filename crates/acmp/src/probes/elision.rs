//! Is a temporary that is made, read and dropped ever allocated?
//!
//! Each `temporary` has a `twin` that gives the same answer and never allocates.

/// A `Box`.
pub mod boxed {
    /// Doubles a value through a box.
    #[inline(never)]
    pub fn temporary(value: u64) -> u64 {
        let boxed = Box::new(value);
        boxed.wrapping_mul(2)
    }

    /// Doubles it directly.
    #[inline(never)]
    pub fn twin(value: u64) -> u64 {
        value.wrapping_mul(2)
    }
}

/// An `Rc`.
pub mod rc {
    /// Doubles a value through an `Rc`.
    #[inline(never)]
    pub fn temporary(value: u64) -> u64 {
        let counted = std::rc::Rc::new(value);
        counted.wrapping_mul(2)
    }

    /// Doubles it directly.
    #[inline(never)]
    pub fn twin(value: u64) -> u64 {
        value.wrapping_mul(2)
    }
}

/// A `vec!`.
pub mod vec {
    /// Picks one of four values from a `Vec`, by the value's low bits.
    #[inline(never)]
    #[expect(clippy::useless_vec, reason = "the `Vec` is what is measured")]
    pub fn temporary(value: u64) -> u64 {
        let values = vec![value, !value, value >> 1, value << 1];
        values[value as usize % 4]
    }

    /// Picks it from an array.
    #[inline(never)]
    pub fn twin(value: u64) -> u64 {
        let values = [value, !value, value >> 1, value << 1];
        values[value as usize % 4]
    }
}

/// A `String`.
pub mod string {
    const DIGITS: &str = "0123456789abcdef";

    /// Looks up the value's last hexadecimal digit in a `String`.
    #[inline(never)]
    pub fn temporary(value: u64) -> u64 {
        let digits = String::from(DIGITS);
        digits.as_bytes()[value as usize % 16].into()
    }

    /// Looks it up in the `str`.
    #[inline(never)]
    pub fn twin(value: u64) -> u64 {
        DIGITS.as_bytes()[value as usize % 16].into()
    }
}
