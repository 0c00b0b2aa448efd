//! Is one `u64` that is split over fields of mixed width stored whole?
//! <https://github.com/llvm/llvm-project/issues/147456>
//!
//! ```benchgate
//! [[code]]
//! bench = "stores::reports::mixed_fields::reported"
//! min_store_bytes = 8
//! known_broken = "<1.95"
//! ```

use suite::{Kernels, Report, each};
use zerocopy::{FromBytes, FromZeros};

/// Its first eight bytes are four fields.
#[derive(Debug, PartialEq, FromBytes)]
#[repr(C)]
pub struct Header {
    port: u16,
    kind: u8,
    flags: u8,
    length: u32,
    reserved: [u64; 2],
}

/// A shift and a cast for each field.
#[inline(never)]
pub fn reported(inputs: &[u64], outputs: &mut [Header]) {
    each(inputs, outputs, |&packed, header| {
        *header = Header {
            port: (packed as u16).to_le(),
            kind: (packed >> 16) as u8,
            flags: (packed >> 24) as u8,
            length: ((packed >> 32) as u32).to_le(),
            reserved: [0; 2],
        }
    });
}

/// The word, as it is.
#[inline(never)]
pub fn twin(inputs: &[u64], outputs: &mut [Header]) {
    each(inputs, outputs, |&packed, header| *header = zerocopy::transmute!([packed.to_le(), 0, 0]));
}

pub(super) const REPORT: &dyn Report = &Kernels {
    path: module_path!(),
    case: |rng| (rng.u64(..), Header::new_zeroed()),
    reported,
    twin,
};
