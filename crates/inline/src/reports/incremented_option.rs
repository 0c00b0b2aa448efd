//! Is adding one inside an `Option` as short through `if let` as through `map`?
//! <https://github.com/rust-lang/rust/issues/149970>
//!
//! ```benchgate
//! [[code]]
//! bench = "inline::reports::incremented_option::reported"
//! versus = "inline::reports::incremented_option::twin"
//! max_extra_instructions = 0
//! known_broken = "<1.95"
//! ```

use suite::{Kernels, Report, each};

/// Changes a copy in place.
#[inline(never)]
pub fn reported(inputs: &[()], outputs: &mut [Option<u32>]) {
    each(inputs, outputs, |(), slot| {
        let mut copy = *slot;
        if let Some(value) = &mut copy {
            *value = value.wrapping_add(1);
        }
        *slot = copy;
    });
}

/// Maps it.
#[inline(never)]
pub fn twin(inputs: &[()], outputs: &mut [Option<u32>]) {
    each(inputs, outputs, |(), slot| *slot = slot.map(|value| value.wrapping_add(1)));
}

pub(super) const REPORT: &dyn Report = &Kernels {
    path: module_path!(),
    case: |rng| ((), rng.bool().then(|| rng.u32(..))),
    reported,
    twin,
};
