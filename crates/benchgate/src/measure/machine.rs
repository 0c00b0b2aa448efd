//! The [`Runner`] of real processes.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::counts::{self, Counted};
use super::layouts::Layouts;
use super::plan::Replay;
use super::runner::Runner;
use crate::divan::{Layout, Outcome, Program, Request, hook};
use crate::sys::cpu;

pub struct Machine {
    start: Instant,
    cpu: Option<usize>,
    layouts: Mutex<Layouts>,
}

impl Machine {
    /// The budget starts now.
    pub fn new() -> Self {
        Self { start: Instant::now(), cpu: cpu::pinnable(), layouts: Mutex::default() }
    }
}

impl Runner for Machine {
    fn run(&self, request: &Request) -> Result<Outcome> {
        request.run()
    }

    fn run_in_turns(&self, requests: &[Request]) -> Result<Vec<Result<Outcome>>> {
        hook::in_turns(requests)
    }

    fn layouts(&self, programs: &[&Arc<Program>], round: u32) -> Option<Vec<Arc<Layout>>> {
        self.layouts.lock().expect("only one thread links").of(programs, round)
    }

    fn count(&self, replays: &[Replay], seed: u32, timeout: Duration) -> Vec<Result<Counted>> {
        counts::count(replays, seed, timeout, self.cpu)
    }

    fn pinned_cpu(&self) -> Option<usize> {
        self.cpu
    }

    fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }
}

#[cfg(all(test, has_hook))]
mod tests {
    use super::*;
    use crate::build::Target;
    use crate::divan::Bench;
    use crate::measure::survey::Survey;
    use crate::measure::{Engine, Limits, Measured, SubjectId};
    use crate::model::results::Method;

    /// Under an emulator, cargo cannot start `benchgate` as its wrapper, so this starts from an
    /// executable: the zoo's `habits`.
    #[test]
    #[ignore = "needs a cross toolchain and qemu: run by .ci/cross"]
    fn cross_the_hook_logs_samples_takes_turns_and_takes_stacks() {
        let variable = |name| std::env::var(name).unwrap();
        let runner = variable("HOOK_TEST_RUNNER").split_whitespace().map(Into::into).collect();
        let program =
            Program::of_target(Target::of_file(variable("HOOK_TEST_FILE").as_ref(), runner));
        let bench = Bench { program, ..Bench::fake("habits::minds_signals") };
        let plain = Bench { program: bench.program.clone(), ..Bench::fake("habits::plain") };
        let machine = Machine::new();
        let engine = Engine { runner: &machine, limits: Limits::DEFAULT, will_count: false };
        let survey = |bench| engine.survey(bench).remove(0).1.unwrap();

        // The emulator has a thread of its own, which would rule out turns.
        let single = || Arc::new(Survey { is_single: true, ..survey(&plain) });
        let twins = [0, 1].map(|id| (SubjectId(id), single()));
        let (mut batch, faults) = engine.plan(&twins, 0.05);
        assert_eq!(faults, []);
        for Measured { reading, sampling, .. } in engine.time(&mut batch, 0).unwrap() {
            assert_eq!(sampling.method, Some(Method::Turns));
            assert!(reading.mean_ns > 0.0);
        }

        let sampled = engine.sample(&Replay::new(survey(&bench)), 0.5);
        let stacks = sampled.unwrap().unwrap();
        let in_executable =
            |at: &hook::Location| at.file.to_string_lossy().contains("benchgate-link-");
        assert!(stacks.keys().any(|stack| stack.len() > 1 && stack.iter().all(in_executable)));
    }
}
