//! Is `Ok(result?)` as cheap as `result`?
//! <https://github.com/rust-lang/rust/issues/88616>
//!
//! ```benchgate
//! [[code]]
//! bench = "inline::reports::question_mark::reported"
//! versus = "inline::reports::question_mark::twin"
//! max_extra_instructions = 1
//! known_broken = "*"
//! ```

use suite::{Kernels, Report, each};

/// Both sides are as large as the thread's `String`, and need no drop.
pub type Outcome = Result<[u64; 3], [u64; 3]>;

#[inline(always)]
#[expect(clippy::needless_question_mark, reason = "the `?` is what is measured")]
fn pass_on(outcome: Outcome) -> Outcome {
    Ok(outcome?)
}

/// Passes it through `?`.
#[inline(never)]
pub fn reported(inputs: &[Outcome], outputs: &mut [Outcome]) {
    each(inputs, outputs, |&outcome, copy| *copy = pass_on(outcome));
}

/// Copies it.
#[inline(never)]
pub fn twin(inputs: &[Outcome], outputs: &mut [Outcome]) {
    each(inputs, outputs, |&outcome, copy| *copy = outcome);
}

pub(super) const REPORT: &dyn Report = &Kernels {
    path: module_path!(),
    case: |rng| (if rng.bool() { Ok([rng.u64(..); 3]) } else { Err([rng.u64(..); 3]) }, Ok([0; 3])),
    reported,
    twin,
};
