//! The C library, as far as the hook needs it, on 64-bit Linux.

use std::ffi::{CStr, c_char, c_int, c_long, c_ulong, c_void};
use std::sync::atomic::{AtomicPtr, AtomicU32, Ordering};

use super::protocol::{SYS_FUTEX, syscall};

pub const MONOTONIC: c_int = 1;
const THREAD_CPU_TIME: c_int = 3;
const SIGPROF: c_int = 27;

#[repr(C)]
#[derive(Default)]
pub struct Timespec {
    seconds: i64,
    nanoseconds: i64,
}

impl Timespec {
    pub fn from_ns(ns: u64) -> Self {
        Self { seconds: (ns / 1_000_000_000) as i64, nanoseconds: (ns % 1_000_000_000) as i64 }
    }
}

type ClockGettime = unsafe extern "C" fn(c_int, *mut Timespec) -> c_int;

unsafe extern "C" {
    fn dlsym(handle: *mut c_void, name: *const c_char) -> *mut c_void;
    fn clock_getres(clock: c_int, resolution: *mut Timespec) -> c_int;
    fn sched_getaffinity(thread: c_int, bytes: usize, set: *mut [u64; 16]) -> c_int;
    safe fn sched_getcpu() -> c_int;
    fn getrusage(who: c_int, usage: *mut [c_long; 18]) -> c_int;
    fn sched_setaffinity(thread: c_int, bytes: usize, set: *const [u64; 16]) -> c_int;
    fn sched_setscheduler(thread: c_int, policy: c_int, priority: *const c_int) -> c_int;
    fn mmap(
        at: *mut u8,
        length: usize,
        access: c_int,
        flags: c_int,
        file: c_int,
        offset: i64,
    ) -> *mut u8;
    fn timer_create(clock: c_int, event: *const [c_int; 16], timer: *mut *mut c_void) -> c_int;
    fn timer_settime(
        timer: *mut c_void,
        flags: c_int,
        times: *const [Timespec; 2],
        old: *mut c_void,
    ) -> c_int;
    safe fn signal(number: c_int, handler: extern "C" fn(c_int)) -> usize;
    pub safe fn getauxval(kind: c_ulong) -> c_ulong;
    pub safe fn getpid() -> c_int;
    pub safe fn gettid() -> c_int;
    pub safe fn _exit(status: c_int) -> !;
    pub safe fn __register_atfork(
        before: Option<extern "C" fn()>,
        in_parent: Option<extern "C" fn()>,
        in_child: Option<extern "C" fn()>,
        library: usize,
    ) -> c_int;
}

/// The next `clock_gettime` after ours: the C library's, or that of the user's own preload.
///
/// # Safety
///
/// `time` must be writable.
pub unsafe fn real_clock_gettime(clock: c_int, time: *mut Timespec) -> c_int {
    const NEXT: *mut c_void = usize::MAX as *mut c_void;
    const NAME: &CStr = c"clock_gettime";
    static REAL: AtomicPtr<c_void> = AtomicPtr::new(std::ptr::null_mut());
    let mut real = REAL.load(Ordering::Relaxed);
    if real.is_null() {
        // SAFETY: the name is a C string.
        real = unsafe { dlsym(NEXT, NAME.as_ptr()) };
        REAL.store(real, Ordering::Relaxed);
    }
    // SAFETY: every C library has this function, with this signature.
    unsafe { std::mem::transmute::<*mut c_void, ClockGettime>(real)(clock, time) }
}

fn read(clock: c_int) -> u64 {
    let mut time = Timespec::default();
    // SAFETY: `time` is writable.
    unsafe { real_clock_gettime(clock, &raw mut time) };
    time.seconds as u64 * 1_000_000_000 + time.nanoseconds as u64
}

pub fn now() -> u64 {
    read(MONOTONIC)
}

pub fn thread_cpu_time() -> u64 {
    read(THREAD_CPU_TIME)
}

/// The coarse clock advances at each tick of the kernel's timer.
pub fn tick_period_ns() -> u64 {
    const MONOTONIC_COARSE: c_int = 6;
    let mut resolution = Timespec::default();
    // SAFETY: `resolution` is writable.
    unsafe { clock_getres(MONOTONIC_COARSE, &raw mut resolution) };
    resolution.nanoseconds as u64
}

