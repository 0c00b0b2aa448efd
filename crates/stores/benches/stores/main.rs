//! Registers each probe as `stores::GROUP::PROBE::MODE`.

mod reports;

use divan::counter::BytesCount;
use divan::{Bencher, black_box};
use stores::{Buffers, Fenced, Mode, PAGE, Plain, ReadKernel, Scalar, VALUES, Word};
use zerocopy::IntoBytes;

fn main() {
    divan::main();
}

/// Registers each writer in every mode, to be timed by `$time`.
macro_rules! writers {
    (($group:ident, $time:expr) $($probe:ident)+) => {$(
        #[divan::bench(types = [Plain, Scalar, Fenced])]
        fn $probe<M: Mode>(bencher: Bencher) {
            $time(bencher, M::kernel(stores::$group::$probe::PROBE));
        }
    )+};
}

macro_rules! readers {
    (($group:ident) $($probe:ident)+) => {$(
        #[divan::bench(types = [Plain])]
        #[expect(clippy::extra_unused_type_parameters, reason = "it names the row")]
        fn $probe<M: Mode>(bencher: Bencher) {
            time_reads(bencher, stores::$group::$probe::plain);
        }
    )+};
}

/// Each `…_names` macro passes on every row of its table, so no probe can be left out.
macro_rules! groups {
    ($($group:ident: $($names:ident),+ => $register:ident $args:tt;)+) => {$(
        mod $group {
            use super::*;

            $(stores::$names!($register $args);)+
        }
    )+};
}

groups! {
    set_int: set_int_names => writers(set_int, time_values);
    set_long: set_long_names => writers(set_long, time_values);
    set_char: set_char_names => writers(set_char, time_values);
    put_bytes4: put_bytes4_names => writers(put_bytes4, time_text::<u8>);
    put_chars4: put_chars4_names => writers(put_chars4, time_text::<u16>);
    append: append_int_names, append_long_names => writers(append, time_appends);
    get_int: get_int_names => readers(get_int);
    get_long: get_long_names => readers(get_long);
    get_char: get_char_names => readers(get_char);
}

fn time_values<T: Word>(bencher: Bencher, kernel: fn(&[T], &mut [u8]) -> usize) {
    // Twice the room, for the strided probes.
    let mut buffers = Buffers::new(VALUES, 2 * VALUES * T::BYTES);
    let (src, dst) = buffers.split();
    time(bencher, VALUES * T::BYTES, || kernel(black_box(src), black_box(dst)));
}

fn time_text<Unit>(bencher: Bencher, kernel: fn(usize, &mut [u8]) -> usize) {
    let bytes = VALUES * 4 * size_of::<Unit>();
    let mut buffers = Buffers::<u16>::new(0, bytes);
    let (_, dst) = buffers.split();
    time(bencher, bytes, || kernel(black_box(VALUES), black_box(dst)));
}

fn time_appends<T: Word>(bencher: Bencher, kernel: fn(&[T], &mut Vec<u8>) -> usize) {
    let mut buffers = Buffers::new(VALUES, 0);
    let (src, _) = buffers.split();
    let mut dst = Vec::<u8>::with_capacity(size_of_val(src) + PAGE);
    // Appending starts where the other groups' destinations do.
    let start = (dst.as_ptr().align_offset(PAGE) + PAGE / 2) % PAGE;
    dst.resize(start, 0);
    time(bencher, size_of_val(src), || {
        dst.truncate(start);
        kernel(black_box(src), black_box(&mut dst))
    });
}

fn time_reads<T: Word>(bencher: Bencher, kernel: ReadKernel<T>) {
    let mut buffers = Buffers::<T>::new(VALUES, 0);
    let src = buffers.split().0.as_bytes();
    time(bencher, src.len(), || kernel(black_box(VALUES), black_box(src)));
}

fn time<R>(bencher: Bencher, bytes: usize, iteration: impl FnMut() -> R) {
    warm_then_time(bencher.counter(BytesCount::new(bytes)), iteration);
}

fn warm_then_time<R>(bencher: Bencher, mut iteration: impl FnMut() -> R) {
    // Divan has no warm-up, and one slow first call can fix its sample size at 1.
    iteration();
    bencher.bench_local(iteration);
}
