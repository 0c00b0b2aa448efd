//! The work of `known_work`, for Tango to judge.

use tango_bench::{IntoBenchmarks, benchmark_fn, tango_benchmarks};

fn benchmarks() -> impl IntoBenchmarks {
    calibration::unrelated_code();
    [
        benchmark_fn("store_kernel", |bencher| bencher.iter(calibration::store_kernel())),
        benchmark_fn("parser", |bencher| bencher.iter(calibration::parser())),
        benchmark_fn("formatting", |bencher| bencher.iter(calibration::formatting())),
        benchmark_fn("sorting", |bencher| bencher.iter(calibration::sorting())),
    ]
}

tango_benchmarks!(benchmarks());
