//! Registers `peers::WORK::TYPE::WHO::COUNT`: a slice of words, written in order.

use std::fmt;

use divan::counter::BytesCount;
use divan::{Bencher, black_box};
use stores::{Buffers, Word};

/// Less than a vector, packets, and then sizes within, between and beyond the caches.
const COUNTS: [usize; 10] = [1, 7, 29, 64, 101, 1001, 8192, 40_001, 200_001, 4_000_000];
const PEERS: [&str; 4] = ["stores", "byteorder", "bytes", "memcpy"];

fn main() {
    divan::main();
}

/// What the bytes of the destination must be.
#[derive(Clone, Copy)]
enum Order {
    Big,
    Little,
}

/// Defines `$order::$word::WHO` for each word, from the names of each peer's own functions.
macro_rules! kernels {
    ($order:ident($stores:ident, $byteorder:ident): $($word:ident $write_into:ident $put:ident),+) => {
        pub mod $order {$(
            pub mod $word {
                use ::byteorder::ByteOrder;
                use ::bytes::BufMut;
                use zerocopy::IntoBytes;

                pub const ALL: [crate::Kernel<$word>; 4] = [stores, byteorder, bytes, memcpy];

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

type Kernel<T> = fn(&[T], &mut [u8]);

/// A word, and each peer's kernel for it, in the order of [`PEERS`].
trait Written: Word {
    const BIG: [Kernel<Self>; 4];
    const LITTLE: [Kernel<Self>; 4];
}

impl Written for u16 {
    const BIG: [Kernel<Self>; 4] = kernels::be::u16::ALL;
    const LITTLE: [Kernel<Self>; 4] = kernels::le::u16::ALL;
}

impl Written for u32 {
    const BIG: [Kernel<Self>; 4] = kernels::be::u32::ALL;
    const LITTLE: [Kernel<Self>; 4] = kernels::le::u32::ALL;
}

impl Written for u64 {
    const BIG: [Kernel<Self>; 4] = kernels::be::u64::ALL;
    const LITTLE: [Kernel<Self>; 4] = kernels::le::u64::ALL;
}

/// Who writes how many values. It is shown as `WHO::COUNT`.
#[derive(Clone, Copy)]
struct Case {
    peer: usize,
    count: usize,
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}::{}", PEERS[self.peer], self.count)
    }
}

fn cases() -> impl Iterator<Item = Case> {
    (0..PEERS.len()).flat_map(|peer| COUNTS.map(|count| Case { peer, count }))
}

#[divan::bench(types = [u16, u32, u64], args = cases(), sample_count = 30)]
fn write_be<T: Written>(bencher: Bencher, case: Case) {
    time(bencher, case, T::BIG, Order::Big, 0);
}

#[divan::bench(types = [u16, u32, u64], args = cases(), sample_count = 30)]
fn write_be_misaligned<T: Written>(bencher: Bencher, case: Case) {
    time(bencher, case, T::BIG, Order::Big, 3);
}

#[divan::bench(types = [u16, u32, u64], args = cases(), sample_count = 30)]
fn write_le<T: Written>(bencher: Bencher, case: Case) {
    time(bencher, case, T::LITTLE, Order::Little, 0);
}

/// `offset` is how far the destination lies past a cache line.
fn time<T: Word>(
    bencher: Bencher,
    Case { peer, count }: Case,
    kernels: [Kernel<T>; 4],
    order: Order,
    offset: usize,
) {
    let kernel = kernels[peer];
    let mut buffers = Buffers::<T>::new(count, offset + count * T::BYTES);
    let (src, dst) = buffers.split();
    let dst = &mut dst[offset..];
    // The warm-up call also shows that every peer does the same work.
    kernel(src, dst);
    let is_big = match (PEERS[peer], order) {
        ("memcpy", _) => cfg!(target_endian = "big"),
        (_, Order::Big) => true,
        (_, Order::Little) => false,
    };
    let written = |(value, bytes): (&T, &[u8])| bytes == value.to_bytes(is_big).as_ref();
    assert!(src.iter().zip(dst.chunks_exact(T::BYTES)).all(written), "the output is wrong");
    bencher
        .counter(BytesCount::new(dst.len()))
        .bench_local(|| kernel(black_box(src), black_box(dst)));
}
