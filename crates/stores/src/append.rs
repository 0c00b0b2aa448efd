//! Appends values, last to first, to a `Vec` that has room reserved. Returns its new length.

use std::io::Write;

use zerocopy::{BE, LE};

use crate::word::{Order, each_byte};
use crate::{Mode, Word};

probes! {
    INTS: fn(&[u32], &mut Vec<u8>);

    /// A `push` for each byte, big-endian.
    int_be_push = push::<_, BE, M>;
    /// `extend_from_slice` of `to_be_bytes`.
    int_be_extend = extend::<_, BE, M>;
    /// `write_all` of `to_be_bytes`.
    int_be_write_all = write_all::<_, BE, M>;
    /// A `push` for each byte, little-endian.
    int_le_push = push::<_, LE, M>;
    /// `extend_from_slice` of `to_le_bytes`.
    int_le_extend = extend::<_, LE, M>;
    /// `write_all` of `to_le_bytes`.
    int_le_write_all = write_all::<_, LE, M>;
}

probes! {
    LONGS: fn(&[u64], &mut Vec<u8>);

    /// A `push` for each byte, big-endian.
    long_be_push = push::<_, BE, M>;
    /// `extend_from_slice` of `to_be_bytes`.
    long_be_extend = extend::<_, BE, M>;
    /// `write_all` of `to_be_bytes`.
    long_be_write_all = write_all::<_, BE, M>;
    /// A `push` for each byte, little-endian.
    long_le_push = push::<_, LE, M>;
    /// `extend_from_slice` of `to_le_bytes`.
    long_le_extend = extend::<_, LE, M>;
    /// `write_all` of `to_le_bytes`.
    long_le_write_all = write_all::<_, LE, M>;
}

#[inline(always)]
fn push<T: Word, O: Order, M: Mode>(src: &[T], dst: &mut Vec<u8>) -> usize {
    for &value in src.iter().rev() {
        each_byte::<T>(|i| {
            dst.push(value.byte_at(O::shift::<T>(i)));
            M::after_partial_store();
        });
        M::after_value();
    }
    dst.len()
}

#[inline(always)]
fn extend<T: Word, O: Order, M: Mode>(src: &[T], dst: &mut Vec<u8>) -> usize {
    for &value in src.iter().rev() {
        dst.extend_from_slice(value.to_bytes(O::BIG).as_ref());
        M::after_value();
    }
    dst.len()
}

#[inline(always)]
fn write_all<T: Word, O: Order, M: Mode>(src: &[T], dst: &mut Vec<u8>) -> usize {
    for &value in src.iter().rev() {
        dst.write_all(value.to_bytes(O::BIG).as_ref()).expect("a Vec takes any write");
        M::after_value();
    }
    dst.len()
}
