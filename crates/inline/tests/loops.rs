//! The kernels without a call give the same answers in every form.

use fastrand::Rng;
use inline::width::{Bytes, Kernels, Width, entries};
use inline::{
    Contiguous, Heap, Placement, Q32int, RcWrapper, RefWrapper, Scattered, ValWrapper, copy,
    nullable, set, sum,
};

/// Seeded values, in lengths on both sides of those at which vector loops take over.
fn arrays() -> impl Iterator<Item = Vec<Q32int>> {
    let mut rng = Rng::with_seed(4);
    let sizes = (0..20).chain([31, 32, 33, 100, 1001]);
    sizes.map(move |size| (0..size).map(|_| Q32int([rng.i32(..)])).collect())
}

fn place<P: Placement, W: From<Q32int>>(values: &[Q32int]) -> Vec<P::Element<W>> {
    P::place(values.iter().map(|&value| value.into()))
}

#[test]
fn sum_adds_every_field() {
    for values in arrays() {
        let expected = values.iter().map(|value| i64::from(value.0[0])).sum::<i64>() as u32;
        let sums = [
            sum::flattened::contiguous(&place::<Contiguous, _>(&values)),
            sum::flattened::heap(&place::<Heap, _>(&values)),
            sum::boxed::contiguous(&place::<Contiguous, _>(&values)),
            sum::boxed::heap(&place::<Scattered, _>(&values)),
            sum::flattened_rolled::contiguous(&place::<Contiguous, _>(&values)),
            sum::flattened_rolled::heap(&place::<Heap, _>(&values)),
            sum::boxed_rolled::contiguous(&place::<Contiguous, _>(&values)),
            sum::boxed_rolled::heap(&place::<Scattered, _>(&values)),
        ];
        assert_eq!(sums, [u64::from(expected); 8]);
    }
}

#[test]
fn set_overwrites_every_field() {
    let value = Q32int([-7]);
    for values in arrays() {
        let mut array = place::<Contiguous, _>(&values);
        set::flattened(&mut array, value);
        assert!(array.iter().all(|wrapper| wrapper.field == value));
        for kernel in [set::boxed, set::new_box] {
            let mut array = place::<Contiguous, _>(&values);
            kernel(&mut array, value);
            assert!(array.iter().all(|wrapper| *wrapper.field == value));
        }
    }
}

#[test]
fn copy_delivers_every_field() {
    fn check<W: From<Q32int>>(kernel: fn(&[W], &mut [W]), field: fn(&W) -> Q32int) {
        for values in arrays() {
            let mut dst = place::<Contiguous, W>(&vec![Q32int([0]); values.len()]);
            kernel(&place::<Contiguous, W>(&values), &mut dst);
            assert_eq!(Vec::from_iter(dst.iter().map(field)), values);
        }
    }
    check::<ValWrapper<_>>(copy::flattened, |wrapper| wrapper.field);
    check::<RefWrapper<_>>(copy::boxed, |wrapper| *wrapper.field);
    check::<RcWrapper<_>>(copy::shared, |wrapper| *wrapper.field);
}

#[test]
fn nullable_adds_the_fields_that_are_there() {
    for (percent, present, expected) in [(0, 100, 5050), (50, 50, 5050 - 1275), (100, 0, 0)] {
        let values = nullable::values(100, percent);
        assert_eq!(values.iter().flatten().count(), present);
        let tagged = Vec::from_iter(values.iter().map(|value| value.map(|v| Q32int([v.get()]))));
        let boxed = Vec::from_iter(tagged.iter().map(|value| value.map(Box::new)));
        let sums =
            [nullable::tagged(&tagged), nullable::non_zero(&values), nullable::boxed(&boxed)];
        assert_eq!(sums, [expected; 3]);
    }
    assert!(!nullable::values(100, 50).is_sorted());
}

fn check_kernels<V: Clone + PartialEq>(Kernels { value, scan, sort }: Kernels<V>) {
    let original = entries(101, value);
    let total: u64 = original.iter().map(|entry| u64::from(entry.keys[0])).sum();
    assert_eq!(scan(&original), total as u32);
    for key in [0, 1] {
        let (mut sorted, mut expected) = (original.clone(), original.clone());
        sort(&mut sorted, key == 1);
        expected.sort_by_key(|entry| entry.keys[key]);
        assert!(sorted == expected && sorted != original);
    }
}

fn check_width<W: Width>() {
    check_kernels(W::FLATTENED);
    check_kernels(W::BOXED);
}

#[test]
fn each_width_is_scanned_and_sorted() {
    check_width::<Bytes<8>>();
    check_width::<Bytes<16>>();
    check_width::<Bytes<32>>();
    check_width::<Bytes<64>>();
    check_width::<Bytes<128>>();
    check_width::<Bytes<256>>();
    check_width::<Bytes<512>>();
    check_width::<Bytes<1024>>();
}
