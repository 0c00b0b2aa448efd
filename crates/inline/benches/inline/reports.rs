//! Registers each report as `inline::reports::NAME::reported` and `…::twin`.

use divan::black_box;
use inline::reports::array_into_field::Packet;
use inline::reports::clone_large_enum::Token;
use inline::reports::eq_four_bools::Flags;
use inline::reports::eq_two_u16::Pair;
use inline::reports::rebuilt_struct::Parts;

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
                inline::reports::$name::$kernel($(black_box($argument)),+)
            });
        }
    };
}

fn numbers<T: From<u32>>() -> Vec<T> {
    (0..1024).map(T::from).collect()
}

// Values that are compared are equal, so that every field is read.
reports! {
    array_into_field { mut dst = Box::new(Packet { tag: 0, body: [0; 200] }) } (7, &mut *dst);
    clone_large_enum { token = Token::Range(1, 2) } (&token);
    clone_nested_enum { value = 6.into() } (&value);
    clone_without_copy { value = 6.into() } (&value);
    eq_byte_tuple { [a, b] = [[7; 8].into(); 2] } (&a, &b);
    eq_four_bools { [a, b] = [Flags(true, false, true, true); 2] } (&a, &b);
    eq_option_bool { [a, b] = [Some(true); 2] } (&a, &b);
    eq_two_u16 { [a, b] = [Pair(1, 2); 2] } (&a, &b);
    newtype_sum { values = numbers() } (&values[..]);
    rebuilt_struct { part = &[7; 3][..] } (Parts { head: part, body: part, tail: part });
}

/// These kernels consume their input, so each iteration is given its own, outside the timing.
mod unwrapped_vec {
    use inline::reports::unwrapped_vec::{self as kernels, Name};

    #[divan::bench(name = "reported")]
    fn time_reported(bencher: divan::Bencher) {
        bencher.with_inputs(names).bench_local_values(kernels::reported);
    }

    #[divan::bench(name = "twin")]
    fn time_twin(bencher: divan::Bencher) {
        bencher.with_inputs(names).bench_local_values(kernels::twin);
    }

    fn names() -> Vec<Name> {
        vec![Name::default(); 16]
    }
}
