//! A runner that starts no process, and answers as Divan and the hook would for a scripted benchmark.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::counts::Counted;
use super::{Engine, Limits, Replay, Runner};
use crate::divan::hook::{Clocks, Pauses, Sample, Spans, Task, Trace};
use crate::divan::{Bench, Extras, Layout, Length, Outcome, Program, Request, Row};
use crate::model::results::{Counter, Counts};

const PRECISION_NS: f64 = 20.0;
const LOOP_NS: f64 = 0.25;
const START_UP: Duration = Duration::from_millis(1);

/// Times are in nanoseconds. A benchmark executes an instruction in each.
#[derive(Clone, Copy)]
pub enum Behaviour {
    Takes(f64),
    /// The time of each call, counted from 0.
    Calls(fn(u64) -> f64),
    /// It takes one time in even rounds, and the other in odd ones.
    Alternates(f64, f64),
    Changes {
        planned_ns: f64,
        timed_ns: f64,
    },
    /// It runs on one thread and on two, and takes this long on each.
    OnThreads(f64),
    ThreadsApart(f64),
    CrashesInRound(f64, u32),
    CrashesAtOnce,
    Skips,
}

#[derive(Clone, Copy)]
pub struct Script {
    pub behaviour: Behaviour,
    /// The author's options.
    pub size: Option<u32>,
    pub samples: u32,
    pub items: Option<f64>,
    pub has_worker: bool,
    pub depends_on_time: bool,
    /// Only one process at a time can have it.
    pub needs_port: bool,
    pub has_hook: bool,
    pub has_fine_cpu_clock: bool,
    /// What another process takes from each sample.
    pub lost_ns: f64,
    /// Counted from 0, among this build's processes.
    pub crashes_in_process: Option<usize>,
    /// The instructions that it executes besides, by the seed of its randomness.
    pub by_chance: fn(u32) -> f64,
}

impl From<Behaviour> for Script {
    fn from(behaviour: Behaviour) -> Self {
        Self {
            behaviour,
            size: None,
            samples: 100,
            items: None,
            has_worker: false,
            depends_on_time: false,
            needs_port: false,
            has_hook: true,
            has_fine_cpu_clock: true,
            lost_ns: 0.0,
            crashes_in_process: None,
            by_chance: |_| 0.0,
        }
    }
}

/// A process that was run.
#[derive(Clone, Copy, Debug)]
pub struct Process {
    /// Counted in the order in which they were scripted.
    pub bench: usize,
    /// `None` while planning.
    pub round: Option<u32>,
    pub length: Length,
    pub calls: u64,
    pub cpu: Option<usize>,
    pub pauses: Option<Pauses>,
}

#[derive(Default)]
pub struct FakeRunner {
    scripts: Vec<(Bench, Script)>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    elapsed: Duration,
    round: Option<u32>,
    processes: Vec<Process>,
}

impl FakeRunner {
    /// The benchmarks of one build.
    pub fn benches(&mut self, scripts: &[(&str, impl Into<Script> + Copy)]) -> Vec<Bench> {
        let benches: Vec<_> = scripts.iter().map(|(name, _)| Bench::fake(name)).collect();
        self.scripts.extend(benches.iter().cloned().zip(scripts.iter().map(|(_, s)| (*s).into())));
        benches
    }

    pub fn engine(&self, budget: Option<Duration>) -> Engine<'_> {
        Engine { runner: self, limits: Limits { budget, ..Limits::DEFAULT }, will_count: false }
    }

    pub fn processes(&self) -> Vec<Process> {
        self.state.lock().unwrap().processes.clone()
    }

    fn script_of(&self, bench: &Bench) -> (usize, Script) {
        let is_it = |(known, _): &(Bench, _)| Arc::ptr_eq(&known.program, &bench.program);
        let index = self.scripts.iter().position(is_it).unwrap();
        (index, self.scripts[index].1)
    }
}

impl Script {
    fn calls_ns(&self, calls: std::ops::Range<u64>, round: Option<u32>, threads: u32) -> f64 {
        let each_ns = match self.behaviour {
            Behaviour::Calls(time) => return calls.map(time).sum(),
            Behaviour::Alternates(even, odd) => [even, odd][round.unwrap_or(0) as usize % 2],
            Behaviour::Changes { planned_ns, timed_ns } => round.map_or(planned_ns, |_| timed_ns),
            Behaviour::OnThreads(ns) => ns * f64::from(threads),
            Behaviour::Takes(ns)
            | Behaviour::ThreadsApart(ns)
            | Behaviour::CrashesInRound(ns, _) => ns,
            Behaviour::CrashesAtOnce | Behaviour::Skips => 0.0,
        };
        each_ns * (calls.end - calls.start) as f64
    }

