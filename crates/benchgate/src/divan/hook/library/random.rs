//! Gives every process with the same seed the same randomness, so that a `HashMap` does the same work.

use std::ffi::{c_uint, c_void};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::{attach, os};

/// Rust's standard library and the `getrandom` crate both ask the C library's function of this name.
///
/// # Safety
///
/// `buffer` must have room for `length` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getrandom(buffer: *mut u8, length: usize, flags: c_uint) -> isize {
    static BYTES_GIVEN: AtomicU64 = AtomicU64::new(0);
    let seed = attach::current().map_or(0, |attachment| attachment.slot.random_seed.load(Relaxed));
    if seed == 0 {
        type Getrandom = unsafe extern "C" fn(*mut u8, usize, c_uint) -> isize;
        // SAFETY: the C library's function has this signature, and gets the caller's arguments.
        return unsafe {
            std::mem::transmute::<*mut c_void, Getrandom>(os::next(c"getrandom"))(
                buffer, length, flags,
            )
        };
    }
    let start = (u64::from(seed) << 40) + BYTES_GIVEN.fetch_add(length as u64, Relaxed);
    for (index, position) in (0..length).zip(start..) {
        // SAFETY: `index` is less than `length`.
        unsafe { buffer.add(index).write(scrambled(position)) };
    }
    length as isize
}

/// Two rounds of multiplying by an odd number let every bit of `position` reach the top byte.
fn scrambled(position: u64) -> u8 {
    const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
    let once = position.wrapping_mul(ODD);
    ((once ^ (once >> 32)).wrapping_mul(ODD) >> 56) as u8
}
