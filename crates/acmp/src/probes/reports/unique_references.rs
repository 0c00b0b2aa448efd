//! Are two `&mut` known to have different addresses?
//! <https://github.com/rust-lang/rust/issues/107305>
//!
//! The comparison is in a function of its own, where only the types say so. Once that is folded,
//! the call goes too. The thread doubts that LLVM may fold it, as `noalias` says nothing of
//! addresses.
//!
//! ```benchgate
//! [[code]]
//! bench = "acmp::reports::unique_references::reported"
//! versus = "acmp::reports::unique_references::twin"
//! max_extra_instructions = 0
//! known_broken = "*"
//! ```

use suite::{Kernels, Report, each};

#[inline(never)]
fn are_one(left: &mut u32, right: &mut u32) -> bool {
    std::ptr::eq(left, right)
}

/// Compares the addresses.
#[inline(never)]
pub fn reported(inputs: &[()], outputs: &mut [(u32, u32, bool)]) {
    each(inputs, outputs, |(), (left, right, same)| *same = are_one(left, right));
}

/// Knows the answer.
#[inline(never)]
pub fn twin(inputs: &[()], outputs: &mut [(u32, u32, bool)]) {
    each(inputs, outputs, |(), (_, _, same)| *same = false);
}

pub(super) const REPORT: &dyn Report = &Kernels {
    path: module_path!(),
    case: |rng| ((), (rng.u32(..), rng.u32(..), true)),
    reported,
    twin,
};
