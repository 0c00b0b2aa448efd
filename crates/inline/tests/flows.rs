//! Every flow delivers every element's value, in every placement.

use fastrand::Rng;
use inline::{Contiguous, Heap, Placement, Q32int, Q128int, Scattered, Value};
use zerocopy::IntoBytes;

/// With random values, the sum changes if any byte of any element is dropped or read twice.
fn check_placement<P: Placement, Q: Value, W: From<Q>>(
    heap: fn(&[Box<W>]) -> u64,
    contiguous: fn(&[W]) -> u64,
) {
    let mut rng = Rng::with_seed(3);
    for size in [0, 1, 2, 3, 7, 100, 1001] {
        let mut values = vec![Q::new_zeroed(); size];
        rng.fill(values.as_mut_bytes());
        let bytes = values.iter().flat_map(|value| value.as_bytes().iter().enumerate());
        let expected =
            bytes.fold(0u64, |sum, (i, &byte)| sum.wrapping_add(u64::from(byte) << (i % 8 * 8)));
        let array = P::place(values.iter().map(|&value| W::from(value)));
        assert_eq!(P::kernel(heap, contiguous)(&array), expected, "size {size}");
    }
}

fn check<Q: Value, W: From<Q>>(heap: fn(&[Box<W>]) -> u64, contiguous: fn(&[W]) -> u64) {
    check_placement::<Heap, Q, W>(heap, contiguous);
    check_placement::<Scattered, Q, W>(heap, contiguous);
    check_placement::<Contiguous, Q, W>(heap, contiguous);
}

#[test]
fn q32int() {
    use inline::q32int::*;
    check::<Q32int, _>(val_to_val::heap, val_to_val::contiguous);
    check::<Q32int, _>(val_to_ref::heap, val_to_ref::contiguous);
    check::<Q32int, _>(val_to_box::heap, val_to_box::contiguous);
    check::<Q32int, _>(ref_to_val::heap, ref_to_val::contiguous);
    check::<Q32int, _>(ref_to_ref::heap, ref_to_ref::contiguous);
}

#[test]
fn q64byte() {
    use inline::q64byte::*;
    check::<inline::Q64byte, _>(val_to_val::heap, val_to_val::contiguous);
    check::<inline::Q64byte, _>(ref_to_val::heap, ref_to_val::contiguous);
}

#[test]
fn q64int() {
    use inline::q64int::*;
    check::<inline::Q64int, _>(val_to_val::heap, val_to_val::contiguous);
    check::<inline::Q64int, _>(ref_to_val::heap, ref_to_val::contiguous);
}

#[test]
fn q64long() {
    use inline::q64long::*;
    check::<inline::Q64long, _>(val_to_val::heap, val_to_val::contiguous);
    check::<inline::Q64long, _>(ref_to_val::heap, ref_to_val::contiguous);
}

#[test]
fn q128int() {
    use inline::q128int::*;
    check::<Q128int, _>(val_to_val::heap, val_to_val::contiguous);
    check::<Q128int, _>(ref_to_val::heap, ref_to_val::contiguous);
}

#[test]
fn element_i_holds_i() {
    assert_eq!(Q32int::of(999_999), Q32int([999_999]));
    assert_eq!(Q128int::of(7), Q128int([7; 4]));
}

#[test]
fn scattered_is_a_repeatable_shuffle_of_heap() {
    let ordered = Heap::place(0..1000);
    let mut scattered = Scattered::place(0..1000);
    assert_eq!(scattered, Scattered::place(0..1000));
    assert!(scattered.iter().zip(&ordered).filter(|(a, b)| a == b).count() < 10);
    scattered.sort();
    assert_eq!(scattered, ordered);
}
