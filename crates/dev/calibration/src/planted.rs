//! Four small programs. The `planted` feature makes each slower in five ways, one for each benchmark.
//!
//! The function that then loses the time is the one whose name ends in `_guilty`.

use std::collections::{BTreeMap, HashMap};
use std::hint::black_box;

const PLANTED: bool = cfg!(feature = "planted");

/// A program that works through its input piece by piece.
pub trait Program {
    fn input() -> Vec<u8>;

    /// The part that no regression touches.
    fn main_work(input: &[u8]) -> u64;

    /// What is done for each piece. The regressions are planted around this.
    fn step(piece: &[u8]) -> u64;
}

fn pieces(input: &[u8]) -> impl Iterator<Item = &[u8]> {
    input.chunks(24)
}

pub fn extra_allocation<P: Program>(input: &[u8]) -> u64 {
    P::main_work(input) ^ allocating_guilty::<P>(input)
}

#[inline(never)]
fn allocating_guilty<P: Program>(input: &[u8]) -> u64 {
    let step =
        |piece: &[u8]| if PLANTED { P::step(&black_box(piece.to_vec())) } else { P::step(piece) };
    pieces(input).map(step).fold(0, u64::wrapping_add)
}

pub fn lost_inline<P: Program>(input: &[u8]) -> u64 {
    P::main_work(input) ^ u64::from(sum_of_classes(input))
}

#[inline(never)]
fn sum_of_classes(input: &[u8]) -> u32 {
    input.iter().map(|&byte| class_guilty(byte)).fold(0, u32::wrapping_add)
}

#[cfg_attr(feature = "planted", inline(never))]
fn class_guilty(byte: u8) -> u32 {
    let byte = u32::from(byte);
    (byte * 7 + (byte >> 3)) ^ (byte * byte) ^ (byte << 9).wrapping_sub(byte * 11)
}

pub fn slower_callee<P: Program>(input: &[u8]) -> u64 {
    P::main_work(input) ^ pieces(input).map(slower_guilty::<P>).fold(0, u64::wrapping_add)
}

#[inline(never)]
fn slower_guilty<P: Program>(piece: &[u8]) -> u64 {
    let first = P::step(piece);
    // The second step waits for the first, or the CPU would overlap them.
    if PLANTED { P::step(&piece[first as usize % 2..]) } else { first }
}

pub fn more_calls<P: Program>(input: &[u8]) -> u64 {
    let calls = if PLANTED { 2 } else { 1 };
    let step =
        |piece| (0..calls).map(|_| called_guilty::<P>(black_box(piece))).fold(0, u64::wrapping_add);
    P::main_work(input) ^ pieces(input).map(step).fold(0, u64::wrapping_add)
}

#[inline(never)]
fn called_guilty<P: Program>(piece: &[u8]) -> u64 {
    P::step(piece)
}

pub fn memcpy<P: Program>(input: &[u8]) -> u64 {
    P::main_work(input) ^ copying_guilty::<P>(input)
}

#[inline(never)]
fn copying_guilty<P: Program>(input: &[u8]) -> u64 {
    let mut scratch = [0; 2048];
    let mut sum = 0u64;
    for piece in pieces(input) {
        if PLANTED {
            let length = black_box(scratch.len());
            black_box(&mut scratch)[..length].copy_from_slice(&input[..length]);
        }
        sum = sum.wrapping_add(P::step(piece));
    }
    sum
}

fn random_text(alphabet: &str) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(1);
    (0..4096).map(|_| alphabet.as_bytes()[rng.usize(..alphabet.len())]).collect()
}

pub struct WordCount;

impl Program for WordCount {
    fn input() -> Vec<u8> {
        random_text("etaoinshr ")
    }

    fn main_work(input: &[u8]) -> u64 {
        let mut counts = HashMap::<&[u8], u32>::new();
        input[..1536]
            .split(|&byte| byte == b' ')
            .for_each(|word| *counts.entry(word).or_default() += 1);
        counts.len() as u64
    }

    #[inline(always)]
    fn step(piece: &[u8]) -> u64 {
        piece
            .iter()
            .fold(0xcbf2_9ce4, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
    }
}

pub struct Json;

impl Program for Json {
    fn input() -> Vec<u8> {
        let records = [r#"{"id": 1234, "name": "a short name", "score": 12.5}"#; 20];
        format!("{:4096}", format!("[{}]", records.join(","))).into_bytes()
    }

    fn main_work(input: &[u8]) -> u64 {
        serde_json::from_slice::<Vec<serde_json::Value>>(input)
            .map_or(0, |records| records.len() as u64)
    }

    #[inline(always)]
    fn step(piece: &[u8]) -> u64 {
        piece.iter().fold(0, |depth, &byte| {
            if byte == b'{' { depth * 3 + 1 } else { (depth * 5) ^ u64::from(byte) }
        })
    }
}

pub struct Sort;

impl Program for Sort {
    fn input() -> Vec<u8> {
        random_text("0123456789abcdef")
    }

    fn main_work(input: &[u8]) -> u64 {
        let mut keys = input.as_chunks::<4>().0.to_vec();
        keys.sort_unstable();
        u64::from(keys[keys.len() / 2][0])
    }

    #[inline(always)]
    fn step(piece: &[u8]) -> u64 {
        piece
            .iter()
            .fold(1, |number, &digit| number.wrapping_mul(0x1_0001_0001) ^ u64::from(digit % 16))
    }
}

pub struct Index;

impl Program for Index {
    fn input() -> Vec<u8> {
        random_text("abcdefgh")
    }

    fn main_work(input: &[u8]) -> u64 {
        let mut index = BTreeMap::new();
        for (place, key) in input.chunks(16).enumerate() {
            index.insert(key, place);
        }
        index.len() as u64
    }

    #[inline(always)]
    fn step(piece: &[u8]) -> u64 {
        piece
            .iter()
            .fold(0, |crc, &byte| (crc >> 3) ^ (crc ^ u64::from(byte)).wrapping_mul(0xedb8_8320))
    }
}
