//! Registers the flows as `inline::TYPE::FLOW::PLACEMENT::SIZE`, and the other groups beside them.

mod copy;
mod nullable;
mod reports;
mod set;
mod width;

use divan::counter::ItemsCount;
use divan::{Bencher, black_box};
use inline::{Contiguous, Heap, Placement, Scattered, Value};

#[cfg(feature = "count-allocations")]
#[global_allocator]
static ALLOCATOR: divan::AllocProfiler = divan::AllocProfiler::system();

const SIZES: [usize; 2] = [100, 1_000_000];
/// Fewer than Divan's 100, since a million elements take milliseconds.
const SAMPLES: u32 = 30;
/// In seconds. So few samples of 100 elements would be over within one disturbance of the machine.
const MIN_TIME: f64 = 0.01;

fn main() {
    divan::main();
}

/// Registers groups whose kernels read an array in several placements.
macro_rules! placed {
    ($($group:ident($value:ident) $placements:tt: $($flow:ident)+;)+) => {$(
        mod $group {
            use super::*;

            $(#[divan::bench(types = $placements, args = SIZES, sample_count = SAMPLES, min_time = MIN_TIME)]
            fn $flow<P: Placement>(bencher: Bencher, size: usize) {
                use inline::$group::$flow::{contiguous, heap};
                let array = P::place((0..size).map(|index| inline::$value::of(index).into()));
                let kernel = P::kernel(heap, contiguous);
                time(bencher, size, || kernel(black_box(&array)));
            })+
        }
    )+};
}

inline::each_flow!(placed);

placed! {
    sum(Q32int) [Heap, Scattered, Contiguous]: flattened boxed;
}

/// `size` wrappers, which lie in the array itself.
fn array<W: From<inline::Q32int>>(size: usize) -> Vec<W> {
    Contiguous::place((0..size).map(|index| inline::Q32int::of(index).into()))
}

fn time<R>(bencher: Bencher, items: usize, iteration: impl FnMut() -> R) {
    warm_then_time(bencher.counter(ItemsCount::new(items)), iteration);
}

fn warm_then_time<R>(bencher: Bencher, mut iteration: impl FnMut() -> R) {
    // Divan has no warm-up, and one slow first call can fix its sample size at 1.
    iteration();
    bencher.bench_local(iteration);
}
