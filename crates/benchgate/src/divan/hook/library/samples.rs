//! Recognises the reads that start and end Divan's samples, and logs each sample.

use std::cell::Cell;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::attach::Attachment;
use super::interval::{Ended, Interval};
use super::protocol::Task;
use super::reads::Place;
use super::{os, profile, ring, threads, ticks};

/// A gap between reads that is shorter than this has not had the CPU taken away for long enough to
/// be worth two system calls.
const LONG_GAP_NS: u64 = 40_000;
/// The hook's clock and the kernel's account of CPU time agree to about this.
const LEAST_LOSS_NS: u64 = 2_000;
const NOWHERE: Place = Place { frame: 0, site: 0 };

/// What one thread knows.
struct Lane {
    /// Until its first sample has ended: the latest read at each place.
    seen: [Cell<(Place, u64)>; 64],
    start: Cell<Place>,
    end: Cell<Place>,
    started_ns: Cell<u64>,
    ended_ns: Cell<u64>,
    checkpoint: Cell<Checkpoint>,
}

#[derive(Clone, Copy)]
struct Checkpoint {
    wall_ns: u64,
    cpu_ns: u64,
    waits: u64,
}

impl Checkpoint {
    fn now() -> Self {
        // Reading the CPU time may make the scheduler switch away, so the wall clock comes last.
        Self { waits: os::voluntary_switches(), cpu_ns: os::thread_cpu_time(), wall_ns: os::now() }
    }
}

thread_local! {
    static LANE: Lane = const {
        Lane {
            seen: [const { Cell::new((NOWHERE, 0)) }; 64],
            start: Cell::new(NOWHERE),
            end: Cell::new(NOWHERE),
            started_ns: Cell::new(0),
            ended_ns: Cell::new(0),
            checkpoint: Cell::new(Checkpoint { wall_ns: 0, cpu_ns: 0, waits: u64::MAX }),
        }
    };
}

/// Returns the time to give to the caller.
pub fn read(attachment: &Attachment, place: Place) -> u64 {
    LANE.with(|lane| {
        if place == lane.end.get() {
            lane.end_sample(attachment, os::now())
        } else if place == lane.start.get() {
            lane.start_sample(attachment)
        } else if lane.end.get() == NOWHERE {
            lane.learn(attachment, place)
        } else {
            os::now()
        }
    })
}

impl Lane {
    /// The first read that lies the known span after another, in the same frame, ends a sample.
    fn learn(&self, attachment: &Attachment, place: Place) -> u64 {
        let now = os::now();
        for slot in &self.seen {
            let (earlier, earlier_ns) = slot.get();
            let span = place.site.wrapping_sub(earlier.site) as i64;
            if earlier.frame == place.frame
                && span != 0
                && attachment.seat.spans.iter().any(|known| known.load(Relaxed) == span)
            {
                self.start.set(earlier);
                self.end.set(place);
                self.started_ns.set(earlier_ns);
                return self.end_sample(attachment, now);
            }
        }
        if let Some(slot) = self.seen.iter().find(|slot| [place, NOWHERE].contains(&slot.get().0)) {
            slot.set((place, now));
        }
        now
    }

    fn start_sample(&self, attachment: &Attachment) -> u64 {
        let (mut now, ended_ns) = (os::now(), self.ended_ns.get());
        if attachment.threads == 1 && attachment.seat.pause_count.load(Relaxed) > 0 {
            now = ticks::pass(now, ended_ns - self.started_ns.get());
        }
        if now - ended_ns > LONG_GAP_NS || attachment.threads > 1 {
            self.checkpoint.set(Checkpoint::now());
        }
        if attachment.threads > 1 && !attachment.lacks_cpus {
            threads::start_together(attachment.threads);
        }
        let profile = &attachment.board.profile;
        if attachment.is_profiled
            && attachment.seat.samples.load(Relaxed) >= profile.warm_up.load(Relaxed)
        {
            profile::resume(profile);
        }
        let now = os::now();
        self.started_ns.set(now);
        now
    }

    fn end_sample(&self, attachment: &Attachment, now: u64) -> u64 {
        let start_ns = self.started_ns.get();
        if attachment.task == Task::TestTuning {
            let is_first = self.ended_ns.replace(now) == 0;
            return if is_first { start_ns + 1 } else { now + 1_000_000 };
        }
        if attachment.is_profiled {
            profile::pause();
        }
        self.ended_ns.set(now);
        let lost_ns =
            if now - start_ns > LONG_GAP_NS { self.lost_until(now).min(now - start_ns) } else { 0 };
        let interval = Interval { start_ns, end_ns: now, lost_ns };
        let ended = match attachment.threads {
            0 | 1 => Some(Ended { ns: now - start_ns, lost_ns, apart: false }),
            threads => threads::end(threads, interval),
        };
        if let Some(ended) = ended {
            log(attachment, &ended, interval);
        }
        now
    }

    /// The time since the last checkpoint that was spent off the CPU, if none of it was by choice.
    fn lost_until(&self, now: u64) -> u64 {
        let after = Checkpoint::now();
        let before = self.checkpoint.replace(after);
        let lost = now.saturating_sub(before.wall_ns).saturating_sub(after.cpu_ns - before.cpu_ns);
        if after.waits == before.waits && lost > LEAST_LOSS_NS { lost } else { 0 }
    }
}

fn log(attachment: &Attachment, ended: &Ended, interval: Interval) {
    static FIRST_START_NS: AtomicU64 = AtomicU64::new(0);
    let seat = attachment.seat;
    // Only the thread that ends a sample last gets here, so these need not be atomic steps.
    let index = seat.samples.load(Relaxed);
    seat.samples.store(index.saturating_add(1), Relaxed);
    if index == 0 {
        FIRST_START_NS.store(interval.start_ns, Relaxed);
    }
    if let Some(sample) = attachment.log.get(index as usize) {
        let lost_ns = if seat.is_single.load(Relaxed) != 0 { ended.lost_ns } else { 0 };
        sample.ns.store(ended.ns, Relaxed);
        sample.lost_ns.store(lost_ns.try_into().unwrap_or(u32::MAX), Relaxed);
        sample.apart.store(u32::from(ended.apart || attachment.lacks_cpus), Relaxed);
    }
    let elapsed_ns = interval.end_ns.saturating_sub(FIRST_START_NS.load(Relaxed));
    seat.elapsed_ns.store(elapsed_ns, Relaxed);
    // The first sample only shows where samples are, so a profile needs a second.
    if (1..elapsed_ns).contains(&seat.cut_off_ns.load(Relaxed))
        && !(attachment.is_profiled && index == 0)
    {
        seat.was_cut_off.store(1, Relaxed);
        os::_exit(0);
    }
    ring::pause_if_due(attachment, index.saturating_add(1));
}
