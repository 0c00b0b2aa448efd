//! Delays a short sample so that the kernel's timer tick does not interrupt it.
//!
//! In a virtual machine a tick takes tens of microseconds, and causes half of the variance between
//! rounds. Ticks fall on whole multiples of their period, so a sample can wait for one to pass. No
//! sample is dropped for being slow, so a benchmark's own rare costs all still count.

use std::sync::OnceLock;

use super::os;

/// A tick begins up to this long before its time, and has begun this long after it.
const LEEWAY_NS: u64 = 3_000;

/// Waits if a sample of about `expected_ns` would meet the next tick. Returns the time.
pub fn pass(mut now: u64, expected_ns: u64) -> u64 {
    static PERIOD_NS: OnceLock<u64> = OnceLock::new();
    let period_ns = *PERIOD_NS.get_or_init(|| os::tick_period_ns().max(1));
    let tick = now.next_multiple_of(period_ns);
    // A longer sample would nearly always have to wait, and the ticks within it average out.
    if expected_ns < period_ns / 8 && now + expected_ns + expected_ns / 8 + LEEWAY_NS > tick {
        while now < tick + LEEWAY_NS {
            now = os::now();
        }
    }
    now
}
