//! Does a loop whose two branches store to different arrays get masked vector stores?
//! <https://github.com/llvm/llvm-project/issues/222516>
//!
//! LLVM sinks the two stores into one through a chosen pointer, which hides that each is
//! consecutive.
//!
//! ```benchgate
//! [[code]]
//! bench = "stores::reports::branch_stores::reported"
//! min_store_bytes = 16
//! known_broken = "*"
//! ```

use suite::{Kernels, Report, each};

/// A column of values.
pub type Column = [i32; 64];

/// Has `work` compiled for AVX2. Without AVX2 there are no masked stores, and nothing to measure.
#[inline(always)]
fn with_avx2(work: impl FnOnce()) {
    #[cfg(all(target_arch = "x86_64", not(target_feature = "avx2")))]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        unsafe fn run(work: impl FnOnce()) {
            work()
        }
        // SAFETY: the CPU has AVX2.
        return unsafe { run(work) };
    }
    work();
}

/// One loop, with a branch for each array.
#[inline(never)]
pub fn reported(inputs: &[Column], outputs: &mut [[Column; 2]]) {
    with_avx2(|| {
        each(inputs, outputs, |src, [gains, losses]| {
            for (index, &value) in src.iter().enumerate() {
                if value > 0 {
                    gains[index] = value.wrapping_mul(2);
                } else {
                    losses[index] = value.wrapping_neg();
                }
            }
        })
    });
}

/// A loop for each array, so that the stores stay apart.
#[inline(never)]
pub fn twin(inputs: &[Column], outputs: &mut [[Column; 2]]) {
    with_avx2(|| {
        each(inputs, outputs, |src, [gains, losses]| {
            for (gain, &value) in gains.iter_mut().zip(src) {
                if value > 0 {
                    *gain = value.wrapping_mul(2);
                }
            }
            for (loss, &value) in losses.iter_mut().zip(src) {
                if value <= 0 {
                    *loss = value.wrapping_neg();
                }
            }
        })
    });
}

pub(super) const REPORT: &dyn Report = &Kernels {
    path: module_path!(),
    case: |rng| (std::array::from_fn(|_| rng.i32(..)), [[0; 64]; 2]),
    reported,
    twin,
};
