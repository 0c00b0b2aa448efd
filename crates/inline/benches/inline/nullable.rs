//! Registers `inline::nullable::FORM::PERCENT::SIZE`, where PERCENT of the fields are absent.

use divan::{Bencher, black_box};
use inline::{Q32int, nullable};

use crate::{MIN_TIME, SAMPLES, SIZES, time};

macro_rules! forms {
    ($($form:ident: $field:expr;)+) => {$(
        #[divan::bench(consts = [0, 50, 100], args = SIZES, sample_count = SAMPLES, min_time = MIN_TIME)]
        fn $form<const PERCENT: usize>(bencher: Bencher, size: usize) {
            let values = nullable::values(size, PERCENT);
            let fields: Vec<_> = values.iter().map(|value| value.map($field)).collect();
            time(bencher, size, || nullable::$form(black_box(&fields)));
        }
    )+};
}

forms! {
    tagged: |value| Q32int([value.get()]);
    non_zero: std::convert::identity;
    boxed: |value| Box::new(Q32int([value.get()]));
}
