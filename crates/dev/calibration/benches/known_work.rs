//! A store kernel, an allocating parser, `format!` and a sort, whose work the features set.

use divan::{Bencher, black_box};

fn main() {
    calibration::unrelated_code();
    divan::main();
}

#[divan::bench]
fn store_kernel(bencher: Bencher) {
    bencher.bench_local(calibration::store_kernel());
}

#[divan::bench]
fn parser(bencher: Bencher) {
    bencher.bench_local(calibration::parser());
}

#[divan::bench]
fn formatting(bencher: Bencher) {
    bencher.bench_local(calibration::formatting());
}

#[divan::bench]
fn sorting(bencher: Bencher) {
    bencher.bench_local(calibration::sorting());
}

#[inline(never)]
fn tiny(value: u64) -> u64 {
    value.wrapping_mul(3) ^ 5
}

/// One function of about a nanosecond under eight names, each with its own copy of Divan's loop.
#[divan::bench(consts = [0, 1, 2, 3, 4, 5, 6, 7])]
fn same<const COPY: usize>() -> u64 {
    tiny(black_box(COPY as u64))
}
