//! What one generated benchmark does. A step takes about a nanosecond, and 0 turns a part off.

use fastrand::Rng;

/// Divan makes a sample at least about this long.
const SAMPLE_STEPS: u64 = 2000;

#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// The plain work of each call.
    pub steps: u64,
    /// About how many calls the author's run makes.
    pub calls: u64,
    /// Keeps every value, so that a `Vec` grows.
    pub grows: bool,
    /// The work falls to half as a queue empties.
    pub drains: bool,
    /// The first call with each key is a miss, and costs four times the steps.
    pub cache_keys: u64,
    /// Reads a table of this many words at random.
    pub table_words: usize,
    pub temporary_bytes: usize,
    pub input_bytes: usize,
    pub output_bytes: usize,
    /// One call in this many costs a quarter of that many calls.
    pub rare_period: u64,
    pub is_rare_at_random: bool,
    /// Sends this much work to another thread, through a short queue.
    pub worker_steps: u64,
    /// Sleeps once in this many calls.
    pub sleep_period: u64,
    pub first_call_steps: u64,
    pub set_up_starts_a_thread: bool,
    pub slowdown: Option<Slowdown>,
}

#[derive(Clone, Copy, Debug)]
pub struct Slowdown {
    pub place: Place,
    /// Of the plain work of the whole run.
    pub share: f64,
}

#[derive(Clone, Copy, Debug)]
pub enum Place {
    Everywhere,
    /// From this call, for a fifth of the run.
    Stretch(u64),
    OneCall(u64),
    Every(u64),
    /// Each call has one chance in this many.
    AtRandom(u64),
    Worker,
}

impl Recipe {
    pub fn new(seed: u64, samples: u64, size: Option<u64>, least_slowdown: f64) -> Self {
        let mut rng = Rng::with_seed(seed.wrapping_mul(0x9E37_79B9_7F4A_7C15));
        let most_power = if size.is_some() { 4.3 } else { 5.3 };
        let steps = 10f64.powf(2.0 + (most_power - 2.0) * rng.f64()) as u64;
        let calls = samples * size.unwrap_or(SAMPLE_STEPS.div_ceil(steps));
        let mut sometimes =
            |most: u64| if rng.u8(..5) == 0 { rng.u64(most / 8 + 1..=most + 1) } else { 0 };
        let mut recipe = Self {
            steps,
            calls,
            grows: sometimes(1) > 0,
            drains: sometimes(1) > 0,
            cache_keys: sometimes(calls / 2),
            table_words: sometimes(200_000) as usize,
            temporary_bytes: sometimes(4 * steps) as usize,
            input_bytes: sometimes(4096) as usize,
            output_bytes: sometimes(4 * steps) as usize,
            rare_period: sometimes(calls / 3),
            is_rare_at_random: sometimes(1) > 0,
            worker_steps: sometimes(steps) * u64::from(steps > 2000),
            sleep_period: sometimes(calls / 4) * u64::from(steps > 20_000),
            first_call_steps: sometimes(steps * calls / 2),
            set_up_starts_a_thread: sometimes(1) > 0,
            slowdown: None,
        };
        let places = [
            Place::Everywhere,
            Place::Stretch(rng.u64(calls / 20..=calls * 7 / 10)),
            Place::OneCall(rng.u64(calls / 10..=calls * 8 / 10)),
            Place::Every(rng.u64(2..=calls / 3)),
            Place::AtRandom(rng.u64(2..=calls / 2)),
            if recipe.worker_steps > 0 { Place::Worker } else { Place::Everywhere },
        ];
        let (place, share) =
            (places[rng.usize(..places.len())], least_slowdown * (1.0 + 2.0 * rng.f64()));
        // By the seed alone, so that every set of options has some of each.
        if cfg!(feature = "planted") && (seed / 10 + seed) % 2 == 1 {
            recipe.slowdown = Some(Slowdown { place, share });
        }
        recipe
    }
}
