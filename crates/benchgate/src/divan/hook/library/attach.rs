//! Finds our seat as the library is loaded, and keeps the hook from the benchmark's children.

use std::env;
use std::ffi::{CStr, OsStr, c_char, c_int};
use std::os::unix::ffi::OsStrExt;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::protocol::{Board, SEAT_VARIABLE, Sample, Seat, Task};
use super::{calibration, os};

pub struct Attachment {
    pub board: &'static Board,
    pub index: usize,
    pub seat: &'static Seat,
    pub log: &'static [Sample],
    pub task: Task,
    pub threads: u32,
    /// Whether there are fewer CPUs than threads, so that the threads can never all run at once.
    pub lacks_cpus: bool,
    pub is_profiled: bool,
}

static ATTACHMENT: OnceLock<Attachment> = OnceLock::new();
static IS_FORKED_CHILD: AtomicBool = AtomicBool::new(false);

pub fn current() -> Option<&'static Attachment> {
    ATTACHMENT.get().filter(|_| !IS_FORKED_CHILD.load(Relaxed))
}

#[used]
#[unsafe(link_section = ".init_array")]
static ON_LOAD: unsafe extern "C" fn(c_int, *const *const c_char) = on_load;

#[used]
#[unsafe(link_section = ".fini_array")]
static ON_EXIT: extern "C" fn() = on_exit;

unsafe extern "C" fn on_load(count: c_int, arguments: *const *const c_char) {
    if count == 0 {
        return;
    }
    // SAFETY: glibc passes a library's initialisers the program's arguments.
    let program = unsafe { CStr::from_ptr(*arguments) };
    let Some(attachment) = find_seat(program.to_bytes()) else { return };
    hide_from_children();
    calibration::restore(attachment.seat);
    _ = ATTACHMENT.set(attachment);
}

extern "C" fn on_exit() {
    if let Some(attachment) = current() {
        calibration::save(attachment.seat);
    }
}

/// `None` in a runner that the benchmark is started through, which leaves the variables in place.
fn find_seat(program: &[u8]) -> Option<Attachment> {
    let setting = env::var_os(SEAT_VARIABLE)?;
    let mut fields = setting.as_bytes().splitn(3, |&byte| byte == b':');
    let (index, file, executable) = (fields.next()?, fields.next()?, fields.next()?);
    if executable != program {
        return None;
    }
    let index: usize = str::from_utf8(index).ok()?.parse().ok()?;
    let start = os::map(OsStr::from_bytes(file).as_ref())?;
    // SAFETY: `benchgate` laid the file out as a board and its logs, all of atomics.
    let board = unsafe { &*start.cast::<Board>() };
    let seat = board.seats.get(index)?;
    // SAFETY: likewise.
    let log = unsafe {
        let first = start.add(seat.log_offset.load(Relaxed) as usize).cast();
        std::slice::from_raw_parts(first, seat.log_capacity.load(Relaxed) as usize)
    };
    let tasks = [Task::Idle, Task::FindReads, Task::Log, Task::TestTuning];
    let task = tasks.into_iter().find(|task| *task as u32 == seat.task.load(Relaxed))?;
    let is_profiled = board.profile.interval_ns.load(Relaxed) != 0;
    let threads = seat.threads.load(Relaxed);
    Some(Attachment {
        board,
        index,
        seat,
        log,
        task,
        threads,
        lacks_cpus: (1..threads).contains(&os::cpus()),
        is_profiled,
    })
}

fn hide_from_children() {
    extern "C" fn in_child() {
        IS_FORKED_CHILD.store(true, Relaxed);
    }
    os::__register_atfork(None, None, Some(in_child), 0);

    // `benchgate` put us last in the list, after the user's own libraries.
    let list = env::var_os("LD_PRELOAD").unwrap_or_default();
    let users = list.as_bytes().iter().rposition(|&byte| byte == b':');
    // SAFETY: the program has not started, so no other thread reads the environment.
    unsafe {
        env::remove_var(SEAT_VARIABLE);
        match users {
            Some(end) => env::set_var("LD_PRELOAD", OsStr::from_bytes(&list.as_bytes()[..end])),
            None => env::remove_var("LD_PRELOAD"),
        }
    }
}
