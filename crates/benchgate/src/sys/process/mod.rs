//! Runs children so that none outlives us, hangs us or floods us.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "portable.rs")]
mod child;

use std::fmt;
use std::fs::File;
use std::io::{Read, Seek, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use crate::sys::text::tail;
use crate::sys::{cpu, files};

const OUTPUT_LIMIT_MIB: u64 = 64;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    pub timeout: Option<Duration>,
    /// Says when the child is held up by us, which does not count towards its timeout.
    pub is_waiting: Option<&'a dyn Fn() -> bool>,
    /// Whether the child sees to its own CPU, and to dying with us. It then starts sooner, as we
    /// need not fork.
    pub confines_itself: bool,
    /// The most that it may print, in MiB, if that is not the usual limit.
    pub output_limit_mib: Option<u64>,
    /// The one CPU to run on.
    pub cpu: Option<usize>,
    /// Chooses the lines of the child's stderr to pass on to ours, as they come.
    pub relay: Option<fn(&str) -> bool>,
}

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    Status(ExitStatus),
    TimedOut(Duration),
    Flooded { limit_mib: u64 },
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Status(status) if status.code().is_none() => write!(f, "was killed ({status})"),
            Self::Status(status) => write!(f, "failed ({status})"),
            Self::TimedOut(limit) => {
                write!(f, "timed out after {limit:?}; if it is slow, not hung, raise --timeout")
            }
            Self::Flooded { limit_mib } => {
                write!(f, "printed more than the limit of {limit_mib} MiB")
            }
        }
    }
}

pub struct Finished {
    pub fault: Option<Fault>,
    pub stdout: String,
    pub stderr: String,
    pub wall: Duration,
    /// Whether it started threads or processes.
    pub parallel: bool,
}

pub fn run(command: &mut Command, options: Options) -> Result<Finished> {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| _ = ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed)));
    ensure!(!interrupted(), "interrupted");

    // Files, not pipes: no reader has to wake up while the child is being timed.
    let capture = || files::anonymous().context("cannot make a temporary file");
    let (stdout, stderr) = (capture()?, capture()?);
    command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    let limit_mib = options.output_limit_mib.unwrap_or(OUTPUT_LIMIT_MIB);
    let mut relayed = 0;
    let flooded = || {
        let size = |file: &File| file.metadata().map_or(0, |metadata| metadata.len());
        (size(&stdout) + size(&stderr) > limit_mib << 20).then_some(Fault::Flooded { limit_mib })
    };

    if !options.confines_itself {
        cpu::confine(command, options.cpu);
    }
    let start = Instant::now();
    let (mut cut_off, mut last_look, mut has_run) = (None, start, Duration::ZERO);
    let (status, parallel) = child::run(command, || {
        relay(&stderr, &mut relayed, options);
        let since_last_look = std::mem::replace(&mut last_look, Instant::now()).elapsed();
        if !options.is_waiting.is_some_and(|is_waiting| is_waiting()) {
            has_run += since_last_look;
        }
        let overdue = options.timeout.filter(|&limit| has_run > limit);
        cut_off = cut_off.or(overdue.map(Fault::TimedOut)).or_else(flooded);
        cut_off.is_some() || interrupted()
    })
    .with_context(|| format!("cannot run `{}`", command.get_program().display()))?;
    let wall = start.elapsed();
    relay(&stderr, &mut relayed, options);
    ensure!(!interrupted(), "interrupted");

    let fault = cut_off.or_else(flooded).or((!status.success()).then_some(Fault::Status(status)));
    Ok(Finished {
        fault,
        stdout: read_back(stdout, limit_mib)?,
        stderr: read_back(stderr, limit_mib)?,
        wall,
        parallel,
    })
}

/// Passes on the whole lines that lie beyond `done` bytes.
fn relay(stderr: &File, done: &mut u64, options: Options) {
    let Some(is_wanted) = options.relay else { return };
    let mut bytes =
        vec![0; stderr.metadata().map_or(0, |metadata| metadata.len() - *done) as usize];
    let read = child::read_at(stderr, &mut bytes, *done).unwrap_or(0);
    for line in
        bytes[..read].split_inclusive(|&byte| byte == b'\n').filter(|line| line.ends_with(b"\n"))
    {
        *done += line.len() as u64;
        if is_wanted(&String::from_utf8_lossy(line)) {
            _ = std::io::stderr().write_all(line);
        }
    }
}

fn read_back(mut file: File, limit_mib: u64) -> Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(limit_mib << 20).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Runs a tool such as git or rustc, and fails if it does.
pub fn succeed(command: &mut Command, options: Options) -> Result<Finished> {
    let finished = run(command, options)?;
    if let Some(fault) = finished.fault {
        bail!("`{}` {fault}:{}", command.get_program().display(), tail(&finished.stderr));
    }
    Ok(finished)
}

/// What such a tool prints, without its last newline.
pub fn output(command: &mut Command) -> Result<String> {
    Ok(succeed(command, Options::default())?.stdout.trim_end_matches(['\r', '\n']).to_owned())
}

/// [`output`] of several commands at once.
pub fn outputs<const N: usize>(commands: [Command; N]) -> [Result<String>; N] {
    let mut outputs =
        super::threads::in_parallel(commands, |mut command| output(&mut command)).into_iter();
    std::array::from_fn(|_| outputs.next().expect("there is one for each command"))
}
