//! Registers `inline::width::WORK::FORM::BYTES`.

use divan::{Bencher, black_box};
use inline::width::{Bytes, Kernels, WIDTHS, Width, entries};
use suite::timing::time_items;

use crate::SAMPLES;

/// A million of the widest would take a gigabyte.
const SIZE: usize = 10_000;

mod scan {
    use super::*;

    #[divan::bench(consts = WIDTHS, sample_count = SAMPLES)]
    fn flattened<const BYTES: usize>(bencher: Bencher)
    where
        Bytes<BYTES>: Width,
    {
        time_scan(bencher, Bytes::<BYTES>::FLATTENED);
    }

    #[divan::bench(consts = WIDTHS, sample_count = SAMPLES)]
    fn boxed<const BYTES: usize>(bencher: Bencher)
    where
        Bytes<BYTES>: Width,
    {
        time_scan(bencher, Bytes::<BYTES>::BOXED);
    }
}

mod sort {
    use super::*;

    #[divan::bench(consts = WIDTHS, sample_count = SAMPLES)]
    fn flattened<const BYTES: usize>(bencher: Bencher)
    where
        Bytes<BYTES>: Width,
    {
        time_sort(bencher, Bytes::<BYTES>::FLATTENED);
    }

    #[divan::bench(consts = WIDTHS, sample_count = SAMPLES)]
    fn boxed<const BYTES: usize>(bencher: Bencher)
    where
        Bytes<BYTES>: Width,
    {
        time_sort(bencher, Bytes::<BYTES>::BOXED);
    }
}

fn time_scan<Value>(bencher: Bencher, kernels: Kernels<Value>) {
    let entries = entries(SIZE, kernels.value);
    time_items(bencher, SIZE, || (kernels.scan)(black_box(&entries)));
}

/// Sorts by each key in turn, so that every iteration finds the entries shuffled.
fn time_sort<Value>(bencher: Bencher, kernels: Kernels<Value>) {
    let (mut entries, mut by_second) = (entries(SIZE, kernels.value), false);
    time_items(bencher, SIZE, || {
        by_second = !by_second;
        (kernels.sort)(black_box(&mut entries), by_second);
    });
}
