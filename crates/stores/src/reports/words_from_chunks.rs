//! Is a `[u32; 4]` that is filled from chunks of bytes copied whole?
//! <https://github.com/rust-lang/rust/issues/67484>
//!
//! ```benchgate
//! [[code]]
//! bench = "stores::reports::words_from_chunks::reported"
//! versus = "stores::reports::words_from_chunks::twin"
//! max_extra_instructions = 1
//! ```

use suite::bytes;
use suite::{Kernels, Report, each};

/// `from_ne_bytes` of each chunk.
#[inline(never)]
pub fn reported(inputs: &[[u8; 16]], outputs: &mut [[u32; 4]]) {
    each(inputs, outputs, |bytes, words| {
        for (word, chunk) in words.iter_mut().zip(bytes.chunks_exact(4)) {
            *word = u32::from_ne_bytes(chunk.try_into().expect("a chunk is one word long"));
        }
    });
}

/// One copy.
#[inline(never)]
pub fn twin(inputs: &[[u8; 16]], outputs: &mut [[u32; 4]]) {
    each(inputs, outputs, |bytes, words| *words = zerocopy::transmute!(*bytes));
}

pub(super) const REPORT: &dyn Report =
    &Kernels { path: module_path!(), case: |rng| (bytes(rng), [0; 4]), reported, twin };
