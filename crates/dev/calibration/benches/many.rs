//! A large suite of quick benchmarks.

use divan::black_box;

const BENCHMARKS: u64 = if cfg!(feature = "thousands") { 2000 } else { 200 };

fn main() {
    divan::main();
}

#[divan::bench(args = 0..BENCHMARKS)]
fn mix(seed: u64) -> u64 {
    (0..black_box(50)).fold(seed, |x, step| x.wrapping_mul(0x9E37_79B9).rotate_left(5) ^ step)
}
