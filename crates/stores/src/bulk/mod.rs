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
#[cfg(target_arch = "x86_64")]
mod shuffle;
#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_feature = "neon")))]
mod vector;

use std::fmt;

use zerocopy::IntoBytes;

use crate::Word;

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
    write(src, dst, Endian::Big, swap_fastest)
}

/// As [`write_be`], little-endian.
#[inline]
pub fn write_le<T: Word>(src: &[T], dst: &mut [u8]) -> Result<usize, TooShort> {
    write(src, dst, Endian::Little, swap_fastest)
}

#[derive(Clone, Copy, PartialEq)]
enum Endian {
    Big,
    Little,
}

/// `swap` is given a destination that is as long as the source.
#[inline(always)]
fn write<T: Word>(
    src: &[T],
    dst: &mut [u8],
    endian: Endian,
    swap: impl FnOnce(&[T], &mut [u8]),
) -> Result<usize, TooShort> {
    let (needed, available) = (size_of_val(src), dst.len());
    let dst = dst.get_mut(..needed).ok_or(TooShort { needed, available })?;
    let is_big = endian == Endian::Big;
    match src {
        // One value is written sooner than any function is called.
        [value] => dst[..T::BYTES].copy_from_slice(value.to_bytes(is_big).as_ref()),
        _ if is_big == cfg!(target_endian = "big") => dst.copy_from_slice(src.as_bytes()),
        _ => swap(src, dst),
    }
    Ok(needed)
}

/// Asking the standard library for the CPU's features takes longer than swapping a hundred bytes,
/// so the answer is kept. Each way out is a jump, and no register has to be saved.
#[cfg(target_arch = "x86_64")]
#[inline(never)]
fn swap_fastest<T: Word>(src: &[T], dst: &mut [u8]) {
    use std::sync::atomic::{AtomicU8, Ordering};

    static FOUND: AtomicU8 = AtomicU8::new(Kind::Portable as u8);

    #[cold]
    #[inline(never)]
    fn find_and_swap<T: Word>(src: &[T], dst: &mut [u8]) {
        let path = Path::fastest();
        FOUND.store(path.0 as u8, Ordering::Relaxed);
        path.swap(src, dst);
    }

    match FOUND.load(Ordering::Relaxed) {
        found if found == Kind::Avx512 as u8 => Path(Kind::Avx512).swap(src, dst),
        found if found == Kind::Avx2 as u8 => Path(Kind::Avx2).swap(src, dst),
        _ => find_and_swap(src, dst),
    }
}

#[cfg(not(target_arch = "x86_64"))]
#[inline]
fn swap_fastest<T: Word>(src: &[T], dst: &mut [u8]) {
    Path::fastest().swap(src, dst);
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
        write(src, dst, Endian::Big, |src, dst| self.swap(src, dst))
    }

    /// [`write_le`], by this path.
    #[inline]
    pub fn write_le<T: Word>(self, src: &[T], dst: &mut [u8]) -> Result<usize, TooShort> {
        write(src, dst, Endian::Little, |src, dst| self.swap(src, dst))
    }

    #[inline(always)]
    fn swap<T: Word>(self, src: &[T], dst: &mut [u8]) {
        match self.0 {
            Kind::Portable => swap_each(src, dst),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: this kind is made only where AVX-512BW was found.
            Kind::Avx512 if size_of_val(src) < avx2::STREAMING_BYTES => unsafe {
                avx512::swap(src, dst)
            },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: these kinds are made only where AVX2, or AVX-512 with it, was found.
            Kind::Avx2 | Kind::Avx512 => unsafe { avx2::swap(src, dst) },
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Kind::Neon => neon::swap(src, dst),
        }
    }
}

#[inline]
fn swap_each<T: Word>(src: &[T], dst: &mut [u8]) {
    for (chunk, value) in dst.chunks_exact_mut(T::BYTES).zip(src) {
        chunk.copy_from_slice(value.swap_bytes().as_bytes());
    }
}
