//! Registers `inline::copy::FORM::SIZE`.

use divan::{Bencher, black_box};

use crate::{MIN_TIME, SAMPLES, SIZES, array, time};

macro_rules! forms {
    ($($form:ident)+) => {$(
        #[divan::bench(args = SIZES, sample_count = SAMPLES, min_time = MIN_TIME)]
        fn $form(bencher: Bencher, size: usize) {
            let (src, mut dst) = (array(size), array(size));
            time(bencher, size, || inline::copy::$form(black_box(&src), black_box(&mut dst)));
        }
    )+};
}

forms!(flattened boxed shared);
