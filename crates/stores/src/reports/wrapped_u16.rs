//! Does a `u16` in two bytes that may wrap around a ring cost more through `from_be_bytes`?
//! <https://github.com/rust-lang/rust/issues/126419>
//!
//! ```benchgate
//! [[code]]
//! bench = "stores::reports::wrapped_u16::reported"
//! versus = "stores::reports::wrapped_u16::twin"
//! max_extra_instructions = 0
//! known_broken = "*"
//! ```

use suite::bytes;
use suite::{Kernels, Report, each};

/// Adds one through `from_be_bytes` and `to_be_bytes`.
#[inline(never)]
pub fn reported(inputs: &[u8], outputs: &mut [[u8; 256]]) {
    each(inputs, outputs, |&at, ring| {
        let (high, low) = (usize::from(at), usize::from(at.wrapping_add(1)));
        [ring[high], ring[low]] =
            u16::from_be_bytes([ring[high], ring[low]]).wrapping_add(1).to_be_bytes();
    });
}

/// Adds one through shifts.
#[inline(never)]
pub fn twin(inputs: &[u8], outputs: &mut [[u8; 256]]) {
    each(inputs, outputs, |&at, ring| {
        let (high, low) = (usize::from(at), usize::from(at.wrapping_add(1)));
        let value = ((u16::from(ring[high]) << 8) | u16::from(ring[low])).wrapping_add(1);
        [ring[high], ring[low]] = [(value >> 8) as u8, value as u8];
    });
}

pub(super) const REPORT: &dyn Report =
    &Kernels { path: module_path!(), case: |rng| (rng.u8(..), bytes(rng)), reported, twin };