/// How many CPUs this thread may use, or 0 if it cannot be told.
pub fn cpus() -> u32 {
    let mut allowed = [0; 16];
    // SAFETY: the pointer is to a set of the size that is given.
    unsafe { sched_getaffinity(0, size_of_val(&allowed), &raw mut allowed) };
    allowed.iter().map(|word| word.count_ones()).sum()
}

/// Moves this thread to another CPU that it may use, and leaves it free to move again.
pub fn leave_this_cpu() {
    let (mut allowed, cpu) = ([0; 16], sched_getcpu() as usize);
    // SAFETY: the pointers are to sets of the size that is given.
    unsafe {
        if sched_getaffinity(0, size_of_val(&allowed), &raw mut allowed) == 0 {
            let mut others = allowed;
            others[cpu / 64 % 16] &= !(1 << (cpu % 64));
            sched_setaffinity(0, size_of_val(&others), &raw const others);
            sched_setaffinity(0, size_of_val(&allowed), &raw const allowed);
        }
    }
}

/// How often this thread has given up the CPU to wait for something.
pub fn voluntary_switches() -> u64 {
    const THIS_THREAD: c_int = 1;
    const RU_NVCSW: usize = 16;
    let mut usage = [0; 18];
    // SAFETY: a `struct rusage` is 18 longs.
    unsafe { getrusage(THIS_THREAD, &raw mut usage) };
    usage[RU_NVCSW] as u64
}

/// Keeps this thread on `cpu`, where waking it does not interrupt the thread that wakes it.
pub fn settle_on(cpu: usize) {
    const BATCH: c_int = 3;
    let mut set = [0; 16];
    set[cpu / 64 % 16] = 1 << (cpu % 64);
    // SAFETY: both pointers are to values of the size that the calls read.
    unsafe {
        sched_setaffinity(0, size_of_val(&set), &raw const set);
        sched_setscheduler(0, BATCH, &0);
    }
}

/// Sleeps while `word` holds `seen`, for `timeout_ns` at most.
pub fn wait(word: &AtomicU32, seen: u32, timeout_ns: u64) {
    const FUTEX_WAIT: c_long = 0;
    let timeout = Timespec::from_ns(timeout_ns);
    // SAFETY: both pointers are valid for the length of the call.
    unsafe {
        syscall(SYS_FUTEX, word.as_ptr(), FUTEX_WAIT, c_long::from(seen), &raw const timeout)
    };
}

/// System calls that the signal interrupts are restarted where they can be.
pub fn on_profiling_signal(handler: extern "C" fn(c_int)) {
    signal(SIGPROF, handler);
}

pub fn signal_this_thread_every(interval_ns: u64) {
    const SIGEV_THREAD_ID: c_int = 4;
    // A `struct sigevent`: a value of two ints, the signal, how to notify, and the thread.
    let mut event = [0; 16];
    event[2..5].copy_from_slice(&[SIGPROF, SIGEV_THREAD_ID, gettid()]);
    let mut timer = std::ptr::null_mut();
    let times = [Timespec::from_ns(interval_ns), Timespec::from_ns(interval_ns)];
    // SAFETY: each pointer is to a value of the size that the call uses.
    unsafe {
        if timer_create(MONOTONIC, &raw const event, &raw mut timer) == 0 {
            timer_settime(timer, 0, &raw const times, std::ptr::null_mut());
        }
    }
}

/// Maps a whole file, shared, for as long as the process lives.
pub fn map(path: &std::path::Path) -> Option<*mut u8> {
    use std::os::fd::AsRawFd;
    const READ_WRITE: c_int = 3;
    const SHARED: c_int = 1;
    let file = std::fs::File::options().read(true).write(true).open(path).ok()?;
    let length = file.metadata().ok()?.len() as usize;
    // SAFETY: the kernel chooses the address, so nothing else is replaced.
    let start =
        unsafe { mmap(std::ptr::null_mut(), length, READ_WRITE, SHARED, file.as_raw_fd(), 0) };
    (start as isize != -1).then_some(start)
}
