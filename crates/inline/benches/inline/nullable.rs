//! Registers `inline::nullable::FORM::PERCENT::SIZE`, where PERCENT of the fields are absent.

use divan::{Bencher, black_box};
use inline::{Q32int, nullable};
use suite::timing::time_items;

use crate::{SAMPLES, SIZES};

#[divan::bench(consts = [0, 50, 100], args = SIZES, sample_count = SAMPLES)]
fn tagged<const PERCENT: usize>(bencher: Bencher, size: usize) {
    time(bencher, size, PERCENT, |value| Q32int([value.get()]), nullable::tagged);
}

#[divan::bench(consts = [0, 50, 100], args = SIZES, sample_count = SAMPLES)]
fn non_zero<const PERCENT: usize>(bencher: Bencher, size: usize) {
    time(bencher, size, PERCENT, |value| value, nullable::non_zero);
}

#[divan::bench(consts = [0, 50, 100], args = SIZES, sample_count = SAMPLES)]
fn boxed<const PERCENT: usize>(bencher: Bencher, size: usize) {
    time(bencher, size, PERCENT, |value| Box::new(Q32int([value.get()])), nullable::boxed);
}

fn time<Field>(
    bencher: Bencher,
    size: usize,
    percent: usize,
    field: fn(std::num::NonZeroI32) -> Field,
    kernel: impl Fn(&[Option<Field>]) -> i32,
) {
    let fields: Vec<_> =
        nullable::values(size, percent).iter().map(|value| value.map(field)).collect();
    time_items(bencher, size, || kernel(black_box(&fields)));
}