    /// Divan's loop. Gives its row, every sample that it took, and the number of calls.
    fn sample(
        &self,
        request: &Request,
        round: Option<u32>,
        threads: u32,
    ) -> (Row, Vec<Sample>, u64) {
        let wanted = match request.length {
            Length::Authors => self.samples,
            Length::Samples(samples) => samples / threads,
            Length::Tuning | Length::FirstSample => 1,
        };
        let fixed = request.size.or(self.size);
        let (mut size, mut is_tuning) = (fixed.unwrap_or(1), fixed.is_none());
        let skips_first = self.has_hook && matches!(request.task, Some(Task::SkipFirstCall(_)));
        let (mut calls, mut logged, mut times) = (0, Vec::new(), Vec::new());
        while times.len() < wanted as usize {
            let work_ns = self.calls_ns(calls..calls + u64::from(size), round, threads);
            let ns = work_ns + LOOP_NS * f64::from(size) + self.lost_ns;
            let apart = matches!(self.behaviour, Behaviour::ThreadsApart(_));
            logged.push(Sample { ns: ns * f64::from(threads), lost_ns: self.lost_ns, apart });
            let looks_short = ns <= 100.0 * PRECISION_NS || (skips_first && calls == 0);
            calls += u64::from(size);
            is_tuning &= looks_short && request.length != Length::FirstSample;
            if is_tuning {
                size *= 2;
            } else {
                times.push(ns / f64::from(size) - LOOP_NS);
            }
        }
        let counters = self.items.map(|items| (Counter::Items, items)).into_iter().collect();
        let row = Row {
            threads: None,
            slowest_ns: times.iter().copied().fold(0.0, f64::max),
            median_ns: super::reading::median(&times),
            mean_ns: times.iter().sum::<f64>() / times.len() as f64,
            samples: wanted * threads,
            size,
            extras: Extras { counters, memory: None },
        };
        (row, logged, calls)
    }
}

impl Runner for FakeRunner {
    fn run(&self, request: &Request) -> Result<Outcome> {
        let (bench, script) = self.script_of(request.bench);
        let mut state = self.state.lock().unwrap();
        let (round, threads) = (state.round, request.bench.threads.unwrap_or(1));
        let (row, samples, calls) = script.sample(request, round, threads);
        let elapsed =
            Duration::from_nanos(samples.iter().map(|sample| sample.ns).sum::<f64>() as u64);
        let logging = match request.task {
            Some(Task::Log(logging)) if script.has_hook => Some(logging),
            _ => None,
        };

        let number = state.processes.iter().filter(|process| process.bench == bench).count();
        let (length, cpu, pauses) = (request.length, request.cpu, logging.and_then(|l| l.pauses));
        state.processes.push(Process { bench, round, length, calls, cpu, pauses });
        state.elapsed += START_UP + elapsed;
        ensure!(script.crashes_in_process != Some(number), "it panicked");
        let rows = match script.behaviour {
            Behaviour::CrashesInRound(_, last) if round == Some(last) => bail!("it panicked"),
            Behaviour::CrashesAtOnce => bail!("it panicked"),
            Behaviour::Skips => Vec::new(),
            Behaviour::OnThreads(_) if request.bench.threads.is_none() => {
                [1, 2].map(|threads| Row { threads: Some(threads), ..row.clone() }).into()
            }
            _ => vec![row],
        };
        let clocks = Clocks { loop_ns: LOOP_NS, can_tell_lost_time: script.has_fine_cpu_clock };
        let trace = Trace {
            spans: script.has_hook.then_some(Spans::FAKE),
            clocks: script.has_hook.then_some(clocks),
            samples: logging.map(|_| samples).unwrap_or_default(),
            elapsed,
            depends_on_time: script.depends_on_time,
            ..Trace::default()
        };
        let parallel = script.has_worker || threads > 1;
        Ok(Outcome { rows, wall: START_UP + elapsed, parallel, precision_ns: PRECISION_NS, trace })
    }

    fn run_in_turns(&self, requests: &[Request]) -> Result<Vec<Result<Outcome>>> {
        let mut port_is_taken = false;
        let run = |request: &Request| {
            let needs_port = self.script_of(request.bench).1.needs_port;
            ensure!(!(needs_port && port_is_taken), "the port is taken");
            port_is_taken |= needs_port;
            self.run(request)
        };
        Ok(requests.iter().map(run).collect())
    }

    fn layouts(&self, _: &[&Arc<Program>], round: u32) -> Option<Vec<Arc<Layout>>> {
        self.state.lock().unwrap().round = Some(round);
        None
    }

    fn count(&self, replays: &[Replay], seed: u32, _: Duration) -> Vec<Result<Counted>> {
        let count = |replay: &Replay| Counted {
            counts: Counts {
                instructions: replay.survey.iteration_ns
                    + (self.script_of(&replay.survey.bench).1.by_chance)(seed),
                ..Counts::default()
            },
            executions: BTreeMap::new(),
        };
        replays.iter().map(count).map(Ok).collect()
    }

    fn pinned_cpu(&self) -> Option<usize> {
        Some(3)
    }

    fn elapsed(&self) -> Duration {
        self.state.lock().unwrap().elapsed
    }
}
