//! What the three suites share.

mod report;
#[cfg(feature = "divan")]
pub mod timing;

pub use report::{Form, Kernels, Report, bytes, each, forms};

/// Keeps the loop that it ends from being unrolled or vectorised. It emits no instruction.
#[inline(always)]
pub fn keep_loop_rolled() {
    std::hint::black_box(());
}
