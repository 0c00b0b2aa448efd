//! Records the call stack at random moments, but only while Divan's clock runs.
//!
//! Each thread has a timer that fires once, and that the handler starts again. Outside a sample the
//! signal is blocked, so the timer stops there, and never interrupts the benchmark's other code.

use std::cell::Cell;
use std::ffi::c_int;
use std::io::Read;
use std::sync::Once;
use std::sync::atomic::Ordering::Relaxed;

use super::protocol::{MAX_FRAMES, Profile};
use super::unwind::{self, Frame};
use super::{attach, os};

/// The frames that were open as sampling began. A stack ends where it meets them, so that it
/// starts with the function that holds Divan's loop.
struct OuterFrames([Cell<Frame>; MAX_FRAMES]);

thread_local! {
    static OUTER: OuterFrames = const { OuterFrames([const { Cell::new(Frame::NONE) }; MAX_FRAMES]) };
    static TIMER: Cell<Option<os::Timer>> = const { Cell::new(None) };
    static IS_TIMED: Cell<bool> = const { Cell::new(false) };
}

/// A sample starts on this thread.
pub fn resume(profile: &Profile) {
    if TIMER.get().is_none() {
        static SHARED: Once = Once::new();
        SHARED.call_once(|| {
            copy_memory_map(profile);
            os::on_profiling_signal(handle);
        });
        OUTER.with(|outer| {
            let mut slots = outer.0.iter();
            unwind::walk(&mut |frame| slots.next().map(|slot| slot.set(frame)).is_some());
        });
        os::sleep_without_slack();
        TIMER.set(os::Timer::for_this_thread());
        start_timer(profile);
    }
    // A signal that fell due since the last sample arrives here, and only starts the timer again.
    os::block_profiling_signal(false);
    IS_TIMED.set(true);
}

pub fn pause() {
    IS_TIMED.set(false);
    os::block_profiling_signal(true);
}

fn start_timer(profile: &Profile) {
    // The interval varies, so that it cannot keep step with a benchmark.
    let random = os::now().wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
    let mean_ns = profile.interval_ns.load(Relaxed);
    if let Some(timer) = TIMER.get() {
        timer.fire_in(mean_ns / 2 + random % mean_ns);
    }
}

fn copy_memory_map(profile: &Profile) {
    let Ok(mut file) = std::fs::File::open("/proc/self/maps") else { return };
    let (mut buffer, mut slots) = ([0; 1024], profile.memory_map.iter());
    while let Ok(length @ 1..) = file.read(&mut buffer) {
        buffer[..length].iter().zip(&mut slots).for_each(|(byte, slot)| slot.store(*byte, Relaxed));
    }
}

/// The signal handler. It can interrupt any code of the benchmark, and is safe there because:
///
/// - It neither allocates nor panics, and writes only to atomics and to `errno`, which it restores.
/// - [`resume`] has used each thread-local before the first signal, so none is set up here.
/// - `clock_gettime` and `timer_settime` are async-signal-safe.
/// - The unwinder is not promised to be, but `resume` has run it once on this thread, which binds
///   its symbols and fills its tables. After that it only reads, and looks up the file of each
///   address: without a lock since glibc 2.35 and GCC 12, and before that under the loader's lock,
///   which the same thread may take again.
///
/// That leaves a benchmark that loads libraries or registers unwind tables while it is timed. It
/// could hang here, which `--timeout` reports. No time is ever read from a sampled process.
extern "C" fn handle(_signal: c_int) {
    let Some(attachment) = attach::current() else { return };
    os::keeping_errno(|| {
        if IS_TIMED.get() {
            record(&attachment.shared.profile);
        }
        start_timer(&attachment.shared.profile);
    });
}

fn record(profile: &Profile) {
    let Some(stack) = profile.stacks.get(profile.stack_count.fetch_add(1, Relaxed) as usize) else {
        return;
    };
    let mut slots = stack.iter();
    // The frames before the interrupted one are this handler's.
    let mut is_past_handler = false;
    OUTER.with(|outer| {
        unwind::walk(&mut |frame| {
            is_past_handler |= frame.was_interrupted;
            if !is_past_handler {
                return true;
            }
            let is_inner = frame.address != 0 && !outer.0.iter().any(|outer| outer.get() == frame);
            is_inner && slots.next().map(|slot| slot.store(frame.address, Relaxed)).is_some()
        });
    });
}
