//! Writes a whole slice of words, in order, as fast as the machine allows.
//!
//! ```
//! let mut bytes = [0; 5];
//! assert_eq!(stores::bulk::write_be(&[0x0102_u16, 0x0304], &mut bytes), Ok(4));
//! assert_eq!(bytes, [1, 2, 3, 4, 0]);
//! ```

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_feature = "neon")))]
mod vector;

use std::fmt;

use zerocopy::IntoBytes;

use crate::Word;

/// So few values are swapped sooner than a vector path is chosen.
const FEW_VALUES: usize = 3;

/// The destination cannot hold every value, and nothing was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooShort {
    /// The bytes that the values take.
    pub needed: usize,
    /// The destination's length.
    pub available: usize,
}

impl fmt::Display for TooShort {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} bytes do not fit in {}", self.needed, self.available)
    }
}

impl std::error::Error for TooShort {}

/// Writes `src` big-endian at the start of `dst`, and returns how many bytes that took.
///
/// # Errors
///
/// If `dst` is too short. It is then left as it was.
#[inline]
pub fn write_be<T: Word>(src: &[T], dst: &mut [u8]) -> Result<usize, TooShort> {
    if src.len() <= FEW_VALUES {
        return Path::PORTABLE.write_be(src, dst);
    }
    Path::fastest().write_be(src, dst)
}

/// As [`write_be`], little-endian.
#[inline]
pub fn write_le<T: Word>(src: &[T], dst: &mut [u8]) -> Result<usize, TooShort> {
    // Only a big-endian CPU has anything to swap, and none has a vector path.
    Path::PORTABLE.write_le(src, dst)
}

/// A way of swapping bytes that this CPU has been found to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Path(Kind);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    Neon,
}

impl Path {
    /// Plain Rust, which any CPU runs.
    pub const PORTABLE: Self = Self(Kind::Portable);

    /// The widest vector path that this CPU has, or else [`Self::PORTABLE`].
    #[inline]
    pub fn fastest() -> Self {
        // CPUs from before VBMI2 lower their clock for 64-byte instructions.
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx512vbmi2") && is_x86_feature_detected!("avx512bw") {
            return Self(Kind::Avx512);
        }
        Self::narrow()
    }

    /// As [`Self::fastest`], without AVX-512.
    #[inline]
    pub fn narrow() -> Self {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            return Self(Kind::Avx2);
        }
        #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
        if std::arch::is_aarch64_feature_detected!("neon") {
            return Self(Kind::Neon);
        }
        Self::PORTABLE
    }

    /// [`write_be`], by this path.
    #[inline]
    pub fn write_be<T: Word>(self, src: &[T], dst: &mut [u8]) -> Result<usize, TooShort> {
        self.write(src, dst, cfg!(target_endian = "little"))
    }

    /// [`write_le`], by this path.
    #[inline]
    pub fn write_le<T: Word>(self, src: &[T], dst: &mut [u8]) -> Result<usize, TooShort> {
        self.write(src, dst, cfg!(target_endian = "big"))
    }

    #[inline]
    fn write<T: Word>(self, src: &[T], dst: &mut [u8], swap: bool) -> Result<usize, TooShort> {
        let (needed, available) = (size_of_val(src), dst.len());
        let dst = dst.get_mut(..needed).ok_or(TooShort { needed, available })?;
        match self.0 {
            _ if !swap => dst.copy_from_slice(src.as_bytes()),
            Kind::Portable => swap_each(src, dst),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: this kind is made only where AVX-512BW was found.
            Kind::Avx512 if needed < avx2::STREAMING_BYTES => unsafe { avx512::swap(src, dst) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: these kinds are made only where AVX2, or AVX-512 with it, was found.
            Kind::Avx2 | Kind::Avx512 => unsafe { avx2::swap(src, dst) },
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Kind::Neon => neon::swap(src, dst),
        }
        Ok(needed)
    }
}

#[inline]
fn swap_each<T: Word>(src: &[T], dst: &mut [u8]) {
    for (chunk, value) in dst.chunks_exact_mut(T::BYTES).zip(src) {
        chunk.copy_from_slice(value.swap_bytes().as_bytes());
    }
}
