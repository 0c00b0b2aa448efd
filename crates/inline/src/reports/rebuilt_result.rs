//! Is a `Result` that is matched and put together again just copied?
//! <https://github.com/rust-lang/rust/issues/101210>
//!
//! ```benchgate
//! [[code]]
//! bench = "inline::reports::rebuilt_result::reported"
//! versus = "inline::reports::rebuilt_result::twin"
//! max_extra_instructions = 1
//! ```

use suite::{Kernels, Report, each};

/// Makes each variant anew.
#[inline(never)]
pub fn reported(inputs: &[Result<i64, u64>], outputs: &mut [Result<i64, u64>]) {
    each(inputs, outputs, |&result, copy| {
        *copy = match result {
            Ok(value) => Ok(value),
            Err(error) => Err(error),
        }
    });
}

/// Copies it.
#[inline(never)]
pub fn twin(inputs: &[Result<i64, u64>], outputs: &mut [Result<i64, u64>]) {
    each(inputs, outputs, |&result, copy| *copy = result);
}

pub(super) const REPORT: &dyn Report = &Kernels {
    path: module_path!(),
    case: |rng| (if rng.bool() { Ok(rng.i64(..)) } else { Err(rng.u64(..)) }, Ok(0)),
    reported,
    twin,
};
