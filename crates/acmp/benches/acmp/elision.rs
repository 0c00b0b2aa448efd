//! Registers `acmp::elision::KIND::temporary` and `…::twin`.

macro_rules! kinds {
    ($($kind:ident)+) => {$(
        mod $kind {
            use acmp::elision::$kind as kernels;
            use divan::{Bencher, black_box};

            #[divan::bench]
            fn temporary(bencher: Bencher) {
                crate::warm_then_time(bencher, || kernels::temporary(black_box(7)));
            }

            #[divan::bench]
            fn twin(bencher: Bencher) {
                crate::warm_then_time(bencher, || kernels::twin(black_box(7)));
            }
        }
    )+};
}

kinds!(boxed rc vec string);
