//! Each group is one function, and each of its probes is an argument: `stores::GROUP::PROBE::MODE`.

use divan::counter::BytesCount;
use divan::{Bencher, black_box};
use stores::{Buffers, PAGE, Probe, ReadKernel, VALUES, Variant, Word};
use suite::timing::{time_report, warm_then_time};
use zerocopy::IntoBytes;

type ValuesKernel<T> = fn(&[T], &mut [u8]) -> usize;
type TextKernel = fn(usize, &mut [u8]) -> usize;
type AppendKernel<T> = fn(&[T], &mut Vec<u8>) -> usize;

fn main() {
    suite::timing::main();
}

#[divan::bench(args = Probe::variants(stores::set_int::PROBES))]
fn set_int(bencher: Bencher, variant: Variant<ValuesKernel<u32>>) {
    time_values(bencher, variant.kernel);
}

#[divan::bench(args = Probe::variants(stores::set_long::PROBES))]
fn set_long(bencher: Bencher, variant: Variant<ValuesKernel<u64>>) {
    time_values(bencher, variant.kernel);
}

#[divan::bench(args = Probe::variants(stores::set_char::PROBES))]
fn set_char(bencher: Bencher, variant: Variant<ValuesKernel<u16>>) {
    time_values(bencher, variant.kernel);
}

#[divan::bench(args = Probe::variants(stores::put_bytes4::PROBES))]
fn put_bytes4(bencher: Bencher, variant: Variant<TextKernel>) {
    time_text::<u8>(bencher, variant.kernel);
}

#[divan::bench(args = Probe::variants(stores::put_chars4::PROBES))]
fn put_chars4(bencher: Bencher, variant: Variant<TextKernel>) {
    time_text::<u16>(bencher, variant.kernel);
}

#[divan::bench(name = "append", args = Probe::variants(stores::append::INTS))]
fn append_ints(bencher: Bencher, variant: Variant<AppendKernel<u32>>) {
    time_appends(bencher, variant.kernel);
}

#[divan::bench(name = "append", args = Probe::variants(stores::append::LONGS))]
fn append_longs(bencher: Bencher, variant: Variant<AppendKernel<u64>>) {
    time_appends(bencher, variant.kernel);
}

#[divan::bench(args = Variant::of_readers(stores::get_int::PROBES))]
fn get_int(bencher: Bencher, variant: Variant<ReadKernel<u32>>) {
    time_reads(bencher, variant.kernel);
}

#[divan::bench(args = Variant::of_readers(stores::get_long::PROBES))]
fn get_long(bencher: Bencher, variant: Variant<ReadKernel<u64>>) {
    time_reads(bencher, variant.kernel);
}

#[divan::bench(args = Variant::of_readers(stores::get_char::PROBES))]
fn get_char(bencher: Bencher, variant: Variant<ReadKernel<u16>>) {
    time_reads(bencher, variant.kernel);
}

#[divan::bench(args = suite::forms(stores::reports::ALL))]
fn reports(bencher: Bencher, form: suite::Form) {
    time_report(bencher, form);
}

fn time_values<T: Word>(bencher: Bencher, kernel: ValuesKernel<T>) {
    // Twice the room, for the strided probes.
    let mut buffers = Buffers::new(VALUES, 2 * VALUES * T::BYTES);
    let (src, dst) = buffers.split();
    time(bencher, VALUES * T::BYTES, || kernel(black_box(src), black_box(dst)));
}

fn time_text<Unit>(bencher: Bencher, kernel: TextKernel) {
    let bytes = VALUES * 4 * size_of::<Unit>();
    let mut buffers = Buffers::<u16>::new(0, bytes);
    let (_, dst) = buffers.split();
    time(bencher, bytes, || kernel(black_box(VALUES), black_box(dst)));
}

fn time_appends<T: Word>(bencher: Bencher, kernel: AppendKernel<T>) {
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
