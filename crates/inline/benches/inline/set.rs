//! Registers `inline::set::FORM::SIZE`.

use divan::{Bencher, black_box};
use inline::Q32int;

use crate::{MIN_TIME, SAMPLES, SIZES, array, time};

macro_rules! forms {
    ($($form:ident)+) => {$(
        #[divan::bench(args = SIZES, sample_count = SAMPLES, min_time = MIN_TIME)]
        fn $form(bencher: Bencher, size: usize) {
            let mut array = array(size);
            time(bencher, size, || inline::set::$form(black_box(&mut array), black_box(Q32int([7]))));
        }
    )+};
}

forms!(flattened boxed new_box);
