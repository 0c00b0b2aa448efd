//! Times one heat once.

use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::layouts::Layouts;
use super::plan::Plan;
use super::{Reading, Round, reading, schedule};
use crate::divan::hook::{self, Costs, Hooked, Logging, Ring, Task};
use crate::divan::{Length, Request};
use crate::model::results::Method;

/// What all the processes of a heat have in common.
pub struct Heat<'a> {
    pub round: Round,
    pub layouts: &'a Layouts,
    pub cpu: Option<usize>,
    pub costs: Option<Costs>,
    /// For one process on its own.
    pub timeout: Duration,
    /// Where a run of the author's length is cut short.
    pub longest_run: Duration,
}

impl Heat<'_> {
    fn request<'a>(&'a self, plan: &'a Plan, length: Length) -> Request<'a> {
        Request {
            layout: self.layouts.of(&plan.bench.program),
            size: Some(plan.size),
            heap_shift: fastrand::Rng::with_seed(self.round.index.into()).usize(1..=4096),
            ..Request::new(&plan.bench, length, self.timeout)
        }
    }

    /// Fails if any process does, or if they could not take turns to the end.
    pub fn in_turns(&self, heat: &[Plan], longest: Duration) -> Result<Vec<Reading>> {
        let paces: Vec<_> = heat.iter().map(|plan| plan.pace).collect();
        let turns = schedule::turns(&paces, self.round);
        let mut order: Vec<_> = (0..heat.len()).collect();
        fastrand::shuffle(&mut order);

        let mut parties = Vec::new();
        let mut expected = Duration::ZERO;
        for &member in &order {
            let (plan, pauses) = (&heat[member], turns[member].pauses.clone());
            let samples = pauses[pauses.len() - 1];
            expected += plan.pace.set_up
                + Duration::from_secs_f64(plan.pace.period_ns * f64::from(samples) / 1e9);
            let logging = Logging { pauses, ..plan.logging().context("the hook is not loaded")? };
            let request = Request {
                timeout: longest,
                ..self.request(plan, Length::Samples(samples * plan.threads))
            };
            parties.push((request, Task::Log(logging)));
        }
        // Long enough for a busy machine; a wait beyond it means that one holds what another needs.
        let ring = Ring { cpu: self.cpu, patience: 8 * expected + Duration::from_secs(3) };
        let finished: Result<Vec<_>> = hook::run_together(parties, ring)?.into_iter().collect();

        let mut readings = Vec::new();
        for (&member, hooked) in order.iter().zip(finished?) {
            ensure!(!hooked.ring_broke, "`{}` could not take turns", heat[member].bench.name);
            let kept = turns[member].kept.iter().flat_map(Clone::clone);
            readings.push((member, self.read(&heat[member], &hooked, kept)?));
        }
        readings.sort_by_key(|(member, _)| *member);
        Ok(readings.into_iter().map(|(_, reading)| reading).collect())
    }

    /// Runs one process with nothing beside it.
    pub fn alone(&self, plan: &Plan, method: Method) -> Result<Reading> {
        let cpu = self.cpu.filter(|_| plan.is_pinned);
        if let (Method::Alone, Some(logging)) = (method, plan.logging()) {
            let task = Task::Log(Logging { cut_off: Some(self.longest_run), ..logging });
            let hooked = hook::run(Request { cpu, ..self.request(plan, Length::Authors) }, task)?;
            let samples = hooked.samples.len() as u32;
            return self.read(plan, &hooked, samples / 2..samples);
        }
        let length = match plan.method {
            Method::Table if !plan.pace.is_fixed => {
                Length::Samples(plan.pace.window * plan.threads)
            }
            _ => Length::AuthorsWithin(self.longest_run),
        };
        let outcome = Request { cpu, ..self.request(plan, length) }.run()?;
        Ok(reading::of_row(outcome.row_of(&plan.bench)?, plan))
    }

    fn read(
        &self,
        plan: &Plan,
        hooked: &Hooked,
        kept: impl Iterator<Item = u32>,
    ) -> Result<Reading> {
        if !hooked.was_cut_off {
            let row = hooked.outcome.row_of(&plan.bench)?;
            ensure!(row.size == plan.size, "`{}` changed its sample size", plan.bench.name);
            hooked.ensure_agrees_with(row, plan.threads)?;
        }
        let samples: Vec<_> =
            kept.filter_map(|index| hooked.samples.get(index as usize).copied()).collect();
        ensure!(!samples.is_empty(), "`{}` took more samples than can be logged", plan.bench.name);
        Ok(reading::of_samples(&samples, plan, self.costs.context("the clock was not measured")?))
    }
}
