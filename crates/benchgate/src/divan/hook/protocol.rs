//! The memory that `benchgate` shares with the hook in each process that it starts together.
//!
//! | Part | Written by `benchgate`, before the start | Written by the hook |
//! |---|---|---|
//! | [`Shared`] | how many processes there are, and their CPU | whose turn it is |
//! | a [`Slot`] for each | its task, its pauses, and Divan's calibration | how many samples it took |
//! | [`Reads`] | | where the clock is read |
//! | [`Profile`] | the time between stacks | call stacks |
//! | a log for each | | a [`Sample`] as Divan ends each one |
//!
//! Only the process whose turn it is runs. Each waits before `main`, so no set-up runs beside
//! another process's samples. The turn then goes round in the order of the slots:
//!
//! ```text
//! slot 0   load ─ wait ─ set-up, samples ─ wait ───────────── samples ─ wait ───── exit
//! slot 1   load ─ wait ──────────────────  set-up, samples ── wait ──── samples ── wait ─ exit
//! ```
//!
//! When a process ends, for any reason, `benchgate` calls [`Shared::leave`] for it.
//!
//! Every field is atomic, so that all processes may hold references at once. Zero means unset.
#![allow(dead_code, reason = "`benchgate` and the hook each use a part of it")]

use std::ffi::c_long;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicI64, AtomicU8, AtomicU32, AtomicU64};

/// Holds `SLOT:SHARED:EXECUTABLE`: the slot's index and two paths.
pub const SLOT_VARIABLE: &str = "BENCHGATE_SLOT";
pub const MAX_SLOTS: usize = 8;
pub const MAX_READS: usize = 256;
pub const MAX_STACKS: usize = 16_384;
pub const MAX_FRAMES: usize = 64;
pub const MAX_STATICS: usize = 4;
pub const MAX_STATIC_BYTES: usize = 256;

/// The start of the shared file. The logs of samples follow it.
#[repr(C)]
pub struct Shared {
    pub slots_used: AtomicU32,
    /// The CPU to take samples on, plus one.
    pub cpu: AtomicU32,
    /// The slot whose turn it is, plus one.
    turn: AtomicU32,
    /// A bit for each slot whose process has been loaded, or has ended.
    arrived: AtomicU32,
    /// A bit for each slot whose process has ended.
    gone: AtomicU32,
    pub slots: [Slot; MAX_SLOTS],
    pub reads: Reads,
    pub profile: Profile,
}

/// What the hook is to do in one process.
#[derive(Clone, Copy, PartialEq)]
#[repr(u32)]
pub enum Task {
    /// Only restore Divan's calibration.
    Idle,
    /// Note every place that reads the clock.
    FindReads,
    /// Log samples, and pause where the slot says.
    Log,
    /// Make the first sample look short.
    SkipFirstCall,
}

#[repr(C)]
pub struct Slot {
    pub task: AtomicU32,
    pub threads: AtomicU32,
    /// How far the code that ends a sample lies from the code that starts it: on the main thread,
    /// and on the others. Both lie in one function, so this is the same in every layout.
    pub spans: [AtomicI64; 2],
    /// Whether a sample may be put off until the kernel's timer tick has gone by.
    pub avoids_ticks: AtomicU32,
    /// How many bytes to allocate before `main`, and never free.
    pub heap_shift: AtomicU32,
    /// If set, `getrandom` gives bytes that depend only on this.
    pub random_seed: AtomicU32,
    pub pauses: Pauses,
    pub log: Log,
    pub calibration: Calibration,
}

/// The sample counts after which a process passes the turn on.
#[repr(C)]
pub struct Pauses {
    pub first: AtomicU32,
    pub every: AtomicU32,
    /// A final pause, so that this process does not exit between the last turns of the others.
    pub last: AtomicU32,
}

#[repr(C)]
pub struct Log {
    /// Where it starts in the file, and how many samples fit.
    pub offset: AtomicU64,
    pub capacity: AtomicU32,
    pub samples: AtomicU32,
    /// From the start of the first sample to the end of the latest.
    pub elapsed_ns: AtomicU64,
    /// Set if the benchmark itself read a clock or waited, after its first sample.
    pub depends_on_time: AtomicU32,
}

/// One sample or, with threads, the samples that they take together.
#[repr(C)]
pub struct Sample {
    /// As Divan saw it, summed over the threads.
    pub ns: AtomicU64,
    /// The part of it in which the thread was ready to run, but did not.
    pub lost_ns: AtomicU32,
    /// Set if its threads did not run at the same time.
    pub apart: AtomicU32,
}

