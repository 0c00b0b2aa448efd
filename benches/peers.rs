//! Registers `peers::WORK::TYPE::WHO::COUNT`: a slice of words, written in order.

use divan::counter::BytesCount;
use divan::{Bencher, black_box};
use stores::{Buffers, Word};

/// Less than a vector, packets, and then sizes within, between and beyond the caches.
const COUNTS: [usize; 10] = [1, 7, 29, 64, 101, 1001, 8192, 40_001, 200_001, 4_000_000];

fn main() {
    divan::main();
}

/// What the bytes of the destination must be.
#[derive(Clone, Copy)]
enum Order {
    Big,
    Little,
    Native,
}

macro_rules! kernels {
    ($order:ident($stores:ident, $byteorder:ident): $($word:ident $write_into:ident $put:ident),+) => {
        pub mod $order {$(
            pub mod $word {
                use ::byteorder::ByteOrder;
                use ::bytes::BufMut;
                use zerocopy::IntoBytes;

                #[inline(never)]
                pub fn stores(src: &[$word], dst: &mut [u8]) {
                    ::stores::bulk::$stores(src, dst).expect("the destination has room");
                }

                #[inline(never)]
                pub fn byteorder(src: &[$word], dst: &mut [u8]) {
                    ::byteorder::$byteorder::$write_into(src, dst);
                }

                /// `BufMut` has no bulk call.
                #[inline(never)]
                pub fn bytes(src: &[$word], mut dst: &mut [u8]) {
                    src.iter().for_each(|&value| dst.$put(value));
                }

                /// The limit: the same bytes moved, but not swapped.
                #[inline(never)]
                pub fn memcpy(src: &[$word], dst: &mut [u8]) {
                    dst.copy_from_slice(src.as_bytes());
                }
            }
        )+}
    };
}

mod kernels {
    kernels!(be(write_be, BigEndian):
        u16 write_u16_into put_u16, u32 write_u32_into put_u32, u64 write_u64_into put_u64);
    kernels!(le(write_le, LittleEndian):
        u16 write_u16_into put_u16_le, u32 write_u32_into put_u32_le, u64 write_u64_into put_u64_le);
}

/// A row gives the kernels, their byte order, and how far the destination lies past a cache line.
macro_rules! works {
    ($($work:ident $row:tt;)+) => {$(
        mod $work {
            works!(@word $row u16 u32 u64);
        }
    )+};
    (@word $row:tt $($word:ident)+) => {$(
        mod $word {
            works!(@who $row $word: stores byteorder bytes);
            works!(@who $row $word as Native: memcpy);
        }
    )+};
    (@who ($kernels:ident, $order:ident, $offset:literal) $word:ident: $($who:ident)+) => {$(
        #[divan::bench(args = crate::COUNTS, sample_count = 30)]
        fn $who(bencher: divan::Bencher, count: usize) {
            let kernel = crate::kernels::$kernels::$word::$who;
            crate::time(bencher, count, kernel, crate::Order::$order, $offset);
        }
    )+};
    (@who ($kernels:ident, $_:ident, $offset:literal) $word:ident as $order:ident: $who:ident) => {
        works!(@who ($kernels, $order, $offset) $word: $who);
    };
}

works! {
    write_be(be, Big, 0);
    write_be_misaligned(be, Big, 3);
    write_le(le, Little, 0);
}

fn time<T: Word>(
    bencher: Bencher,
    count: usize,
    kernel: fn(&[T], &mut [u8]),
    order: Order,
    offset: usize,
) {
    let mut buffers = Buffers::<T>::new(count, offset + count * T::BYTES);
    let (src, dst) = buffers.split();
    let dst = &mut dst[offset..];
    // The warm-up call also shows that every peer does the same work.
    kernel(src, dst);
    let is_big = match order {
        Order::Big => true,
        Order::Little => false,
        Order::Native => cfg!(target_endian = "big"),
    };
    let written = |(value, bytes): (&T, &[u8])| bytes == value.to_bytes(is_big).as_ref();
    assert!(src.iter().zip(dst.chunks_exact(T::BYTES)).all(written), "the output is wrong");
    bencher
        .counter(BytesCount::new(dst.len()))
        .bench_local(|| kernel(black_box(src), black_box(dst)));
}
