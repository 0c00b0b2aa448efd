//! Are eight `u16` that are made big-endian one by one swapped as one vector?
//! <https://github.com/rust-lang/rust/issues/122805>
//!
//! ```benchgate
//! [[code]]
//! bench = "stores::reports::swapped_units::reported"
//! versus = "stores::reports::swapped_units::twin"
//! max_extra_instructions = 1
//! ```

use suite::{Kernels, Report, each};

/// Names each unit.
#[inline(never)]
pub fn reported(inputs: &[[u16; 8]], outputs: &mut [[u16; 8]]) {
    each(inputs, outputs, |&[a, b, c, d, e, f, g, h], dst| {
        *dst =
            [a.to_be(), b.to_be(), c.to_be(), d.to_be(), e.to_be(), f.to_be(), g.to_be(), h.to_be()]
    });
}

/// Maps the array.
#[inline(never)]
pub fn twin(inputs: &[[u16; 8]], outputs: &mut [[u16; 8]]) {
    each(inputs, outputs, |units, dst| *dst = units.map(u16::to_be));
}

pub(super) const REPORT: &dyn Report = &Kernels {
    path: module_path!(),
    case: |rng| (std::array::from_fn(|_| rng.u16(..)), [0; 8]),
    reported,
    twin,
};
