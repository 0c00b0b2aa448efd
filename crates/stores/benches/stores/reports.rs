//! Registers each report as `stores::reports::NAME::reported` and `…::twin`.

use divan::black_box;

/// A row gives the inputs, which are made once, and the arguments of each call.
macro_rules! reports {
    ($($name:ident $inputs:tt $arguments:tt;)+) => {$(
        mod $name {
            use super::*;

            reports!(@one time_reported = $name::reported $inputs $arguments);
            reports!(@one time_twin = $name::twin $inputs $arguments);
        }
    )+};
    (
        @one $function:ident = $name:ident::$kernel:ident
        { $($input:pat = $value:expr),* } ($($argument:expr),+)
    ) => {
        // Under the kernel's own name, this function would have the kernel's path.
        #[divan::bench(name = stringify!($kernel))]
        fn $function(bencher: divan::Bencher) {
            $(let $input = $value;)*
            crate::warm_then_time(bencher, || {
                stores::reports::$name::$kernel($(black_box($argument)),+)
            });
        }
    };
}

/// Keeps an input within one cache line, wherever the stack lies.
#[derive(Default)]
#[repr(align(64))]
struct Line<T>(T);

const WORD: u64 = 0x0123_4567_89AB_CDEF;

fn column() -> Line<stores::reports::branch_stores::Column> {
    let mut rng = fastrand::Rng::with_seed(7);
    Line(std::array::from_fn(|_| rng.i32(..)))
}

reports! {
    be_byte_loads { src = Line([7; 8]) } (&src.0);
    branch_stores { src = column(), mut gains = column(), mut losses = column() }
        (&src.0, &mut gains.0, &mut losses.0);
    checked_byte_loads { src = Line([7; 4096]) } (1024, &src.0[..]);
    float_stores { mut dst = Line::default() } (1.0, 2.0, 3.0, 4.0, &mut dst.0);
    mixed_fields {} (WORD);
    padded_zero { mut dst = Line::default() } (&mut dst.0);
    reversed_bytes { mut dst = Line::default() } (WORD, &mut dst.0);
    swapped_halves { src = Line([7, 9]) } (&src.0);
    u128_bytes { mut dst = Line::default() } (WORD.into(), &mut dst.0);
    u64_halves { mut dst = Line::default() } (WORD, &mut dst.0);
    words_from_chunks { src = Line([7; 16]) } (&src.0);
}
