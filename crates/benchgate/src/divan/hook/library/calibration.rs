//! Carries Divan's calibration from one process to the next, as it takes thirty times as long as a
//! usual run. Divan keeps it in `OnceLock`s of plain numbers, which can be copied.

use std::hint::black_box;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use super::os;
use super::protocol::Calibration;

/// Each byte of Divan's statics, with its place in the shared memory.
fn bytes(calibration: &Calibration) -> impl Iterator<Item = (*mut u8, &AtomicU8)> {
    const ENTRY_POINT: u64 = 9;
    calibration.statics.iter().flat_map(|saved| {
        let start = os::getauxval(ENTRY_POINT).wrapping_add_signed(saved.offset.load(Relaxed));
        let copy = &saved.bytes[..saved.length.load(Relaxed) as usize];
        (start..).map(|address| address as *mut u8).zip(copy)
    })
}

pub fn restore(calibration: &Calibration) {
    if calibration.is_known.load(Relaxed) != 0 {
        for (own, saved) in bytes(calibration) {
            // SAFETY: the executable's symbols say that a writable static lies there, and the
            // program has not started.
            unsafe { own.write(saved.load(Relaxed)) };
        }
    }
}

pub fn save(calibration: &Calibration) {
    if calibration.is_known.load(Relaxed) == 0 {
        for (own, saved) in bytes(calibration) {
            // SAFETY: as above; the program has ended.
            saved.store(unsafe { own.read() }, Relaxed);
        }
        calibration.has_fine_cpu_clock.store(has_fine_cpu_clock().into(), Relaxed);
        calibration.loop_ps.store(loop_ps().max(1), Relaxed);
    }
}

/// A clock that moves in steps, as gVisor's does, stands still between two of these reads.
fn has_fine_cpu_clock() -> bool {
    let times: [u64; 16] = std::array::from_fn(|_| os::thread_cpu_time());
    times.is_sorted_by(|earlier, later| earlier < later)
}

/// As Divan measures it.
fn loop_ps() -> u64 {
    const PASSES: u64 = 10_000;
    let once = |_| {
        let start = os::now();
        for pass in 0..black_box(PASSES) {
            black_box(pass);
        }
        (os::now() - start) * 1000 / PASSES
    };
    (0..50).map(once).min().unwrap_or(0)
}
