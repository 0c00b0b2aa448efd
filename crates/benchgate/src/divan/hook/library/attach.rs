//! Finds our slot as the library is loaded, and keeps the hook from the benchmark's children.

use std::env;
use std::ffi::{CStr, OsStr, c_char, c_int};
use std::os::unix::ffi::OsStrExt;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::protocol::{SLOT_VARIABLE, Sample, Shared, Slot, Task};
use super::{calibration, os};

pub struct Attachment {
    pub shared: &'static Shared,
    pub index: usize,
    pub slot: &'static Slot,
    pub log: &'static [Sample],
    pub task: Task,
    pub threads: u32,
    pub cpu: Option<usize>,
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
    os::die_with_parent();
    // SAFETY: glibc passes a library's initialisers the program's arguments.
    let program = unsafe { CStr::from_ptr(*arguments) };
    let Some(attachment) = find_slot(program.to_bytes()) else { return };
    // What we allocate here depends on the side's paths, and would otherwise fix the addresses of
    // the benchmark's heap blocks differently on each side. A block that crosses a page boundary
    // can double a time.
    let shift = attachment.slot.heap_shift.load(Relaxed) as usize;
    std::mem::forget(std::hint::black_box(Vec::<u8>::with_capacity(shift)));
    hide_from_children();
    calibration::restore(&attachment.slot.calibration);
    let Attachment { shared, index, cpu, .. } = attachment;
    _ = ATTACHMENT.set(attachment);

    // The set-up starts on the CPU of the samples, so that it leaves their data in that CPU's caches.
    os::while_on(cpu, || {
        shared.arrive(index);
        shared.wait_for_turn(index);
    });
}

extern "C" fn on_exit() {
    if let Some(attachment) = current() {
        calibration::save(&attachment.slot.calibration);
    }
}

/// `None` in a runner that the benchmark is started through, which leaves the variables in place.
fn find_slot(program: &[u8]) -> Option<Attachment> {
    let setting = env::var_os(SLOT_VARIABLE)?;
    let mut fields = setting.as_bytes().splitn(3, |&byte| byte == b':');
    let (index, file, executable) = (fields.next()?, fields.next()?, fields.next()?);
    if executable != program {
        return None;
    }
    let index: usize = str::from_utf8(index).ok()?.parse().ok()?;
    let start = os::map(OsStr::from_bytes(file).as_ref())?;
    // SAFETY: `benchgate` laid the file out as a `Shared` and its logs, all of atomics.
    let shared = unsafe { &*start.cast::<Shared>() };
    let slot = shared.slots.get(index)?;
    // SAFETY: likewise.
    let log = unsafe {
        let first = start.add(slot.log.offset.load(Relaxed) as usize).cast();
        std::slice::from_raw_parts(first, slot.log.capacity.load(Relaxed) as usize)
    };
    let tasks = [Task::Idle, Task::FindReads, Task::Log, Task::SkipFirstCall];
    let threads = slot.threads.load(Relaxed);
    Some(Attachment {
        shared,
        index,
        slot,
        log,
        task: tasks.into_iter().find(|task| *task as u32 == slot.task.load(Relaxed))?,
        threads,
        cpu: (shared.cpu.load(Relaxed) as usize).checked_sub(1),
        lacks_cpus: (1..threads).contains(&os::cpus()),
        is_profiled: shared.profile.interval_ns.load(Relaxed) != 0,
    })
}

fn hide_from_children() {
    extern "C" fn in_child() {
        IS_FORKED_CHILD.store(true, Relaxed);
    }
    os::__register_atfork(None, None, Some(in_child), 0);

    // A runner may have added libraries on either side of ours.
    let list = env::var_os("LD_PRELOAD").unwrap_or_default();
    let is_ours = |library: &[u8]| library == os::own_path().to_bytes();
    let libraries = list.as_bytes().split(|byte| b": ".contains(byte));
    let users = Vec::from_iter(libraries.filter(|library| !is_ours(library))).join(&b':');
    // SAFETY: the program has not started, so no other thread reads the environment.
    unsafe {
        env::remove_var(SLOT_VARIABLE);
        if users.is_empty() {
            env::remove_var("LD_PRELOAD");
        } else {
            env::set_var("LD_PRELOAD", OsStr::from_bytes(&users));
        }
    }
}
