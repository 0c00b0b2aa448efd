//! A meter that runs nothing, and gives the times that a test has scripted.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use crate::divan::Bench;
use crate::divan::hook::Stacks;
use crate::measure::counts::Counted;
use crate::measure::{Meter, Plan, Reading, Round};
use crate::model::results::{Counts, Note};

/// Times are in nanoseconds. A benchmark executes an instruction in each.
#[derive(Clone, Copy)]
pub enum Behaviour {
    Takes(f64),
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
    Skips,
}

#[derive(Default)]
pub struct FakeMeter {
    script: Vec<(Bench, Behaviour)>,
    elapsed: Duration,
}

impl FakeMeter {
    /// What timing one heat takes.
    pub const HEAT: Duration = Duration::from_millis(10);

    /// The benchmarks of one build.
    pub fn benches(&mut self, script: &[(&str, Behaviour)]) -> Vec<Bench> {
        let benches: Vec<_> = script.iter().map(|(name, _)| Bench::fake(name)).collect();
        self.script
            .extend(benches.iter().cloned().zip(script.iter().map(|(_, behaviour)| *behaviour)));
        benches
    }

    fn behaviour(&self, bench: &Bench) -> Behaviour {
        self.script.iter().find(|(known, _)| Arc::ptr_eq(&known.program, &bench.program)).unwrap().1
    }

    fn read(&self, bench: &Bench, round: u32) -> Result<Reading, Note> {
        let behaviour = self.behaviour(bench);
        let ns = match behaviour {
            Behaviour::Skips => return Err(Note::Skipped),
            Behaviour::CrashesInRound(_, last) if round == last => {
                return Err(Note::Crashed { message: "it panicked".to_owned() });
            }
            Behaviour::Alternates(even, odd) => [even, odd][round as usize % 2],
            Behaviour::OnThreads(ns) => ns * f64::from(bench.threads.unwrap_or(1)),
            Behaviour::Takes(ns)
            | Behaviour::ThreadsApart(ns)
            | Behaviour::CrashesInRound(ns, _)
            | Behaviour::Changes { timed_ns: ns, .. } => ns,
        };
        Ok(Reading {
            mean_ns: ns,
            median_ns: ns,
            threads_apart: matches!(behaviour, Behaviour::ThreadsApart(_)),
        })
    }

    fn plan_one(&self, bench: Bench) -> (Bench, Result<Plan, Note>) {
        let rough_ns = match self.behaviour(&bench) {
            Behaviour::Changes { planned_ns, .. } => Ok(planned_ns),
            _ => self.read(&bench, 0).map(|reading| reading.mean_ns),
        };
        let plan = rough_ns.map(|ns| Plan::fake(&bench, ns));
        (bench, plan)
    }
}

impl Meter for FakeMeter {
    fn plan(&mut self, bench: &Bench) -> Vec<(Bench, Result<Plan, Note>)> {
        match self.behaviour(bench) {
            Behaviour::OnThreads(_) => {
                [1, 2].map(|threads| self.plan_one(bench.with_threads(threads))).into()
            }
            _ => vec![self.plan_one(bench.clone())],
        }
    }

    fn match_up(&mut self, builds: Vec<Plan>) -> Vec<Result<Plan, Note>> {
        builds.into_iter().map(Ok).collect()
    }

    fn time(&mut self, heat: &mut [Plan], round: Round) -> Vec<Result<Reading, Note>> {
        self.elapsed += Self::HEAT;
        heat.iter().map(|plan| self.read(&plan.bench, round.index)).collect()
    }

    fn count(&mut self, plans: &[Plan]) -> Vec<Result<Counted, Note>> {
        let count = |plan: &Plan| Counted {
            counts: Counts { instructions: plan.rough_ns(), ..Counts::default() },
            executions: BTreeMap::new(),
        };
        plans.iter().map(count).map(Ok).collect()
    }

    fn sample(&mut self, plans: &[Plan], _: f64) -> Vec<anyhow::Result<Stacks>> {
        plans
            .iter()
            .map(|_| Err(anyhow::anyhow!("a scripted benchmark has no code to sample")))
            .collect()
    }

    fn elapsed(&self) -> Duration {
        self.elapsed
    }

    fn pinned_cpu(&self) -> Option<usize> {
        None
    }
}
