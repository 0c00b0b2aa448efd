//! Every path that this CPU has, at every short length and every misalignment.

use fastrand::Rng;
use stores::Word;
use stores::bulk::{self, Path, TooShort};
use zerocopy::IntoBytes;

const LINE: usize = 64;
const UNTOUCHED: u8 = 0xAA;

fn reference<T: Word>(src: &[T], big: bool) -> Vec<u8> {
    let byte = |value: u64, i| (value >> (8 * if big { T::BYTES - 1 - i } else { i })) as u8;
    src.iter().flat_map(|&value| (0..T::BYTES).map(move |i| byte(value.into(), i))).collect()
}

fn check<T: Word>(big: bool, write: impl Fn(&[T], &mut [u8]) -> Result<usize, TooShort>) {
    let mut values = [T::new_zeroed(); 5000 + LINE];
    Rng::with_seed(4).fill(values.as_mut_bytes());
    for length in (0..=200).chain([256, 257, 300, 513, 545, 600, 1023, 4999]) {
        // The source's alignment turns with the length; the destination's takes every value.
        let src = &values[length % LINE..][..length];
        let expected = reference(src, big);
        let needed = expected.len();
        for start in 0..LINE {
            let mut buffer = vec![UNTOUCHED; needed + 2 * LINE];
            let mut wanted = buffer.clone();
            if let Some(available) = needed.checked_sub(1) {
                assert_eq!(
                    write(src, &mut buffer[start..][..available]),
                    Err(TooShort { needed, available })
                );
                assert_eq!(buffer, wanted, "a refused write changed something");
            }
            wanted[start..][..needed].copy_from_slice(&expected);
            let room = needed + start % 2 * LINE;
            assert_eq!(write(src, &mut buffer[start..][..room]), Ok(needed));
            assert_eq!(buffer, wanted, "{length} values at offset {start}");
        }
    }
}

fn check_every_path<T: Word>() {
    check::<T>(true, bulk::write_be);
    check::<T>(false, bulk::write_le);
    check::<T>(true, |src, dst| Path::fastest().write_be(src, dst));
    check::<T>(true, |src, dst| Path::narrow().write_be(src, dst));
    check::<T>(true, |src, dst| Path::PORTABLE.write_be(src, dst));
    check::<T>(false, |src, dst| Path::PORTABLE.write_le(src, dst));
}

/// Long enough for the stores that bypass the cache.
#[test]
fn a_slice_larger_than_the_caches() {
    let mut values = vec![0u64; 1_600_003];
    Rng::with_seed(5).fill(values.as_mut_bytes());
    let expected: Vec<_> = values.iter().map(|value| value.to_be()).collect();
    let mut buffer = vec![UNTOUCHED; size_of_val(&*values) + 3 * LINE];
    let aligned = buffer.as_ptr().align_offset(LINE);
    for start in [aligned, aligned + 8, aligned + 3] {
        buffer.fill(UNTOUCHED);
        let end = start + bulk::write_be(&values, &mut buffer[start..]).unwrap();
        assert!(buffer[start..end] == *expected.as_bytes(), "at offset {start}");
        assert!(buffer[..start].iter().chain(&buffer[end..]).all(|&byte| byte == UNTOUCHED));
    }
}

#[test]
fn u16s() {
    check_every_path::<u16>();
}

#[test]
fn u32s() {
    check_every_path::<u32>();
}

#[test]
fn u64s() {
    check_every_path::<u64>();
}

#[test]
fn a_cpu_with_vectors_uses_them() {
    #[cfg(target_arch = "x86_64")]
    let has_vectors = is_x86_feature_detected!("avx2");
    #[cfg(not(target_arch = "x86_64"))]
    let has_vectors = cfg!(all(target_arch = "aarch64", target_feature = "neon"));
    assert_eq!(Path::fastest() != Path::PORTABLE, has_vectors);
}
