//! Records the call stack at a fixed interval, but only while Divan's clock runs.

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
struct Floor([Cell<Frame>; MAX_FRAMES]);

thread_local! {
    static FLOOR: Floor = const { Floor([const { Cell::new(Frame::NONE) }; MAX_FRAMES]) };
    static HAS_TIMER: Cell<bool> = const { Cell::new(false) };
    static IS_TIMED: Cell<bool> = const { Cell::new(false) };
}

/// A sample starts on this thread.
pub fn resume(profile: &Profile) {
    if !HAS_TIMER.replace(true) {
        static SHARED: Once = Once::new();
        SHARED.call_once(|| {
            copy_memory_map(profile);
            os::on_profiling_signal(record);
        });
        FLOOR.with(|floor| {
            let mut slots = floor.0.iter();
            unwind::walk(&mut |frame| slots.next().map(|slot| slot.set(frame)).is_some());
        });
        os::signal_this_thread_every(profile.interval_ns.load(Relaxed));
    }
    IS_TIMED.set(true);
}

pub fn pause() {
    IS_TIMED.set(false);
}

fn copy_memory_map(profile: &Profile) {
    let Ok(mut file) = std::fs::File::open("/proc/self/maps") else { return };
    let (mut buffer, mut slots) = ([0; 1024], profile.memory_map.iter());
    while let Ok(length @ 1..) = file.read(&mut buffer) {
        buffer[..length].iter().zip(&mut slots).for_each(|(byte, slot)| slot.store(*byte, Relaxed));
    }
}

extern "C" fn record(_signal: c_int) {
    let Some(attachment) = attach::current().filter(|_| IS_TIMED.get()) else { return };
    let profile = &attachment.board.profile;
    let Some(stack) = profile.stacks.get(profile.stack_count.fetch_add(1, Relaxed) as usize) else {
        return;
    };
    let mut slots = stack.iter();
    // The frames before the interrupted one are this handler's.
    let mut is_past_handler = false;
    FLOOR.with(|floor| {
        unwind::walk(&mut |frame| {
            is_past_handler |= frame.was_interrupted;
            if !is_past_handler {
                return true;
            }
            let is_above_floor =
                frame.address != 0 && !floor.0.iter().any(|below| below.get() == frame);
            is_above_floor && slots.next().map(|slot| slot.store(frame.address, Relaxed)).is_some()
        });
    });
}
