//! The memory that `benchgate` shares with the hook in each benchmark process of a round.
//!
//! 1. `benchgate` fills in a [`Seat`] for each process, and names it in [`SEAT_VARIABLE`].
//! 2. The hook logs a [`Sample`] as Divan ends each one.
//! 3. A process whose seat has `pauses` stops after each of those sample counts, and hands the CPU
//!    to the next seat. The first pause ends the warm-up, which all run at once. After its last
//!    pause each waits for the others, so that no exit falls into another's turn.
//! 4. If a process ends early, or one waits longer than `patience_ns`, the ring is *broken*, and
//!    all run on freely.
//!
//! Every field is atomic, so that all processes may hold references at once. Zero means unset.

use std::ffi::c_long;
use std::sync::atomic::{AtomicI64, AtomicU8, AtomicU32, AtomicU64, Ordering};

/// Holds `SEAT:BOARD:EXECUTABLE`: the seat's index and two paths.
pub const SEAT_VARIABLE: &str = "BENCHGATE_SEAT";
pub const MAX_SEATS: usize = 8;
pub const MAX_PAUSES: usize = 256;
pub const MAX_READS: usize = 256;
pub const MAX_STACKS: usize = 16_384;
pub const MAX_FRAMES: usize = 64;
pub const MAX_STATICS: usize = 8;
pub const MAX_STATIC_BYTES: usize = 256;

/// The start of the shared file. The seats' logs of samples follow it.
#[repr(C)]
pub struct Board {
    pub seats_taken: AtomicU32,
    /// How many have ended their warm-up.
    pub warm: AtomicU32,
    pub broken: AtomicU32,
    /// The CPU to take turns on, plus one.
    pub cpu: AtomicU32,
    pub patience_ns: AtomicU64,
    pub seats: [Seat; MAX_SEATS],
    pub profile: Profile,
}

/// The call stacks of a board's only process.
#[repr(C)]
pub struct Profile {
    /// The time between two stacks; none are taken if it is unset.
    pub interval_ns: AtomicU64,
    /// How many of Divan's samples pass before the first is taken.
    pub warm_up: AtomicU32,
    pub stack_count: AtomicU32,
    /// The text of `/proc/self/maps`.
    pub memory_map: [AtomicU8; 1 << 18],
    /// Addresses, the innermost first, up to the first zero.
    pub stacks: [[AtomicU64; MAX_FRAMES]; MAX_STACKS],
}

/// What the hook is to do in one process.
#[derive(Clone, Copy, PartialEq)]
#[repr(u32)]
pub enum Task {
    /// Only carry over Divan's calibration.
    Idle,
    /// Note every place that reads the clock.
    FindReads,
    /// Log samples, and take turns if there are pauses.
    Log,
    /// Make the first sample look short and the second long, to see whether Divan tunes the size.
    TestTuning,
}

#[repr(C)]
pub struct Seat {
    pub task: AtomicU32,
    pub threads: AtomicU32,
    /// Whether time that it spends off the CPU against its will is someone else's.
    pub is_single: AtomicU32,
    /// How far the code that ends a sample lies from the code that starts it: on the main thread,
    /// and on the others. Both lie in one function, so this is the same in every layout.
    pub spans: [AtomicI64; 2],
    /// End the process at the first sample that ends this long after the first began.
    pub cut_off_ns: AtomicU64,
    pub was_cut_off: AtomicU32,

    /// How many turns it has been given. It waits on this.
    pub turns_given: AtomicU32,
    pub pause_count: AtomicU32,
    pub pauses: [AtomicU32; MAX_PAUSES],

    /// Where its log starts in the file, and how many samples fit.
    pub log_offset: AtomicU64,
    pub log_capacity: AtomicU32,
    pub samples: AtomicU32,
    /// From the start of the first sample to the end of the latest.
    pub elapsed_ns: AtomicU64,

    pub read_count: AtomicU32,
    pub reads: [Read; MAX_READS],

    /// Whether `statics` hold an earlier process's values. If not, the hook saves this one's, and
    /// measures the two costs below.
    pub is_calibrated: AtomicU32,
    pub statics: [Static; MAX_STATICS],
    /// The least time between two reads of the clock, without the hook.
    pub precision_ns: AtomicU64,
    /// One pass of an empty loop.
    pub loop_ps: AtomicU64,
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

/// A static in which Divan keeps its calibration.
#[repr(C)]
pub struct Static {
    /// From the executable's entry point.
    pub offset: AtomicI64,
    pub length: AtomicU32,
    pub bytes: [AtomicU8; MAX_STATIC_BYTES],
}

/// One sample or, with threads, the samples that they take together.
#[repr(C)]
pub struct Sample {
    /// As Divan saw it, summed over the threads.
    pub ns: AtomicU64,
    /// The part of it that another process had the CPU.
    pub lost_ns: AtomicU32,
    /// Set if its threads did not run at the same time.
    pub apart: AtomicU32,
}

pub const SYS_FUTEX: c_long = if cfg!(target_arch = "x86_64") { 202 } else { 98 };

unsafe extern "C" {
    pub fn syscall(number: c_long, ...) -> c_long;
}

impl Seat {
    pub fn give_turn(&self) {
        const FUTEX_WAKE: c_long = 1;
        self.turns_given.fetch_add(1, Ordering::SeqCst);
        // SAFETY: waking only uses the address as a key.
        unsafe { syscall(SYS_FUTEX, self.turns_given.as_ptr(), FUTEX_WAKE, 1 as c_long) };
    }
}

impl Board {
    pub fn taken_seats(&self) -> &[Seat] {
        &self.seats[..self.seats_taken.load(Ordering::SeqCst) as usize]
    }

    pub fn break_ring(&self) {
        self.broken.store(1, Ordering::SeqCst);
        self.taken_seats().iter().for_each(Seat::give_turn);
    }
}
