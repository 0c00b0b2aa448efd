//! Our side of the shared memory that `protocol.rs` describes.

use std::fs::File;
use std::io::Write;
use std::os::fd::AsRawFd;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Context, Result};
use memmap2::MmapRaw;
use rustix::fs::{MemfdFlags, memfd_create};

use super::protocol::{self, Shared};
use super::spans::{Read, Spans};
use super::stacks::{self, Stacks};
use super::statics::Statics;
use super::task::{Calibration, Clocks, Sample, Task, Trace};

/// The samples that one process can log: half a minute of the shortest that Divan takes by itself.
/// Only the pages that are written take memory.
const LOG_CAPACITY: usize = 1 << 24;
const _: () = assert!(super::MOST_IN_TURNS == protocol::MAX_SLOTS);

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

fn log_offset(slot: usize) -> usize {
    size_of::<Shared>() + slot * LOG_CAPACITY * size_of::<protocol::Sample>()
}

fn bytes(shared: &[AtomicU8]) -> impl Iterator<Item = u8> {
    shared.iter().map(|byte| byte.load(Relaxed))
}

pub struct SharedMemory {
    file: File,
    memory: MmapRaw,
}

impl SharedMemory {
    pub fn new(slots: usize, cpu: Option<usize>) -> Result<Self> {
        let file = memory_file()?;
        file.set_len(log_offset(slots) as u64)?;
        let memory = Self { memory: MmapRaw::map_raw(&file)?, file };
        let shared = memory.shared();
        shared.slots_used.store(slots as u32, Relaxed);
        shared.cpu.store(cpu.map_or(0, |cpu| cpu as u32 + 1), Relaxed);
        for (index, slot) in shared.slots[..slots].iter().enumerate() {
            slot.log.offset.store(log_offset(index) as u64, Relaxed);
            slot.log.capacity.store(LOG_CAPACITY as u32, Relaxed);
        }
        Ok(memory)
    }

    pub fn path(&self) -> String {
        path_of(&self.file)
    }

    pub fn shared(&self) -> &Shared {
        // SAFETY: the mapping is large enough, starts on a page, and a `Shared` is all atomics,
        // for which any bytes are valid.
        unsafe { &*self.memory.as_ptr().cast() }
    }

    pub fn assign(&self, slot: usize, task: Task) {
        let slot = &self.shared().slots[slot];
        let set_spans = |spans: Spans| {
            slot.spans.iter().zip(spans.0).for_each(|(to, span)| to.store(span, Relaxed));
        };
        let code = match task {
            Task::Idle => protocol::Task::Idle,
            Task::FindSpans => protocol::Task::FindReads,
            Task::SkipFirstCall(spans) => {
                set_spans(spans);
                protocol::Task::SkipFirstCall
            }
            Task::Log(logging) => {
                set_spans(logging.spans);
                slot.threads.store(logging.threads, Relaxed);
                slot.avoids_ticks.store(logging.avoids_ticks.into(), Relaxed);
                if let Some(pauses) = logging.pauses {
                    slot.pauses.first.store(pauses.first, Relaxed);
                    slot.pauses.every.store(pauses.every, Relaxed);
                    slot.pauses.last.store(pauses.last, Relaxed);
                }
                if let Some(interval) = logging.stack_interval {
                    self.shared().profile.interval_ns.store(interval.as_nanos() as u64, Relaxed);
                }
                protocol::Task::Log
            }
        };
        slot.task.store(code as u32, Relaxed);
    }

    /// Says where Divan's calibration lies and, if it is known, what to put there.
    pub fn lend_calibration(&self, slot: usize, statics: &Statics, known: Option<&Calibration>) {
        let calibration = &self.shared().slots[slot].calibration;
        calibration.is_known.store(known.is_some().into(), Relaxed);
        for (index, (to, place)) in calibration.statics.iter().zip(&statics.0).enumerate() {
            let saved = known.map(|known| known.statics.get(index));
            let fits =
                saved.is_none_or(|saved| saved.is_some_and(|bytes| bytes.len() == place.length));
            if fits && place.length <= to.bytes.len() {
                to.offset.store(place.offset, Relaxed);
                to.length.store(place.length as u32, Relaxed);
                let bytes = saved.flatten().into_iter().flatten();
                to.bytes.iter().zip(bytes).for_each(|(to, byte)| to.store(*byte, Relaxed));
            }
        }
    }

    /// The calibration that a process measured, if it was not given one.
    pub fn calibration(&self, slot: usize) -> Option<Calibration> {
        let calibration = &self.shared().slots[slot].calibration;
        let loop_ps = Some(calibration.loop_ps.load(Relaxed)).filter(|&ps| ps > 0)?;
        let saved = |saved: &protocol::Static| {
            bytes(&saved.bytes).take(saved.length.load(Relaxed) as usize).collect()
        };
        Some(Calibration {
            statics: calibration.statics.iter().map(saved).collect(),
            clocks: Clocks {
                loop_ns: loop_ps as f64 / 1000.0,
                can_tell_lost_time: calibration.has_fine_cpu_clock.load(Relaxed) != 0,
            },
        })
    }

