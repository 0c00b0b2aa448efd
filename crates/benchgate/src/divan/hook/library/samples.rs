//! Recognises the reads that start and end Divan's samples, and logs each sample.

use std::cell::Cell;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::attach::Attachment;
use super::interval::{Ended, Interval};
use super::protocol::Task;
use super::reads::Place;
use super::{os, profile, threads, ticks};

/// Measuring lost time takes two system calls. That is not worthwhile between clock reads that are
/// closer together than this.
const LONG_GAP_NS: u64 = 40_000;
/// The hook's clock and the kernel's account of CPU time agree to about this.
const LEAST_LOSS_NS: u64 = 2_000;
const NOWHERE: Place = Place { frame: 0, site: 0 };

struct ThreadState {
    /// The latest clock read at each call site. It is kept only until the first sample has ended.
    seen: [Cell<(Place, u64)>; 64],
    start: Cell<Place>,
    end: Cell<Place>,
    started_ns: Cell<u64>,
    ended_ns: Cell<u64>,
    checkpoint: Cell<Option<Checkpoint>>,
}

#[derive(Clone, Copy)]
struct Checkpoint {
    wall_ns: u64,
    cpu_ns: u64,
    waits: u64,
}

thread_local! {
    static STATE: ThreadState = const {
        ThreadState {
            seen: [const { Cell::new((NOWHERE, 0)) }; 64],
            start: Cell::new(NOWHERE),
            end: Cell::new(NOWHERE),
            started_ns: Cell::new(0),
            ended_ns: Cell::new(0),
            checkpoint: Cell::new(None),
        }
    };
}

/// Returns the time to give to the caller, if that is not `now`.
pub fn read(attachment: &Attachment, now: u64, place: impl FnOnce() -> Place) -> Option<u64> {
    STATE.with(|state| {
        if state.end.get() == NOWHERE {
            // All of Divan's threads take part in the first sample, so a thread that appears later
            // is the benchmark's own.
            let is_worker = attachment.slot.log.samples.load(Relaxed) > 0;
            return if is_worker { None } else { state.learn(attachment, now, place()) };
        }
        let place = place();
        if place == state.end.get() {
            state.end_sample(attachment, now)
        } else if place == state.start.get() {
            Some(state.start_sample(attachment, now))
        } else {
            note_use_of_time(attachment);
            None
        }
    })
}

/// The benchmark itself has read a clock, or has waited.
pub fn note_use_of_time(attachment: &Attachment) {
    let log = &attachment.slot.log;
    // Written once, so that threads which read the clock do not fight over the cache line.
    if log.samples.load(Relaxed) > 0 && log.depends_on_time.load(Relaxed) == 0 {
        log.depends_on_time.store(1, Relaxed);
    }
}

impl ThreadState {
    /// The first read that lies the known span after another, in the same frame, ends a sample.
    fn learn(&self, attachment: &Attachment, now: u64, place: Place) -> Option<u64> {
        for slot in &self.seen {
            let (earlier, earlier_ns) = slot.get();
            let span = place.site.wrapping_sub(earlier.site) as i64;
            if earlier == NOWHERE || earlier == place {
                // Finding the place may have been slow, and this read may start the sample.
                let now = os::now();
                slot.set((place, now));
                return Some(now);
            }
            if earlier.frame == place.frame
                && attachment.slot.spans.iter().any(|known| known.load(Relaxed) == span)
            {
                self.start.set(earlier);
                self.end.set(place);
                self.started_ns.set(earlier_ns);
                return self.end_sample(attachment, now);
            }
        }
        None
    }

    fn start_sample(&self, attachment: &Attachment, mut now: u64) -> u64 {
        let ended_ns = self.ended_ns.get();
        if attachment.slot.avoids_ticks.load(Relaxed) != 0 {
            now = ticks::pass(now, ended_ns - self.started_ns.get());
        }
        if now - ended_ns > LONG_GAP_NS || attachment.threads > 1 || self.checkpoint.get().is_none()
        {
            self.lost_since_checkpoint(attachment, now);
        }
        if attachment.threads > 1 && !attachment.lacks_cpus {
            threads::start_together(attachment.threads);
        }
        if attachment.is_profiled {
            profile::resume(&attachment.shared.profile);
        }
        let now = os::now();
        self.started_ns.set(now);
        now
    }

    fn end_sample(&self, attachment: &Attachment, now: u64) -> Option<u64> {
        let start_ns = self.started_ns.get();
        let is_first = self.ended_ns.replace(now) == 0;
        if attachment.task == Task::SkipFirstCall {
            return is_first.then_some(start_ns + 1);
        }
        if attachment.is_profiled {
            profile::pause();
        }
        let ns = now - start_ns;
        let lost_ns =
            if ns > LONG_GAP_NS { self.lost_since_checkpoint(attachment, now).min(ns) } else { 0 };
        let interval = Interval { start_ns, end_ns: now, lost_ns };
        let ended = match attachment.threads {
            0 | 1 => Some(Ended { ns, lost_ns, apart: false }),
            threads => threads::end(threads, interval),
        };
        if let Some(ended) = ended {
            log(attachment, &ended, interval);
        }
        None
    }

    /// Makes a new checkpoint. Gives the time since the last one that was spent off the CPU, unless
    /// the thread also waited for something.
    fn lost_since_checkpoint(&self, attachment: &Attachment, now: u64) -> u64 {
        // Reading the CPU time may make the scheduler switch away, so the wall clock comes last.
        let (waits, cpu_ns) = (os::voluntary_switches(), os::thread_cpu_time());
        let after = Checkpoint { waits, cpu_ns, wall_ns: os::now() };
        let Some(before) = self.checkpoint.replace(Some(after)) else { return 0 };
        if after.waits != before.waits {
            note_use_of_time(attachment);
            return 0;
        }
        let lost = now.saturating_sub(before.wall_ns).saturating_sub(after.cpu_ns - before.cpu_ns);
        if lost > LEAST_LOSS_NS { lost } else { 0 }
    }
}

fn log(attachment: &Attachment, ended: &Ended, interval: Interval) {
    static FIRST_START_NS: AtomicU64 = AtomicU64::new(0);
    let &Attachment { shared, slot, index: slot_index, .. } = attachment;
    // Only the thread that ends a sample last gets here, so these need not be atomic steps.
    let index = slot.log.samples.load(Relaxed);
    slot.log.samples.store(index.saturating_add(1), Relaxed);
    if index == 0 {
        FIRST_START_NS.store(interval.start_ns, Relaxed);
        // The thread is not pinned earlier, so that the benchmark's set-up sees every CPU.
        if let Some(cpu) = attachment.cpu {
            os::pin_to(cpu);
        }
    }
    if let Some(sample) = attachment.log.get(index as usize) {
        sample.ns.store(ended.ns, Relaxed);
        sample.lost_ns.store(ended.lost_ns.try_into().unwrap_or(u32::MAX), Relaxed);
        sample.apart.store(u32::from(ended.apart || attachment.lacks_cpus), Relaxed);
    }
    slot.log
        .elapsed_ns
        .store(interval.end_ns.saturating_sub(FIRST_START_NS.load(Relaxed)), Relaxed);
    if slot.pauses.is_due(index.saturating_add(1)) {
        shared.pass_turn(slot_index);
        shared.wait_for_turn(slot_index);
    }
}
