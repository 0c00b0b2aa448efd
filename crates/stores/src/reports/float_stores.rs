//! Do four adjacent float stores become one vector store?
//! <https://github.com/llvm/llvm-project/issues/198075>

/// A store of each float.
#[inline(never)]
pub fn reported(x: f32, y: f32, z: f32, w: f32, dst: &mut [f32; 4]) {
    dst[0] = x;
    dst[1] = y;
    dst[2] = z;
    dst[3] = w;
}

/// Builds a vector, and stores that. Stable Rust has no portable vector type, so on other
/// processors than x86-64 this assigns an array.
#[inline(never)]
pub fn twin(x: f32, y: f32, z: f32, w: f32, dst: &mut [f32; 4]) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has SSE, and `dst` holds four floats, which need not be aligned.
    unsafe {
        use std::arch::x86_64::{_mm_setr_ps, _mm_storeu_ps};
        _mm_storeu_ps(dst.as_mut_ptr(), _mm_setr_ps(x, y, z, w));
    }
    #[cfg(not(target_arch = "x86_64"))]
    {
        *dst = [x, y, z, w];
    }
}

#[test]
fn both_store_the_floats_in_order() {
    for floats @ [x, y, z, w] in super::random_bytes().map(|bytes| bytes.map(f32::from)) {
        for kernel in [reported, twin] {
            let mut dst = [-1.0; 4];
            kernel(x, y, z, w, &mut dst);
            assert_eq!(dst, floats);
        }
    }
}
