//! Registers each probe as `acmp::GROUP::PROBE`.

mod allocator;
mod elision;
mod identity;
mod reports;
mod value;

use acmp::{Object, probes};
use divan::counter::ItemsCount;
use divan::{Bencher, black_box};

/// How many of a hundred pairs point to one object.
const PERCENTS: [usize; 3] = [0, 50, 100];

fn main() {
    divan::main();
}

macro_rules! groups {
    ($($group:ident)+) => {$(
        mod $group {
            use super::*;

            #[divan::bench]
            fn left(bencher: Bencher) {
                time(bencher, probes::$group::left);
            }

            #[divan::bench]
            fn right(bencher: Bencher) {
                time(bencher, probes::$group::right);
            }
        }
    )+};
}

groups!(known_new known_new_rc known_new_arc known_new_stack);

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

fn time<Target: Default>(bencher: Bencher, kernel: impl Fn(&Target) -> bool) {
    let target = Box::<Target>::default();
    warm_then_time(bencher, || kernel(black_box(&target)));
}

fn time_pairs<Pair>(bencher: Bencher, pairs: &[Pair], kernel: fn(&[Pair]) -> usize) {
    warm_then_time(bencher.counter(ItemsCount::new(pairs.len())), || kernel(black_box(pairs)));
}

fn warm_then_time<R>(bencher: Bencher, mut iteration: impl FnMut() -> R) {
    // Divan has no warm-up, and one slow first call can fix its sample size at 1.
    black_box(iteration());
    bencher.bench_local(iteration);
}
