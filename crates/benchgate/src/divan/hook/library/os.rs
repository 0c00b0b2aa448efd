//! The C library, as far as the hook needs it, on 64-bit Linux.

use std::ffi::{CStr, c_char, c_int, c_long, c_ulong, c_void};
use std::sync::atomic::{AtomicPtr, Ordering};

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

    pub fn ns(&self) -> u64 {
        self.seconds as u64 * 1_000_000_000 + self.nanoseconds as u64
    }
}

type CpuSet = [u64; 16];

type ClockGettime = unsafe extern "C" fn(c_int, *mut Timespec) -> c_int;

unsafe extern "C" {
    fn dlsym(handle: *mut c_void, name: *const c_char) -> *mut c_void;
    fn clock_getres(clock: c_int, resolution: *mut Timespec) -> c_int;
    fn sched_getaffinity(thread: c_int, bytes: usize, set: *mut CpuSet) -> c_int;
    safe fn sched_getcpu() -> c_int;
    fn getrusage(who: c_int, usage: *mut [c_long; 18]) -> c_int;
    fn sched_setaffinity(thread: c_int, bytes: usize, set: *const CpuSet) -> c_int;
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
    safe fn __errno_location() -> *mut c_int;
    fn dladdr(address: *const c_void, info: *mut [*const c_char; 4]) -> c_int;
    fn prctl(option: c_int, ...) -> c_int;
    fn pthread_sigmask(how: c_int, set: *const [u64; 16], old: *mut c_void) -> c_int;
    pub safe fn __register_atfork(
        before: Option<extern "C" fn()>,
        in_parent: Option<extern "C" fn()>,
        in_child: Option<extern "C" fn()>,
        library: usize,
    ) -> c_int;
}

/// The function of this name that comes after ours: the C library's, or the user's own preloaded one.
pub fn next(name: &CStr) -> *mut c_void {
    const NEXT: *mut c_void = usize::MAX as *mut c_void;
    // SAFETY: the name is a C string.
    unsafe { dlsym(NEXT, name.as_ptr()) }
}

/// Calls the [`next`] `clock_gettime`.
///
/// # Safety
///
/// `time` must be writable.
pub unsafe fn real_clock_gettime(clock: c_int, time: *mut Timespec) -> c_int {
    static REAL: AtomicPtr<c_void> = AtomicPtr::new(std::ptr::null_mut());
    let mut real = REAL.load(Ordering::Relaxed);
    if real.is_null() {
        real = next(c"clock_gettime");
        REAL.store(real, Ordering::Relaxed);
    }
    // SAFETY: every C library has this function, with this signature.
    unsafe { std::mem::transmute::<*mut c_void, ClockGettime>(real)(clock, time) }
}