    pub fn reads(&self) -> Vec<Read> {
        let reads = &self.shared().reads;
        let read = |read: &protocol::Read| Read {
            frame: read.frame.load(Relaxed),
            site: read.site.load(Relaxed),
            on_main_thread: read.on_main_thread.load(Relaxed) != 0,
            count: read.count.load(Relaxed),
            latest_ns: read.latest_ns.load(Relaxed),
        };
        reads.places.iter().take(reads.count.load(Relaxed) as usize).map(read).collect()
    }

    pub fn trace(&self, slot: usize) -> Trace {
        let log = &self.shared().slots[slot].log;
        let logged = LOG_CAPACITY.min(log.samples.load(Relaxed) as usize);
        // SAFETY: the log lies within the mapping, is aligned, and is all atomics.
        let samples: &[protocol::Sample] = unsafe {
            std::slice::from_raw_parts(self.memory.as_ptr().add(log_offset(slot)).cast(), logged)
        };
        let read = |sample: &protocol::Sample| Sample {
            ns: sample.ns.load(Relaxed) as f64,
            lost_ns: sample.lost_ns.load(Relaxed).into(),
            apart: sample.apart.load(Relaxed) != 0,
        };
        Trace {
            samples: samples.iter().map(read).collect(),
            stacks: self.stacks(),
            elapsed: Duration::from_nanos(log.elapsed_ns.load(Relaxed)),
            depends_on_time: log.depends_on_time.load(Relaxed) != 0,
            ..Trace::default()
        }
    }

    fn stacks(&self) -> Stacks {
        let profile = &self.shared().profile;
        let taken = profile.stacks.iter().take(profile.stack_count.load(Relaxed) as usize);
        if taken.len() == 0 {
            return Stacks::new();
        }
        let map: Vec<_> = bytes(&profile.memory_map).take_while(|&byte| byte != 0).collect();
        let addresses = taken.map(|stack| {
            stack.iter().map(|frame| frame.load(Relaxed)).take_while(|&at| at != 0).collect()
        });
        stacks::locate(&String::from_utf8_lossy(&map), addresses)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;
    use crate::divan::hook::{Logging, Pauses};
    use crate::sys::threads;

    /// Threads stand in for processes. Each takes its number of samples and ends; one with none
    /// ends before it is loaded. Gives the slot of each sample, in the order taken.
    fn order_of_samples(samples: &[u32], pauses: Pauses) -> String {
        let memory = SharedMemory::new(samples.len(), None).unwrap();
        let (shared, order) = (memory.shared(), Mutex::new(String::new()));
        threads::in_parallel(samples.iter().enumerate(), |(slot, &count)| {
            let logging = Logging { pauses: Some(pauses), ..Logging::new(Spans::FAKE, 1) };
            memory.assign(slot, Task::Log(logging));
            if count > 0 {
                shared.arrive(slot);
                shared.wait_for_turn(slot);
            }
            for taken in 1..=count {
                *order.lock().unwrap() += &slot.to_string();
                if shared.slots[slot].pauses.is_due(taken) {
                    shared.pass_turn(slot);
                    shared.wait_for_turn(slot);
                }
            }
            shared.leave(slot);
        });
        order.into_inner().unwrap()
    }

    #[test]
    fn the_turn_goes_round_and_passes_over_those_that_have_ended() {
        let pauses = Pauses { first: 1, every: 2, last: 4 };
        // Repeated, since the threads arrive in another order each time.
        for _ in 0..200 {
            assert_eq!(order_of_samples(&[4, 4], pauses), "01001101");
            assert_eq!(order_of_samples(&[4], pauses), "0000");
            assert_eq!(order_of_samples(&[2, 4, 4], pauses), "0120112212", "one dies in its turn");
            assert_eq!(order_of_samples(&[0, 4, 0, 4], pauses), "13113313", "two never load");
            assert_eq!(order_of_samples(&[7, 4], pauses), "01001101000", "one runs on");
        }
    }

    #[test]
    fn a_process_that_dies_while_it_waits_takes_no_turn_from_the_others() {
        let memory = SharedMemory::new(3, None).unwrap();
        let shared = memory.shared();
        (0..2).for_each(|slot| shared.arrive(slot));
        assert!((0..3).all(|slot| !shared.has_turn(slot)), "none starts before all are loaded");
        shared.arrive(2);
        shared.leave(1);
        assert!(shared.has_turn(0));
        shared.pass_turn(0);
        assert!(shared.has_turn(2));
    }
}
