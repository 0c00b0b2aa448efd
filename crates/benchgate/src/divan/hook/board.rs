//! Our side of the shared memory that `protocol.rs` describes.

use std::fs::File;
use std::io::Write;
use std::os::fd::AsRawFd;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Context, Result};
use memmap2::MmapRaw;
use rustix::fs::{MemfdFlags, memfd_create};

use super::foothold::Foothold;
use super::protocol::{self, Board, Seat};
use super::spans::{Read, Spans};
use super::stacks::{self, Stacks};
use super::{Calibration, Costs, Ring, Sample, Task};

/// Only the pages that are written take memory.
const LOG_CAPACITY: usize = 1 << 22;
const LOG_BYTES: usize = LOG_CAPACITY * size_of::<protocol::Sample>();
const _: () = assert!(super::MOST_IN_A_RING == protocol::MAX_SEATS);
const _: () = assert!(super::MOST_TURNS as usize + 1 == protocol::MAX_PAUSES);

/// A file in memory has no folder to be `noexec`, and nothing to clean up.
fn memory_file() -> Result<File> {
    Ok(memfd_create(stacks::HOOK_FILE, MemfdFlags::CLOEXEC)
        .context("cannot make a file in memory")?
        .into())
}

/// How another process opens one of our files.
fn path_of(file: &File) -> String {
    format!("/proc/{}/fd/{}", std::process::id(), file.as_raw_fd())
}

pub fn library_path() -> Result<String> {
    static LIBRARY: OnceLock<File> = OnceLock::new();
    if LIBRARY.get().is_none() {
        let mut file = memory_file()?;
        file.write_all(include_bytes!(concat!(env!("OUT_DIR"), "/hook.so")))?;
        _ = LIBRARY.set(file);
    }
    Ok(path_of(LIBRARY.wait()))
}

pub struct SharedBoard {
    file: File,
    memory: MmapRaw,
}

impl SharedBoard {
    pub fn new(seats: usize, ring: Ring) -> Result<Self> {
        let file = memory_file()?;
        // The processes of a ring take few samples, so they share one log's room.
        file.set_len((size_of::<Board>() + LOG_BYTES) as u64)?;
        let shared = Self { memory: MmapRaw::map_raw(&file)?, file };
        let board = shared.board();
        board.seats_taken.store(seats as u32, Relaxed);
        board.cpu.store(ring.cpu.map_or(0, |cpu| cpu as u32 + 1), Relaxed);
        board.patience_ns.store(ring.patience.as_nanos() as u64, Relaxed);
        for (index, seat) in board.taken_seats().iter().enumerate() {
            seat.log_offset.store(shared.log_place(index).0 as u64, Relaxed);
            seat.log_capacity.store(shared.log_place(index).1 as u32, Relaxed);
        }
        Ok(shared)
    }

    pub fn path(&self) -> String {
        path_of(&self.file)
    }

    pub fn board(&self) -> &Board {
        // SAFETY: the mapping is large enough, starts on a page, and a board is all atomics, for
        // which any bytes are valid.
        unsafe { &*self.memory.as_ptr().cast() }
    }

    /// The offset of a seat's log, and how many samples it holds.
    fn log_place(&self, seat: usize) -> (usize, usize) {
        let capacity = LOG_CAPACITY / self.board().taken_seats().len();
        (size_of::<Board>() + seat * capacity * size_of::<protocol::Sample>(), capacity)
    }

    pub fn samples(&self, seat: usize) -> Vec<Sample> {
        let (offset, capacity) = self.log_place(seat);
        let logged = capacity.min(self.board().seats[seat].samples.load(Relaxed) as usize);
        // SAFETY: the log lies within the mapping, is aligned, and is all atomics.
        let log: &[protocol::Sample] =
            unsafe { std::slice::from_raw_parts(self.memory.as_ptr().add(offset).cast(), logged) };
        let read = |sample: &protocol::Sample| Sample {
            ns: sample.ns.load(Relaxed) as f64,
            lost_ns: sample.lost_ns.load(Relaxed).into(),
            apart: sample.apart.load(Relaxed) != 0,
        };
        log.iter().map(read).collect()
    }
}