fn read(clock: c_int) -> u64 {
    let mut time = Timespec::default();
    // SAFETY: `time` is writable.
    unsafe { real_clock_gettime(clock, &raw mut time) };
    time.ns()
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

/// Empty if it cannot be told.
fn allowed_cpus() -> CpuSet {
    let mut allowed = [0; 16];
    // SAFETY: the pointer is to a set of the size that is given.
    unsafe { sched_getaffinity(0, size_of_val(&allowed), &raw mut allowed) };
    allowed
}

/// The kernel refuses an empty set, and nothing changes.
fn allow(cpus: CpuSet) {
    // SAFETY: the pointer is to a set of the size that is given.
    unsafe { sched_setaffinity(0, size_of_val(&cpus), &raw const cpus) };
}

fn only(cpu: usize) -> CpuSet {
    std::array::from_fn(|word| u64::from(word == cpu / 64) << (cpu % 64))
}

/// How many CPUs this thread may use, or 0 if it cannot be told.
pub fn cpus() -> u32 {
    allowed_cpus().iter().map(|word| word.count_ones()).sum()
}

/// Moves this thread to another CPU that it may use, and leaves it free to move again.
pub fn leave_this_cpu() {
    let (allowed, this) = (allowed_cpus(), only(sched_getcpu() as usize));
    allow(std::array::from_fn(|word| allowed[word] & !this[word]));
    allow(allowed);
}

/// Does `work` on `cpu`, and then leaves this thread free to move again.
pub fn while_on(cpu: Option<usize>, work: impl FnOnce()) {
    let Some(cpu) = cpu else { return work() };
    let allowed = allowed_cpus();
    pin_to(cpu);
    work();
    allow(allowed);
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
pub fn pin_to(cpu: usize) {
    const BATCH: c_int = 3;
    allow(only(cpu));
    // SAFETY: the pointer is to a value of the size that the call reads.
    unsafe { sched_setscheduler(0, BATCH, &0) };
}

/// A process that waits for its turn must not outlive a `benchgate` that is killed outright.
pub fn die_with_parent() {
    const SET_PARENT_DEATH_SIGNAL: c_int = 1;
    const SIGKILL: c_ulong = 9;
    // SAFETY: this option takes one number.
    unsafe { prctl(SET_PARENT_DEATH_SIGNAL, SIGKILL) };
}

/// The kernel adds its slack of 50 µs to a sleep each time that a signal interrupts it. Under
/// signals that come more often than that, the sleep would never end.
pub fn sleep_without_slack() {
    const SET_TIMER_SLACK: c_int = 29;
    // SAFETY: this option takes one number, of nanoseconds.
    unsafe { prctl(SET_TIMER_SLACK, 1 as c_ulong) };
}

/// The path that this library was loaded by.
pub fn own_path() -> &'static CStr {
    // A `Dl_info`, whose first field is the path.
    let mut info = [c"".as_ptr(); 4];
    // SAFETY: `info` is writable, and the path lasts as long as the library does.
    unsafe {
        dladdr(own_path as *const c_void, &raw mut info);
        CStr::from_ptr(info[0])
    }
}

pub fn keeping_errno(work: impl FnOnce()) {
    let errno = __errno_location();
    // SAFETY: this is the thread's own `errno`.
    let saved = unsafe { errno.read() };
    work();
    // SAFETY: likewise.
    unsafe { errno.write(saved) };
}

/// System calls that the signal interrupts are restarted where they can be.
pub fn on_profiling_signal(handler: extern "C" fn(c_int)) {
    signal(SIGPROF, handler);
}

pub fn block_profiling_signal(is_blocked: bool) {
    const BLOCK: c_int = 0;
    const UNBLOCK: c_int = 1;
    let mut set = [0; 16];
    set[0] = 1 << (SIGPROF - 1);
    let how = if is_blocked { BLOCK } else { UNBLOCK };
    // SAFETY: a `sigset_t` is 16 longs.
    unsafe { pthread_sigmask(how, &raw const set, std::ptr::null_mut()) };
}

/// Sends the profiling signal to one thread.
#[derive(Clone, Copy)]
pub struct Timer(*mut c_void);

impl Timer {
    pub fn for_this_thread() -> Option<Self> {
        const SIGEV_THREAD_ID: c_int = 4;
        // A `struct sigevent`: a value of two ints, the signal, how to notify, and the thread.
        let mut event = [0; 16];
        event[2..5].copy_from_slice(&[SIGPROF, SIGEV_THREAD_ID, gettid()]);
        let mut timer = std::ptr::null_mut();
        // SAFETY: each pointer is to a value of the size that the call uses.
        let status = unsafe { timer_create(MONOTONIC, &raw const event, &raw mut timer) };
        (status == 0).then_some(Self(timer))
    }

    pub fn fire_in(self, ns: u64) {
        let repeat_and_first = [Timespec::default(), Timespec::from_ns(ns)];
        // SAFETY: the timer is never deleted, and the pointer is to a `struct itimerspec`.
        unsafe { timer_settime(self.0, 0, &raw const repeat_and_first, std::ptr::null_mut()) };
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
