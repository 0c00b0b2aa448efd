//! Holds every writer to a naive reference that knows only the probe's name.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use stores::{Buffers, Probe, Word, append, put_bytes4, put_chars4, set_char, set_int, set_long};
use zerocopy::IntoBytes;

const GUARD: usize = 24;

/// What a kernel must do: `None` is a byte that it skips.
struct Expected {
    bytes: Vec<Option<u8>>,
    returned: usize,
}

fn encode(name: &str, value: u64, width: usize) -> Vec<Option<u8>> {
    let big = name.contains("be_") || (!name.contains("le_") && cfg!(target_endian = "big"));
    let mut bytes: Vec<_> = value.to_le_bytes()[..width].iter().copied().map(Some).collect();
    if big != name.starts_with("swapped") {
        bytes.reverse();
    }
    bytes
}

fn expected_values(name: &str, values: &[u64], width: usize) -> Expected {
    if name.ends_with("summed") {
        let bytes = values.iter().flat_map(|&value| encode(name, value, width)).collect();
        return Expected { bytes, returned: values.iter().sum::<u64>() as u32 as usize };
    }
    let gap = vec![None; if name.ends_with("strided") { width } else { 0 }];
    let words: Vec<_> = values.iter().rev().map(|&value| encode(name, value, width)).collect();
    Expected { bytes: words.join(&gap[..]), returned: values.len() * width }
}

fn expected_text(name: &str, count: usize, width: usize) -> Expected {
    let text = "null".repeat(count);
    let bytes: Vec<_> = text.bytes().flat_map(|c| encode(name, c.into(), width)).collect();
    Expected { returned: if name.contains("bytes") { text.len() } else { bytes.len() }, bytes }
}

/// Runs `write` at a random alignment with exact, spare and too little room.
fn check(name: &str, rng: &mut Rng, expected: &Expected, write: impl Fn(&mut [u8]) -> usize) {
    let needed = expected.bytes.len();
    let start = rng.usize(1..GUARD);
    let before: Vec<u8> = (0..needed + 2 * GUARD).map(|_| rng.u8(..)).collect();
    let mut wanted = before.clone();
    for (place, byte) in wanted[start..].iter_mut().zip(&expected.bytes) {
        *place = byte.unwrap_or(*place);
    }
    for room in [needed, needed + rng.usize(1..GUARD)] {
        let mut buffer = before.clone();
        assert_eq!(write(&mut buffer[start..start + room]), expected.returned, "{name}");
        assert_eq!(buffer, wanted, "{name} with room for {room}");
    }
    if needed > 0 {
        for room in [needed - 1, rng.usize(..needed)] {
            let mut buffer = before.clone();
            let outcome = catch_unwind(AssertUnwindSafe(|| write(&mut buffer[start..][..room])));
            assert!(outcome.is_err(), "{name} took {room} bytes for {needed}");
            assert_eq!(buffer[..start], before[..start], "{name} wrote before its slice");
            assert_eq!(buffer[start + room..], before[start + room..], "{name} wrote past it");
        }
    }
}

/// Every short length, then both sides of the sizes at which vector loops take over.
fn lengths() -> impl Iterator<Item = usize> {
    (0..10).chain([15, 16, 17, 31, 33, 63, 64, 65, 127, 257])
}

/// The values, and the same again as `u64`.
fn random_values<T: Word>(rng: &mut Rng, length: usize) -> (Vec<T>, Vec<u64>) {
    let mut src = vec![T::new_zeroed(); length];
    rng.fill(src.as_mut_bytes());
    let wide = src.iter().map(|&value| value.into()).collect();
    (src, wide)
}

type AppendKernel<T> = fn(&[T], &mut Vec<u8>) -> usize;
type ValuesKernel<T> = fn(&[T], &mut [u8]) -> usize;
type TextKernel = fn(usize, &mut [u8]) -> usize;

fn check_values<T: Word>(probes: &[Probe<ValuesKernel<T>>]) {
    let mut rng = Rng::with_seed(1);
    for length in lengths() {
        let (src, wide) = random_values::<T>(&mut rng, length);
        for probe in probes {
            let expected = expected_values(probe.name, &wide, T::BYTES);
            for kernel in probe.kernels() {
                check(probe.name, &mut rng, &expected, |dst| kernel(&src, dst));
            }
        }
    }
}

fn check_text(probes: &[Probe<TextKernel>], width: usize) {
    let mut rng = Rng::with_seed(2);
    for probe in probes {
        for kernel in probe.kernels() {
            for count in lengths() {
                let expected = expected_text(probe.name, count, width);
                check(probe.name, &mut rng, &expected, |dst| kernel(count, dst));
            }
            // The bytes that these counts need wrap around to few or none.
            for count in [usize::MAX / 4 + 1, usize::MAX / 8 + 2, usize::MAX] {
                assert!(catch_unwind(|| kernel(count, &mut [0; 64])).is_err(), "{}", probe.name);
            }
        }
    }
}

fn check_appends<T: Word>(probes: &[Probe<AppendKernel<T>>]) {
    let mut rng = Rng::with_seed(3);
    for length in lengths() {
        let (src, wide) = random_values::<T>(&mut rng, length);
        for probe in probes {
            let appended = expected_values(probe.name, &wide, T::BYTES).bytes;
            let wanted: Vec<u8> =
                [7, 8, 9].into_iter().chain(appended.into_iter().flatten()).collect();
            for (kernel, reserved) in probe.kernels().into_iter().flat_map(|k| [(k, 0), (k, 4096)])
            {
                let mut dst = vec![7, 8, 9];
                dst.reserve(reserved);
                assert_eq!(kernel(&src, &mut dst), wanted.len(), "{}", probe.name);
                assert_eq!(dst, wanted, "{}", probe.name);
            }
        }
    }
}

#[test]
fn appends() {
    check_appends(append::INTS);
    check_appends(append::LONGS);
}

#[test]
fn ints() {
    check_values(set_int::PROBES);
}

#[test]
fn longs() {
    check_values(set_long::PROBES);
}

#[test]
fn chars() {
    check_values(set_char::PROBES);
}

#[test]
fn byte_text() {
    check_text(put_bytes4::PROBES, 1);
}

#[test]
fn char_text() {
    check_text(put_chars4::PROBES, 2);
}

#[test]
fn buffers_have_a_fixed_placement_and_content() {
    for values in [0, 1, 1023, 1024, 8192] {
        let mut buffers = Buffers::<u32>::new(values, 100);
        let (src, dst) = buffers.split();
        assert_eq!((src.len(), dst.len()), (values, 100));
        assert_eq!((src.as_ptr().addr() % 4096, dst.as_ptr().addr() % 4096), (0, 2048));
        assert_eq!(src, Buffers::<u32>::new(values, 0).split().0);
    }
}