pub fn stacks(Board { profile, .. }: &Board) -> Stacks {
    let taken = profile.stacks.iter().take(profile.stack_count.load(Relaxed) as usize);
    if taken.len() == 0 {
        return Stacks::new();
    }
    let map: Vec<_> = profile
        .memory_map
        .iter()
        .map(|byte| byte.load(Relaxed))
        .take_while(|&byte| byte != 0)
        .collect();
    let addresses = taken.map(|stack| {
        stack.iter().map(|frame| frame.load(Relaxed)).take_while(|&at| at != 0).collect()
    });
    stacks::locate(&String::from_utf8_lossy(&map), addresses)
}

pub fn assign(board: &Board, seat: &Seat, task: &Task) {
    let set_spans = |spans: Spans| {
        seat.spans.iter().zip(spans.0).for_each(|(slot, span)| slot.store(span, Relaxed));
    };
    let code = match task {
        Task::Idle => protocol::Task::Idle,
        Task::FindReads => protocol::Task::FindReads,
        Task::TestTuning(spans) => {
            set_spans(*spans);
            protocol::Task::TestTuning
        }
        Task::Log(logging) => {
            set_spans(logging.spans);
            seat.threads.store(logging.threads, Relaxed);
            seat.is_single.store(logging.is_single.into(), Relaxed);
            seat.cut_off_ns
                .store(logging.cut_off.map_or(0, |time| time.as_nanos().max(1) as u64), Relaxed);
            seat.pause_count.store(logging.pauses.len() as u32, Relaxed);
            seat.pauses.iter().zip(&logging.pauses).for_each(|(slot, at)| slot.store(*at, Relaxed));
            if let Some(profiling) = logging.profiling {
                board.profile.warm_up.store(profiling.warm_up, Relaxed);
                board.profile.interval_ns.store(profiling.interval.as_nanos() as u64, Relaxed);
            }
            protocol::Task::Log
        }
    };
    seat.task.store(code as u32, Relaxed);
}

/// Says where Divan's calibration lies and, if it is known, what to put there.
pub fn lend_calibration(seat: &Seat, foothold: &Foothold, calibration: Option<&Calibration>) {
    seat.is_calibrated.store(calibration.is_some().into(), Relaxed);
    for (index, (slot, place)) in seat.statics.iter().zip(&foothold.statics).enumerate() {
        let saved = calibration.map(|calibration| calibration.statics.get(index));
        let fits = saved.is_none_or(|saved| saved.is_some_and(|bytes| bytes.len() == place.length));
        if fits && place.length <= slot.bytes.len() {
            slot.offset.store(place.offset, Relaxed);
            slot.length.store(place.length as u32, Relaxed);
            let bytes = saved.flatten().into_iter().flatten();
            slot.bytes.iter().zip(bytes).for_each(|(to, byte)| to.store(*byte, Relaxed));
        }
    }
}

/// What a process that was lent no calibration has left.
pub fn calibration(seat: &Seat) -> Option<Calibration> {
    let precision_ns = Some(seat.precision_ns.load(Relaxed)).filter(|&ns| ns > 0)? as f64;
    let bytes = |saved: &protocol::Static| {
        saved
            .bytes
            .iter()
            .take(saved.length.load(Relaxed) as usize)
            .map(|b| b.load(Relaxed))
            .collect()
    };
    Some(Calibration {
        statics: seat.statics.iter().map(bytes).collect(),
        costs: Costs { precision_ns, loop_ns: seat.loop_ps.load(Relaxed) as f64 / 1000.0 },
    })
}

pub fn reads(seat: &Seat) -> Vec<Read> {
    let noted = seat.reads.iter().take(seat.read_count.load(Relaxed) as usize);
    let read = |read: &protocol::Read| Read {
        frame: read.frame.load(Relaxed),
        site: read.site.load(Relaxed),
        on_main_thread: read.on_main_thread.load(Relaxed) != 0,
        count: read.count.load(Relaxed),
        latest_ns: read.latest_ns.load(Relaxed),
    };
    noted.map(read).collect()
}

pub fn elapsed(seat: &Seat) -> Duration {
    Duration::from_nanos(seat.elapsed_ns.load(Relaxed))
}
