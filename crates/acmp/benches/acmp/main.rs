//! Registers each probe as `acmp::GROUP::PROBE`.

mod allocator;
mod elision;
mod identity;
mod value;

use acmp::{Object, probes};
use divan::{Bencher, black_box};
use suite::timing::{time_items, time_report, warm_then_time};

/// How many of a hundred pairs point to one object.
const PERCENTS: [usize; 3] = [0, 50, 100];

fn main() {
    suite::timing::main();
}

mod known_new {
    use super::*;

    #[divan::bench]
    fn left(bencher: Bencher) {
        time(bencher, probes::known_new::left);
    }

    #[divan::bench]
    fn right(bencher: Bencher) {
        time(bencher, probes::known_new::right);
    }
}

mod known_new_rc {
    use super::*;

    #[divan::bench]
    fn left(bencher: Bencher) {
        time(bencher, probes::known_new_rc::left);
    }

    #[divan::bench]
    fn right(bencher: Bencher) {
        time(bencher, probes::known_new_rc::right);
    }
}

mod known_new_arc {
    use super::*;

    #[divan::bench]
    fn left(bencher: Bencher) {
        time(bencher, probes::known_new_arc::left);
    }

    #[divan::bench]
    fn right(bencher: Bencher) {
        time(bencher, probes::known_new_arc::right);
    }
}

mod known_new_stack {
    use super::*;

    #[divan::bench]
    fn left(bencher: Bencher) {
        time(bencher, probes::known_new_stack::left);
    }

    #[divan::bench]
    fn right(bencher: Bencher) {
        time(bencher, probes::known_new_stack::right);
    }
}

#[divan::bench]
fn known_new_static(bencher: Bencher) {
    static LIVE: Object = Object(1);
    probes::TARGET.store((&raw const LIVE).cast_mut(), std::sync::atomic::Ordering::Relaxed);
    time(bencher, probes::known_new_static);
}

#[divan::bench]
fn both_new(bencher: Bencher) {
    time(bencher, probes::both_new);
}

#[divan::bench]
fn known_null(bencher: Bencher) {
    time(bencher, probes::known_null);
}

mod control {
    use super::*;

    #[divan::bench]
    fn call(bencher: Bencher) {
        time(bencher, probes::control::call);
    }

    #[divan::bench]
    fn existing(bencher: Bencher) {
        let other = Box::new(Object(1));
        time(bencher, |target| probes::control::existing(target, black_box(&other)));
    }

    #[divan::bench]
    fn escaped(bencher: Bencher) {
        time(bencher, probes::control::escaped);
    }
}

#[divan::bench(args = suite::forms(acmp::reports::ALL))]
fn reports(bencher: Bencher, form: suite::Form) {
    time_report(bencher, form);
}

fn time<Target: Default>(bencher: Bencher, kernel: impl Fn(&Target) -> bool) {
    let target = Box::<Target>::default();
    warm_then_time(bencher, || kernel(black_box(&target)));
}

fn time_pairs<Pair>(bencher: Bencher, pairs: &[Pair], kernel: fn(&[Pair]) -> usize) {
    time_items(bencher, pairs.len(), || kernel(black_box(pairs)));
}
