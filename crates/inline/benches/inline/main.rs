//! Registers the flows as `inline::TYPE::FLOW::PLACEMENT::SIZE`, and the other groups beside them.

mod copy;
mod nullable;
mod set;
mod width;

use divan::{Bencher, black_box};
use inline::{Contiguous, Heap, Placement, Scattered, Value};
use suite::timing::{time_items, time_report};

#[cfg(feature = "count-allocations")]
#[global_allocator]
static ALLOCATOR: divan::AllocProfiler = divan::AllocProfiler::system();

const SIZES: [usize; 2] = [100, 1_000_000];
/// Fewer than Divan's 100, since a million elements take milliseconds.
const SAMPLES: u32 = 15;

fn main() {
    suite::timing::main();
}

mod q32int {
    use inline::q32int::*;

    use super::*;

    #[divan::bench(types = [Heap, Scattered, Contiguous], args = SIZES, sample_count = SAMPLES)]
    fn val_to_val<P: Placement>(bencher: Bencher, size: usize) {
        time::<P, inline::Q32int, _>(bencher, size, val_to_val::heap, val_to_val::contiguous);
    }

    #[divan::bench(types = [Heap, Scattered, Contiguous], args = SIZES, sample_count = SAMPLES)]
    fn val_to_ref<P: Placement>(bencher: Bencher, size: usize) {
        time::<P, inline::Q32int, _>(bencher, size, val_to_ref::heap, val_to_ref::contiguous);
    }

    #[divan::bench(types = [Heap, Scattered, Contiguous], args = SIZES, sample_count = SAMPLES)]
    fn val_to_box<P: Placement>(bencher: Bencher, size: usize) {
        time::<P, inline::Q32int, _>(bencher, size, val_to_box::heap, val_to_box::contiguous);
    }

    #[divan::bench(types = [Heap, Scattered, Contiguous], args = SIZES, sample_count = SAMPLES)]
    fn ref_to_val<P: Placement>(bencher: Bencher, size: usize) {
        time::<P, inline::Q32int, _>(bencher, size, ref_to_val::heap, ref_to_val::contiguous);
    }

    #[divan::bench(types = [Heap, Scattered, Contiguous], args = SIZES, sample_count = SAMPLES)]
    fn ref_to_ref<P: Placement>(bencher: Bencher, size: usize) {
        time::<P, inline::Q32int, _>(bencher, size, ref_to_ref::heap, ref_to_ref::contiguous);
    }
}

mod q64byte {
    use inline::q64byte::*;

    use super::*;

    #[divan::bench(types = [Heap, Contiguous], args = SIZES, sample_count = SAMPLES)]
    fn val_to_val<P: Placement>(bencher: Bencher, size: usize) {
        time::<P, inline::Q64byte, _>(bencher, size, val_to_val::heap, val_to_val::contiguous);
    }

    #[divan::bench(types = [Heap, Contiguous], args = SIZES, sample_count = SAMPLES)]
    fn ref_to_val<P: Placement>(bencher: Bencher, size: usize) {
        time::<P, inline::Q64byte, _>(bencher, size, ref_to_val::heap, ref_to_val::contiguous);
    }
}

mod q64int {
    use inline::q64int::*;

    use super::*;

    #[divan::bench(types = [Heap, Contiguous], args = SIZES, sample_count = SAMPLES)]
    fn val_to_val<P: Placement>(bencher: Bencher, size: usize) {
        time::<P, inline::Q64int, _>(bencher, size, val_to_val::heap, val_to_val::contiguous);
    }

    #[divan::bench(types = [Heap, Contiguous], args = SIZES, sample_count = SAMPLES)]
    fn ref_to_val<P: Placement>(bencher: Bencher, size: usize) {
        time::<P, inline::Q64int, _>(bencher, size, ref_to_val::heap, ref_to_val::contiguous);
    }
}

mod q64long {
    use inline::q64long::*;

    use super::*;

    #[divan::bench(types = [Heap, Contiguous], args = SIZES, sample_count = SAMPLES)]
    fn val_to_val<P: Placement>(bencher: Bencher, size: usize) {
        time::<P, inline::Q64long, _>(bencher, size, val_to_val::heap, val_to_val::contiguous);
    }

    #[divan::bench(types = [Heap, Contiguous], args = SIZES, sample_count = SAMPLES)]
    fn ref_to_val<P: Placement>(bencher: Bencher, size: usize) {
        time::<P, inline::Q64long, _>(bencher, size, ref_to_val::heap, ref_to_val::contiguous);
    }
}

mod q128int {
    use inline::q128int::*;

    use super::*;

    #[divan::bench(types = [Heap, Contiguous], args = SIZES, sample_count = SAMPLES)]
    fn val_to_val<P: Placement>(bencher: Bencher, size: usize) {
        time::<P, inline::Q128int, _>(bencher, size, val_to_val::heap, val_to_val::contiguous);
    }

    #[divan::bench(types = [Heap, Contiguous], args = SIZES, sample_count = SAMPLES)]
    fn ref_to_val<P: Placement>(bencher: Bencher, size: usize) {
        time::<P, inline::Q128int, _>(bencher, size, ref_to_val::heap, ref_to_val::contiguous);
    }
}

mod sum {
    use inline::sum::*;

    use super::*;

    #[divan::bench(types = [Heap, Scattered, Contiguous], args = SIZES, sample_count = SAMPLES)]
    fn flattened<P: Placement>(bencher: Bencher, size: usize) {
        time::<P, inline::Q32int, _>(bencher, size, flattened::heap, flattened::contiguous);
    }

    #[divan::bench(types = [Heap, Scattered, Contiguous], args = SIZES, sample_count = SAMPLES)]
    fn flattened_rolled<P: Placement>(bencher: Bencher, size: usize) {
        time::<P, inline::Q32int, _>(
            bencher,
            size,
            flattened_rolled::heap,
            flattened_rolled::contiguous,
        );
    }

    #[divan::bench(types = [Heap, Scattered, Contiguous], args = SIZES, sample_count = SAMPLES)]
    fn boxed<P: Placement>(bencher: Bencher, size: usize) {
        time::<P, inline::Q32int, _>(bencher, size, boxed::heap, boxed::contiguous);
    }

    #[divan::bench(types = [Heap, Scattered, Contiguous], args = SIZES, sample_count = SAMPLES)]
    fn boxed_rolled<P: Placement>(bencher: Bencher, size: usize) {
        time::<P, inline::Q32int, _>(bencher, size, boxed_rolled::heap, boxed_rolled::contiguous);
    }
}

#[divan::bench(args = suite::forms(inline::reports::ALL))]
fn reports(bencher: Bencher, form: suite::Form) {
    time_report(bencher, form);
}

/// Times the one of the two kernels that reads the placement `P`, on wrappers of a `Q`.
fn time<P: Placement, Q: Value, Wrapper: From<Q>>(
    bencher: Bencher,
    size: usize,
    heap: fn(&[Box<Wrapper>]) -> u64,
    contiguous: fn(&[Wrapper]) -> u64,
) {
    let array = P::place((0..size).map(|index| Q::of(index).into()));
    let kernel = P::kernel(heap, contiguous);
    time_items(bencher, size, || kernel(black_box(&array)));
}

/// `size` wrappers, which lie in the array itself.
fn array<W: From<inline::Q32int>>(size: usize) -> Vec<W> {
    Contiguous::place((0..size).map(|index| inline::Q32int::of(index).into()))
}
