//! Twenty regressions to explain: five kinds in four programs.

use calibration::planted::{self, Index, Json, Program, Sort, WordCount};
use divan::{Bencher, black_box};

fn main() {
    divan::main();
}

macro_rules! benchmarks {
    ($($kind:ident),*) => {$(
        #[divan::bench(types = [WordCount, Json, Sort, Index])]
        fn $kind<P: Program>(bencher: Bencher) {
            let input = P::input();
            bencher.bench_local(|| planted::$kind::<P>(black_box(&input)));
        }
    )*};
}

benchmarks!(extra_allocation, lost_inline, slower_callee, more_calls, memcpy);
