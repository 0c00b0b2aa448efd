//! CPUs: whether they are free, and pinning children to one, which only Linux offers.

use std::sync::Barrier;
use std::time::{Duration, Instant};

use super::threads::{cpus, in_parallel};
pub use platform::{confine, pinnable, ran_in_parallel};

/// Whether this many threads can run at once just now, found by trying it.
pub fn are_free(threads: usize) -> bool {
    /// Longer than a scheduler's time slice.
    const TRIAL: Duration = Duration::from_millis(12);
    const LONGEST_STALL: Duration = Duration::from_millis(1);
    if threads > cpus() {
        return false;
    }
    let barrier = Barrier::new(threads);
    let start = Instant::now();
    let runs_without_stalls = |_| {
        barrier.wait();
        let mut last = start;
        while last - start < TRIAL {
            let now = Instant::now();
            if now - last > LONGEST_STALL {
                return false;
            }
            last = now;
        }
        true
    };
    in_parallel(0..threads, runs_without_stalls).into_iter().all(|free| free)
}

#[cfg(target_os = "linux")]
mod platform {
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    use rustix::process::{Signal, set_parent_process_death_signal};
    use rustix::thread::{CpuSet, sched_getcpu, sched_setaffinity};

    fn only(cpu: usize) -> CpuSet {
        let mut set = CpuSet::new();
        set.set(cpu);
        set
    }

    /// The CPU that the scheduler chose for a new thread, if we may pin to it.
    pub fn pinnable() -> Option<usize> {
        let attempt = std::thread::spawn(|| {
            let cpu = Some(sched_getcpu()).filter(|&cpu| cpu < CpuSet::MAX_CPU)?;
            sched_setaffinity(None, &only(cpu)).ok().map(|()| cpu)
        });
        attempt.join().ok().flatten()
    }

    /// Pins the child to `cpu`, and has it killed even if we are killed outright.
    pub fn confine(command: &mut Command, cpu: Option<usize>) {
        let set = cpu.map(only);
        let in_child = move || {
            set_parent_process_death_signal(Some(Signal::KILL))?;
            Ok(set.as_ref().map_or(Ok(()), |set| sched_setaffinity(None, set))?)
        };
        // SAFETY: the closure only makes system calls; it neither allocates nor takes a lock.
        unsafe { command.pre_exec(in_child) };
    }

    /// Whether an exited, unreaped process ever had a second thread or a child.
    ///
    /// Either would have had page faults of its own, which the process's totals keep after it ends.
    pub fn ran_in_parallel(pid: u32) -> bool {
        let faults = |path: String| {
            let stat = std::fs::read_to_string(path).ok()?;
            // Fields 10 and 11 of proc_pid_stat(5): its own minor faults, and its children's.
            let mut fields = stat.rsplit_once(") ")?.1.split(' ').skip(7).map(str::parse::<u64>);
            Some((fields.next()?.ok()?, fields.next()?.ok()?))
        };
        match (faults(format!("/proc/{pid}/stat")), faults(format!("/proc/{pid}/task/{pid}/stat")))
        {
            (Some((all_threads, children)), Some((main, _))) => all_threads > main || children > 0,
            _ => false,
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod platform {
    pub fn pinnable() -> Option<usize> {
        None
    }

    pub fn confine(_: &mut std::process::Command, _: Option<usize>) {}

    pub fn ran_in_parallel(_: u32) -> bool {
        false
    }
}
