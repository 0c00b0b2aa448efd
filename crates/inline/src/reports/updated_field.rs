//! Is a method that takes `self`, and returns it with one field changed, as cheap as a setter?
//! <https://github.com/rust-lang/rust/issues/42657>
//!
//! ```benchgate
//! [[code]]
//! bench = "inline::reports::updated_field::reported"
//! versus = "inline::reports::updated_field::twin"
//! max_extra_instructions = 2
//! known_broken = "*"
//! ```

use suite::{Kernels, Report, each};

/// One field that changes, and 64 bytes that do not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    level: u32,
    others: [u64; 8],
}

impl Settings {
    #[inline(never)]
    fn with_level(self, level: u32) -> Self {
        Self { level, ..self }
    }

    #[inline(never)]
    fn set_level(&mut self, level: u32) {
        self.level = level;
    }
}

/// Assigns the returned value.
#[inline(never)]
pub fn reported(inputs: &[u32], outputs: &mut [Settings]) {
    each(inputs, outputs, |&level, settings| *settings = settings.with_level(level));
}

/// Sets the field in place.
#[inline(never)]
pub fn twin(inputs: &[u32], outputs: &mut [Settings]) {
    each(inputs, outputs, |&level, settings| settings.set_level(level));
}

pub(super) const REPORT: &dyn Report = &Kernels {
    path: module_path!(),
    case: |rng| (rng.u32(..), Settings { level: 0, others: [rng.u64(..); 8] }),
    reported,
    twin,
};
