//! Samples that several threads take together.
//!
//! Divan's barrier wakes its threads tens of microseconds apart, which is longer than most samples
//! last. So the hook starts them together, and says whether they then really overlapped.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicU32, AtomicU64};

use super::interval::{Ended, Interval};
use super::os;

/// The longest that a thread takes to wake up when a CPU is free.
const WAKING_NS: u64 = 100_000;
/// A thread that takes longer than this to arrive is waiting for a CPU.
const LONGEST_SPIN_NS: u64 = 500_000;
/// What it takes for one core's write to reach the others, with room to spare.
const LEAST_SKEW_NS: u64 = 500;

static ARRIVED: AtomicU64 = AtomicU64::new(0);
static READY: AtomicU64 = AtomicU64::new(0);
static ENDED: AtomicU32 = AtomicU32::new(0);
static FIRST_START_NS: AtomicU64 = AtomicU64::new(u64::MAX);
static LAST_START_NS: AtomicU64 = AtomicU64::new(0);
static TOTAL_NS: AtomicU64 = AtomicU64::new(0);
static LOST_NS: AtomicU64 = AtomicU64::new(0);

pub fn start_together(threads: u32) {
    let everyone = join(&ARRIVED, threads);
    if !reaches(&ARRIVED, everyone, WAKING_NS) {
        // The scheduler likes to queue a thread on the CPU of the one that woke it.
        os::leave_this_cpu();
        reaches(&ARRIVED, everyone, LONGEST_SPIN_NS);
    }
    // Otherwise the last thread to arrive would start while another is still moving to its CPU.
    reaches(&READY, join(&READY, threads), LONGEST_SPIN_NS);
}

/// Counts this thread. Gives the count at which all the threads of this sample have arrived.
fn join(count: &AtomicU64, threads: u32) -> u64 {
    (count.fetch_add(1, SeqCst) + 1).next_multiple_of(threads.into())
}

/// Spins until `count` reaches `goal`, or the time is over.
fn reaches(count: &AtomicU64, goal: u64, within_ns: u64) -> bool {
    let give_up = os::now() + within_ns;
    while count.load(SeqCst) < goal {
        if os::now() > give_up {
            return false;
        }
    }
    true
}

/// Gives the whole sample to the thread that ends last.
pub fn end(threads: u32, interval: Interval) -> Option<Ended> {
    FIRST_START_NS.fetch_min(interval.start_ns, SeqCst);
    LAST_START_NS.fetch_max(interval.start_ns, SeqCst);
    TOTAL_NS.fetch_add(interval.end_ns - interval.start_ns, SeqCst);
    LOST_NS.fetch_add(interval.lost_ns, SeqCst);
    if ENDED.fetch_add(1, SeqCst) + 1 < threads {
        return None;
    }
    ENDED.store(0, SeqCst);
    let skew_ns = LAST_START_NS.swap(0, SeqCst) - FIRST_START_NS.swap(u64::MAX, SeqCst);
    let (ns, lost_ns) = (TOTAL_NS.swap(0, SeqCst), LOST_NS.swap(0, SeqCst));
    let allowed_ns = LEAST_SKEW_NS.max(ns / u64::from(threads) / 8);
    Some(Ended { ns, lost_ns: 0, apart: skew_ns + lost_ns > allowed_ns })
}
