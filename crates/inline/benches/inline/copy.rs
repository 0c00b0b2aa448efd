//! Registers `inline::copy::FORM::SIZE`.

use divan::{Bencher, black_box};
use inline::{Q32int, copy};
use suite::timing::time_items;

use crate::{SAMPLES, SIZES, array};

#[divan::bench(args = SIZES, sample_count = SAMPLES)]
fn flattened(bencher: Bencher, size: usize) {
    time(bencher, size, copy::flattened);
}

#[divan::bench(args = SIZES, sample_count = SAMPLES)]
fn boxed(bencher: Bencher, size: usize) {
    time(bencher, size, copy::boxed);
}

#[divan::bench(args = SIZES, sample_count = SAMPLES)]
fn shared(bencher: Bencher, size: usize) {
    time(bencher, size, copy::shared);
}

fn time<Wrapper: From<Q32int>>(
    bencher: Bencher,
    size: usize,
    kernel: impl Fn(&[Wrapper], &mut [Wrapper]),
) {
    let (src, mut dst) = (array(size), array(size));
    time_items(bencher, size, || kernel(black_box(&src), black_box(&mut dst)));
}
