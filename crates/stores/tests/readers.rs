//! What a writer wrote, every reader of that byte order reads back.

use std::panic::catch_unwind;

use fastrand::Rng;
use stores::{ReadKernel, Word, get_char, get_int, get_long, set_char, set_int, set_long};
use zerocopy::IntoBytes;

type Writer<T> = fn(&[T], &mut [u8]) -> usize;

fn round_trip<T: Word>(
    readers: &[(&str, ReadKernel<T>)],
    write_be: Writer<T>,
    write_le: Writer<T>,
) {
    let mut rng = Rng::with_seed(5);
    let mask = u64::MAX >> (64 - 8 * T::BYTES);
    for &(name, read) in readers {
        for count in (0..40).chain([63, 64, 65, 127, 1001]) {
            let mut values = vec![T::new_zeroed(); count];
            rng.fill(values.as_mut_bytes());
            let sum = values.iter().fold(0u64, |sum, &value| sum.wrapping_add(value.into()));
            // Misaligned, and followed by bytes that must not count.
            let mut buffer = vec![0xAA; count * T::BYTES + 16];
            let bytes = &mut buffer[rng.usize(..8)..];
            let written = if name.starts_with("be") { write_be } else { write_le }(&values, bytes);
            let bytes = &*bytes;
            assert_eq!(read(count, bytes).into(), sum & mask, "{name}, {count} values");
            // In an allocation of its own, so that memcheck sees a read past its end.
            let exact = Box::<[u8]>::from(&bytes[..written]);
            assert_eq!(read(count, &exact).into(), sum & mask, "{name}, exactly {count}");
            if let Some(short) = written.checked_sub(1) {
                assert!(
                    catch_unwind(|| read(count, &bytes[..short]).into()).is_err(),
                    "{name} overran"
                );
            }
        }
        assert!(
            catch_unwind(|| read(usize::MAX / T::BYTES + 2, &[0; 64]).into()).is_err(),
            "{name}"
        );
    }
}

#[test]
fn chars() {
    round_trip(get_char::PROBES, set_char::be_bytes::plain, set_char::le_bytes::plain);
}

#[test]
fn ints() {
    round_trip(get_int::PROBES, set_int::be_bytes::plain, set_int::le_bytes::plain);
}

#[test]
fn longs() {
    round_trip(get_long::PROBES, set_long::be_bytes::plain, set_long::le_bytes::plain);
}
