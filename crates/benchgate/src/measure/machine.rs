//! The [`Meter`] that runs real processes.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::counts::{self, Counted};
use super::heat::Heat;
use super::layouts::Layouts;
use super::planner::{FirstSample, Planner};
use super::sizes::Remembered;
use super::{Limits, Meter, Plan, Reading, Round, sampler};
use crate::build;
use crate::divan::Bench;
use crate::divan::hook::{Costs, Stacks};
use crate::model::results::{Method, Note};
use crate::sys::{console, cpu, process, threads};

/// Builds whose samples differ by more than this keep their own sizes and lengths.
const MOST_ALIKE: f64 = 4.0;

pub struct Machine {
    limits: Limits,
    /// Counts need plans, and are not timing, so the budget does not stop planning for them.
    will_count: bool,
    start: Instant,
    cpu: Option<usize>,
    /// Measured once, and taken off every benchmark alike.
    costs: Option<Costs>,
    remembered: Remembered,
    layouts: Layouts,
}

impl Machine {
    /// The budget starts now.
    pub fn new(limits: Limits, will_count: bool, target_dir: &Path) -> Self {
        Self {
            limits,
            will_count,
            start: Instant::now(),
            cpu: cpu::pinnable(),
            costs: None,
            remembered: Remembered::load(build::kept_file(target_dir, "sizes.json")),
            layouts: Layouts::default(),
        }
    }

    fn budget_left(&self) -> Duration {
        self.limits.budget.map_or(Duration::MAX, |budget| budget.saturating_sub(self.elapsed()))
    }

    fn budget_for_planning(&self) -> Duration {
        if self.will_count { Duration::MAX } else { self.budget_left() }
    }

    /// A run of the author's length must leave time for the rounds, and end well before the timeout.
    fn longest_run(&self) -> Duration {
        let share = self
            .limits
            .budget
            .filter(|_| !self.will_count)
            .map_or(Duration::MAX, |budget| budget / 8);
        share.min(self.limits.timeout / 6)
    }

    fn planner(&mut self) -> Planner<'_> {
        Planner {
            can_pin: self.cpu.is_some(),
            timeout: self.limits.timeout.min(self.budget_for_planning()),
            longest_run: self.longest_run(),
            remembered: &mut self.remembered,
        }
    }

    /// Does one step of planning, unless the budget is spent.
    fn planning<T>(&mut self, step: impl FnOnce(&mut Planner) -> Result<T>) -> Result<T, Note> {
        if self.budget_for_planning().is_zero() {
            return Err(Note::OutOfBudget);
        }
        step(&mut self.planner()).map_err(|error| failure(&error, self.budget_for_planning()))
    }

    fn plan_from(&mut self, bench: &Bench, first: Result<FirstSample, Note>) -> Result<Plan, Note> {
        let first = first?;
        if first.outcome.rows.is_empty() {
            return Err(Note::Skipped);
        }
        self.costs = self.costs.or(bench.program.clock_costs());
        self.planning(|planner| planner.plan(bench, &first))
    }

    fn heat(&self, round: Round) -> Heat<'_> {
        Heat {
            round,
            layouts: &self.layouts,
            cpu: self.cpu,
            costs: self.costs,
            timeout: self.limits.timeout.min(self.budget_left()),
            longest_run: self.longest_run(),
        }
    }

    /// Runs the heat's processes in a random order, and all by the same method.
    fn one_after_another(&self, heat: &mut [Plan], round: Round) -> Vec<Result<Reading, Note>> {
        let method = heat.iter().map(|plan| plan.method).fold(Method::Alone, Method::max);
        let mut order: Vec<_> = heat.iter_mut().enumerate().collect();
        fastrand::shuffle(&mut order);
        let mut readings = Vec::new();
        for (member, plan) in order {
            let mut reading = self.heat(round).alone(plan, method);
            // It may have failed only because we took more samples than its author does.
            if reading.is_err() && plan.method == Method::Table && !plan.pace.is_fixed {
                plan.pace.is_fixed = true;
                reading = self.heat(round).alone(plan, method);
            }
            readings.push((member, reading.map_err(|error| failure(&error, self.budget_left()))));
        }
        readings.sort_by_key(|(member, _)| *member);
        readings.into_iter().map(|(_, reading)| reading).collect()
    }
}

/// A process that the end of the budget cut off has not crashed.
fn failure(error: &anyhow::Error, budget_left: Duration) -> Note {
    if budget_left.is_zero() {
        Note::OutOfBudget
    } else {
        Note::Crashed { message: format!("{error:#}") }
    }
}

