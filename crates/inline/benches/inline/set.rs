//! Registers `inline::set::FORM::SIZE`.

use divan::{Bencher, black_box};
use inline::{Q32int, set};
use suite::timing::time_items;

use crate::{SAMPLES, SIZES, array};

#[divan::bench(args = SIZES, sample_count = SAMPLES)]
fn flattened(bencher: Bencher, size: usize) {
    time(bencher, size, set::flattened);
}

#[divan::bench(args = SIZES, sample_count = SAMPLES)]
fn boxed(bencher: Bencher, size: usize) {
    time(bencher, size, set::boxed);
}

#[divan::bench(args = SIZES, sample_count = SAMPLES)]
fn new_box(bencher: Bencher, size: usize) {
    time(bencher, size, set::new_box);
}

fn time<Wrapper: From<Q32int>>(
    bencher: Bencher,
    size: usize,
    kernel: impl Fn(&mut [Wrapper], Q32int),
) {
    let mut array = array(size);
    time_items(bencher, size, || kernel(black_box(&mut array), black_box(Q32int([7]))));
}
