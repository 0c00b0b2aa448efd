//! Carries Divan's calibration from one process to the next, as it costs several times what a
//! round's samples do. Divan keeps it in `OnceLock`s of plain numbers, which can be copied.

use std::hint::black_box;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use super::os;
use super::protocol::Seat;

/// Each byte of Divan's statics, with its place on the board.
fn bytes(seat: &Seat) -> impl Iterator<Item = (*mut u8, &AtomicU8)> {
    const ENTRY_POINT: u64 = 9;
    seat.statics.iter().flat_map(|saved| {
        let start = os::getauxval(ENTRY_POINT).wrapping_add_signed(saved.offset.load(Relaxed));
        let copy = &saved.bytes[..saved.length.load(Relaxed) as usize];
        (start..).map(|address| address as *mut u8).zip(copy)
    })
}

pub fn restore(seat: &Seat) {
    if seat.is_calibrated.load(Relaxed) != 0 {
        for (own, saved) in bytes(seat) {
            // SAFETY: the executable's symbols say that a writable static lies there, and the
            // program has not started.
            unsafe { own.write(saved.load(Relaxed)) };
        }
    }
}

pub fn save(seat: &Seat) {
    if seat.is_calibrated.load(Relaxed) == 0 {
        for (own, saved) in bytes(seat) {
            // SAFETY: as above; the program has ended.
            saved.store(unsafe { own.read() }, Relaxed);
        }
        seat.precision_ns.store(precision_ns(), Relaxed);
        seat.loop_ps.store(loop_ps(), Relaxed);
    }
}

/// As Divan measures it.
fn precision_ns() -> u64 {
    let gaps = (0..2000).map(|_| {
        let start = os::now();
        os::now() - start
    });
    gaps.filter(|&gap| gap > 0).min().unwrap_or(0)
}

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
