//! Does what a [`Recipe`] says.

use std::collections::HashMap;
use std::hint::black_box;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread;
use std::time::Duration;

use crate::recipe::{Place, Recipe, Slowdown};

pub struct Work {
    recipe: Recipe,
    calls: u64,
    kept: Vec<u64>,
    cache: HashMap<u64, u64>,
    table: Vec<u64>,
    worker: Option<SyncSender<u64>>,
    /// Seeded anew in each process, as a `HashMap` is.
    rng: fastrand::Rng,
}

/// Each step waits for the one before, so calls do not overlap in the CPU.
#[inline(never)]
fn spin(start: u64, steps: u64) -> u64 {
    (0..black_box(steps)).fold(start, |x, _| x.wrapping_mul(0x5851_F42D_4C95_7F2D).rotate_left(7))
}

impl Work {
    pub fn new(recipe: Recipe) -> Self {
        if recipe.set_up_starts_a_thread {
            thread::spawn(|| ()).join().expect("it does nothing");
        }
        let worker = (recipe.worker_steps > 0).then(|| {
            let (sender, receiver) = sync_channel(8);
            thread::spawn(move || receiver.iter().fold(1, |x, steps| black_box(spin(x, steps))));
            sender
        });
        Self {
            recipe,
            calls: 0,
            kept: vec![1],
            cache: HashMap::new(),
            table: (0..recipe.table_words as u64).collect(),
            worker,
            rng: fastrand::Rng::new(),
        }
    }

    pub fn call(&mut self, input: &[u8]) -> Vec<u8> {
        let recipe = self.recipe;
        self.calls += 1;
        let steps = self.own_steps() + self.planted_steps();
        let mut value = spin(self.kept[0], steps) ^ u64::from(input.first().copied().unwrap_or(0));
        if recipe.cache_keys > 0 {
            let miss = || spin(value, 4 * recipe.steps);
            value ^= *self.cache.entry(self.calls % recipe.cache_keys).or_insert_with(miss);
        }
        for _ in 0..if self.table.is_empty() { 0 } else { recipe.steps / 30 } {
            value = value.wrapping_add(self.table[self.rng.usize(..self.table.len())]);
        }
        self.kept[0] = value;
        self.kept.extend(recipe.grows.then_some(value));
        black_box(vec![1u8; recipe.temporary_bytes]);
        if let Some(worker) = &self.worker {
            let steps = match recipe.slowdown {
                Some(Slowdown { place: Place::Worker, share }) => {
                    (recipe.steps as f64 * (1.5 + share)) as u64
                }
                _ => recipe.worker_steps,
            };
            worker.send(steps).expect("the worker runs");
        }
        if recipe.sleep_period > 0 && self.calls.is_multiple_of(recipe.sleep_period) {
            thread::sleep(Duration::from_micros(50));
        }
        vec![value as u8 | 1; recipe.output_bytes]
    }

    fn own_steps(&mut self) -> u64 {
        let Recipe { steps, calls, rare_period, .. } = self.recipe;
        let drained =
            if self.recipe.drains { steps * self.calls.min(calls) / calls / 2 } else { 0 };
        let is_rare = rare_period > 0
            && if self.recipe.is_rare_at_random {
                self.rng.u64(..rare_period) == 0
            } else {
                self.calls.is_multiple_of(rare_period)
            };
        let first = u64::from(self.calls == 1) * self.recipe.first_call_steps;
        steps - drained + u64::from(is_rare) * steps * rare_period / 4 + first
    }

    fn planted_steps(&mut self) -> u64 {
        let Recipe { steps, calls, slowdown, .. } = self.recipe;
        let Some(Slowdown { place, share }) = slowdown else { return 0 };
        // Whether this call pays, and for how many calls.
        let (pays, for_calls) = match place {
            Place::Everywhere => (true, 1),
            Place::Stretch(first) => ((first..first + calls / 5).contains(&self.calls), 5),
            Place::OneCall(call) => (self.calls == call, calls),
            Place::Every(period) => (self.calls.is_multiple_of(period), period),
            Place::AtRandom(period) => (self.rng.u64(..period) == 0, period),
            Place::Worker => (false, 0),
        };
        u64::from(pays) * (share * (steps * for_calls) as f64) as u64
    }
}