#[repr(C)]
pub struct Calibration {
    /// Whether `statics` hold an earlier process's values. If not, the hook saves this process's
    /// values as it exits, and measures the rest.
    pub is_known: AtomicU32,
    pub statics: [Static; MAX_STATICS],
    /// One pass of an empty loop.
    pub loop_ps: AtomicU64,
    /// Whether the clock of a thread's CPU time is precise enough to measure lost time.
    pub has_fine_cpu_clock: AtomicU32,
}

/// A static in which Divan keeps its calibration.
#[repr(C)]
pub struct Static {
    /// From the executable's entry point.
    pub offset: AtomicI64,
    pub length: AtomicU32,
    pub bytes: [AtomicU8; MAX_STATIC_BYTES],
}

/// The reads of the clock in a process that runs alone.
#[repr(C)]
pub struct Reads {
    pub count: AtomicU32,
    pub places: [Read; MAX_READS],
}

/// A place that reads the clock, in one stack frame.
#[repr(C)]
pub struct Read {
    pub frame: AtomicU64,
    pub site: AtomicU64,
    pub on_main_thread: AtomicU32,
    pub count: AtomicU32,
    pub latest_ns: AtomicU64,
}

/// The call stacks of a process that runs alone.
#[repr(C)]
pub struct Profile {
    /// The mean time between two stacks; none are taken if it is unset.
    pub interval_ns: AtomicU64,
    pub stack_count: AtomicU32,
    /// The text of `/proc/self/maps`.
    pub memory_map: [AtomicU8; 1 << 18],
    /// Addresses, the innermost first, up to the first zero.
    pub stacks: [[AtomicU64; MAX_FRAMES]; MAX_STACKS],
}

impl Pauses {
    pub fn is_due(&self, samples: u32) -> bool {
        let [first, every, last] = [&self.first, &self.every, &self.last].map(|n| n.load(SeqCst));
        samples == last
            || ((first..last).contains(&samples) && (samples - first).is_multiple_of(every))
    }
}

impl Shared {
    pub fn has_turn(&self, slot: usize) -> bool {
        self.turn.load(SeqCst) == slot as u32 + 1
    }

    pub fn has_arrived(&self, slot: usize) -> bool {
        self.arrived.load(SeqCst) & (1 << slot) != 0
    }

    /// The last process to arrive gives the first turn.
    pub fn arrive(&self, slot: usize) {
        let arrived = self.arrived.fetch_or(1 << slot, SeqCst) | (1 << slot);
        if arrived.count_ones() == self.slots_used.load(SeqCst) {
            self.advance(0);
        }
    }

    /// Does nothing unless it is this slot's turn.
    pub fn pass_turn(&self, slot: usize) {
        self.advance(slot as u32 + 1);
    }

    pub fn leave(&self, slot: usize) {
        self.gone.fetch_or(1 << slot, SeqCst);
        self.arrive(slot);
        self.pass_turn(slot);
    }

    pub fn wait_for_turn(&self, slot: usize) {
        while let turn = self.turn.load(SeqCst)
            && turn != slot as u32 + 1
        {
            self.futex(FUTEX_WAIT_BITSET, turn, slot);
        }
    }

    /// A slot is given the turn before we look whether it has gone. So if it goes meanwhile, either
    /// we see that, or [`Self::leave`] sees that it has the turn.
    fn advance(&self, mut turn: u32) {
        let slots = self.slots_used.load(SeqCst);
        for _ in 0..slots {
            let next = turn % slots;
            if self.turn.compare_exchange(turn, next + 1, SeqCst, SeqCst).is_err() {
                return;
            }
            if self.gone.load(SeqCst) & (1 << next) == 0 {
                return self.futex(FUTEX_WAKE_BITSET, 1, next as usize);
            }
            turn = next + 1;
        }
    }

    /// Each slot waits under its own bit, so that passing the turn wakes only one process.
    fn futex(&self, operation: c_long, value: u32, slot: usize) {
        const SYS_FUTEX: c_long = if cfg!(target_arch = "x86_64") { 202 } else { 98 };
        const NONE: c_long = 0;
        unsafe extern "C" {
            fn syscall(number: c_long, ...) -> c_long;
        }
        let (word, value, bit) = (self.turn.as_ptr(), c_long::from(value), (1 as c_long) << slot);
        // SAFETY: the call only reads `word`, which is valid, and is given no other pointer.
        unsafe { syscall(SYS_FUTEX, word, operation, value, NONE, NONE, bit) };
    }
}

const FUTEX_WAIT_BITSET: c_long = 9;
const FUTEX_WAKE_BITSET: c_long = 10;
