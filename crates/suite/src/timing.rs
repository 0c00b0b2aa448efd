//! How every benchmark of the suites is timed.

use std::hint::black_box;
use std::time::Duration;

use divan::counter::ItemsCount;
use divan::{Bencher, Divan};

use crate::Form;

/// Divan's 100 samples are over within a millisecond, and so within one disturbance of the machine.
const MIN_TIME: Duration = Duration::from_millis(20);

/// Runs the benchmarks of a suite.
pub fn main() {
    // `benchgate` repeats each benchmark until its time is known, and needs no longer runs.
    let min_time = if std::env::var_os("BENCHGATE").is_some() { Duration::ZERO } else { MIN_TIME };
    Divan::default().min_time(min_time).config_with_args().main();
}

/// Divan has no warm-up, and one slow first call can fix its sample size at 1.
pub fn warm_then_time<R>(bencher: Bencher, mut iteration: impl FnMut() -> R) {
    black_box(iteration());
    bencher.bench_local(iteration);
}

/// Times an iteration that handles this many items.
pub fn time_items<R>(bencher: Bencher, items: usize, iteration: impl FnMut() -> R) {
    warm_then_time(bencher.counter(ItemsCount::new(items)), iteration);
}

/// Times one kernel of a report on all its cases.
pub fn time_report(bencher: Bencher, form: Form) {
    let (cases, iteration) = form.report.prepare(form.is_twin);
    time_items(bencher, cases, iteration);
}