impl Meter for Machine {
    fn plan(&mut self, bench: &Bench) -> Vec<(Bench, Result<Plan, Note>)> {
        let first = self.planning(|planner| planner.first_sample(bench));
        let rows = first.iter().flat_map(|first| &first.outcome.rows);
        let variants: Vec<_> =
            rows.filter_map(|row| Some(bench.with_threads(row.threads?))).collect();
        if variants.is_empty() {
            return vec![(bench.clone(), self.plan_from(bench, first))];
        }
        let mut plans = Vec::new();
        for variant in variants {
            let first = self.planning(|planner| planner.first_sample(&variant));
            let plan = self.plan_from(&variant, first);
            plans.push((variant, plan));
        }
        plans
    }

    fn match_up(&mut self, builds: Vec<Plan>) -> Vec<Result<Plan, Note>> {
        let least =
            builds.iter().filter(|plan| plan.is_tuned).map(|plan| plan.size).min().unwrap_or(1);
        let mut plans = Vec::new();
        for mut plan in builds {
            let is_alike =
                plan.size > least && f64::from(plan.size) <= f64::from(least) * MOST_ALIKE;
            plans.push(if plan.is_tuned && is_alike {
                plan.size = least;
                self.planning(|planner| planner.survey(&mut plan)).map(|()| plan)
            } else {
                Ok(plan)
            });
        }
        // Alike builds time the same iterations, which matters if the benchmark's state grows.
        let all: Vec<_> =
            plans.iter().flatten().map(|plan| (plan.size, plan.method, plan.pace)).collect();
        for plan in plans.iter_mut().flatten() {
            let own_ns = plan.pace.period_ns;
            for (size, method, other) in &all {
                let is_alike =
                    (1.0 / MOST_ALIKE..=MOST_ALIKE).contains(&(other.period_ns / own_ns));
                if (*size, *method) == (plan.size, plan.method) && is_alike {
                    plan.pace.warm_up = plan.pace.warm_up.max(other.warm_up);
                    plan.pace.window = plan.pace.window.max(other.window);
                    plan.pace.period_ns = plan.pace.period_ns.min(other.period_ns);
                }
            }
        }
        plans
    }

    fn time(&mut self, heat: &mut [Plan], round: Round) -> Vec<Result<Reading, Note>> {
        self.layouts.prepare(heat.iter().map(|plan| &plan.bench.program), round.index);
        for plan in &mut *heat {
            plan.is_relinked = self.layouts.of(&plan.bench.program).is_some();
        }
        if heat.iter().any(|plan| plan.method != Method::Turns) {
            return self.one_after_another(heat, round);
        }
        let longest = self.limits.timeout.saturating_mul(heat.len() as u32).min(self.budget_left());
        let fault = match self.heat(round).in_turns(heat, longest) {
            Ok(readings) => return readings.into_iter().map(Ok).collect(),
            Err(_) if self.budget_left().is_zero() => {
                return vec![Err(Note::OutOfBudget); heat.len()];
            }
            Err(fault) => fault,
        };
        // They may need the same file or port, or allow no more samples than their author takes.
        let readings = self.one_after_another(heat, round);
        if readings.iter().all(Result::is_ok) && !process::interrupted() {
            console::note(&format!(
                "timing one process after another, as taking turns failed: {fault:#}"
            ));
            for plan in heat {
                (plan.method, plan.pace.is_fixed) = (Method::Alone, true);
            }
        }
        readings
    }

    fn count(&mut self, plans: &[Plan]) -> Vec<Result<Counted, Note>> {
        let counted = counts::count(plans, self.limits.timeout, self.cpu);
        counted
            .into_iter()
            .map(|each| each.map_err(|error| failure(&error, Duration::MAX)))
            .collect()
    }

    fn sample(&mut self, plans: &[Plan], tolerance: f64) -> Vec<Result<Stacks>> {
        let sample = |plan: &Plan| sampler::sample(plan, tolerance, self.limits.timeout);
        // Those that could take turns can also run side by side.
        if plans.iter().all(|plan| plan.is_single && plan.method == Method::Turns) {
            threads::on_every_cpu(plans, sample)
        } else {
            plans.iter().map(sample).collect()
        }
    }

    fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    fn pinned_cpu(&self) -> Option<usize> {
        self.cpu
    }
}
