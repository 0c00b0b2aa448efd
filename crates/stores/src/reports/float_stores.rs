//! Do four adjacent float stores become one vector store?
//! <https://github.com/llvm/llvm-project/issues/198075>
//!
//! ```benchgate
//! [[code]]
//! bench = "stores::reports::float_stores::reported"
//! versus = "stores::reports::float_stores::twin"
//! max_extra_stores = 0
//! known_broken = "*"
//! ```

use suite::{Kernels, Report, each};

/// Four floats that lie far apart, so that each arrives in a register of its own.
#[inline(always)]
fn pick(floats: &[f32; 32]) -> [f32; 4] {
    [floats[0], floats[9], floats[18], floats[27]]
}

/// A store of each float.
#[inline(never)]
pub fn reported(inputs: &[[f32; 32]], outputs: &mut [[f32; 4]]) {
    each(inputs, outputs, |floats, dst| {
        let [x, y, z, w] = pick(floats);
        dst[0] = x;
        dst[1] = y;
        dst[2] = z;
        dst[3] = w;
    });
}

/// Builds a vector, and stores that. Off x86-64, stable Rust has no vector type, so it assigns an array.
#[inline(never)]
pub fn twin(inputs: &[[f32; 32]], outputs: &mut [[f32; 4]]) {
    each(inputs, outputs, |floats, dst| {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 CPU has SSE, and `dst` holds four floats, which need not be aligned.
        unsafe {
            use std::arch::x86_64::{_mm_setr_ps, _mm_storeu_ps};
            let [x, y, z, w] = pick(floats);
            _mm_storeu_ps(dst.as_mut_ptr(), _mm_setr_ps(x, y, z, w));
        }
        #[cfg(not(target_arch = "x86_64"))]
        {
            *dst = pick(floats);
        }
    });
}

pub(super) const REPORT: &dyn Report = &Kernels {
    path: module_path!(),
    case: |rng| (std::array::from_fn(|_| rng.f32()), [0.0; 4]),
    reported,
    twin,
};
