//! Benchmarks that are made from seeds, and mix what real ones do. The feature `planted` slows
//! about half of them down somewhere in their run.
//!
//! `GENERATED_SEEDS` says how many there are, and `GENERATED_SLOWDOWN` gives the least slowdown.

mod recipe;
mod work;

use divan::Bencher;

use recipe::Recipe;
use work::Work;

/// How many sets of Divan's options there are below.
const OPTION_SETS: u64 = 10;

fn main() {
    divan::main();
}

fn setting<T: std::str::FromStr>(name: &str, default: T) -> T {
    std::env::var(name).ok().and_then(|text| text.parse().ok()).unwrap_or(default)
}

/// The seeds that get these sets of options.
fn seeds(sets: std::ops::Range<u64>) -> Vec<u64> {
    (0..setting("GENERATED_SEEDS", 200))
        .filter(|seed| sets.contains(&(seed % OPTION_SETS)))
        .collect()
}

/// `size` is `None` where Divan chooses it.
fn recipe(seed: u64, samples: u64, size: Option<u64>) -> Recipe {
    Recipe::new(seed, samples, size, setting("GENERATED_SLOWDOWN", 0.15))
}

fn run(bencher: Bencher, recipe: Recipe) {
    let mut work = Work::new(recipe);
    bencher
        .with_inputs(|| vec![1u8; recipe.input_bytes])
        .bench_local_refs(|input| work.call(input));
}

#[divan::bench(args = seeds(0..4))]
fn plain(bencher: Bencher, seed: u64) {
    run(bencher, recipe(seed, 100, None));
}

#[divan::bench(args = seeds(4..5), sample_count = 20)]
fn few_samples(bencher: Bencher, seed: u64) {
    run(bencher, recipe(seed, 20, None));
}

#[divan::bench(args = seeds(5..6), sample_count = 500, sample_size = 1)]
fn single_calls(bencher: Bencher, seed: u64) {
    run(bencher, recipe(seed, 500, Some(1)));
}

#[divan::bench(args = seeds(6..7), sample_count = 30, sample_size = 24)]
fn fixed_size(bencher: Bencher, seed: u64) {
    run(bencher, recipe(seed, 30, Some(24)));
}

#[divan::bench(args = seeds(7..8), min_time = 0.02, skip_ext_time)]
fn min_time(bencher: Bencher, seed: u64) {
    run(bencher, recipe(seed, 100, None));
}

#[divan::bench(args = seeds(8..9), sample_count = 1000, max_time = 0.02, skip_ext_time)]
fn max_time(bencher: Bencher, seed: u64) {
    run(bencher, recipe(seed, 100, None));
}

#[divan::bench(args = seeds(9..10), threads = 2)]
fn two_threads(bencher: Bencher, seed: u64) {
    thread_local!(static WORK: std::cell::RefCell<Option<Work>> = const { std::cell::RefCell::new(None) });
    let recipe = Recipe { worker_steps: 0, ..recipe(seed, 50, None) };
    bencher
        .with_inputs(|| {
            WORK.with_borrow_mut(|work| _ = work.get_or_insert_with(|| Work::new(recipe)))
        })
        .bench_values(|()| WORK.with_borrow_mut(|work| work.as_mut().map(|work| work.call(&[]))));
}
