//! Finds out how a benchmark's author meant it to be run.

use std::time::Duration;

use anyhow::Result;

use super::plan::{Pace, Plan};
use super::sizes::{self, Remembered};
use super::survey;
use crate::divan::hook::{self, Logging, Spans, Task};
use crate::divan::{Bench, Length, Outcome, PRECISIONS_IN_A_SAMPLE, Request, Row};
use crate::model::results::Method;

/// Enough for a median that the first, cold samples do not decide.
const TRIAL_SAMPLES: u32 = 15;
/// A first call slower than this is not worth repeating that often just to learn the size.
const SLOW_CALL_NS: f64 = 200_000.0;

pub struct Planner<'a> {
    pub remembered: &'a mut Remembered,
    pub can_pin: bool,
    pub timeout: Duration,
    /// Where a run of the author's length is cut short.
    pub longest_run: Duration,
}

/// What one sample on each thread shows.
pub struct FirstSample {
    pub outcome: Outcome,
    spans: Option<Spans>,
}

impl Planner<'_> {
    pub fn first_sample(&self, bench: &Bench) -> Result<FirstSample> {
        let request = Request::new(bench, Length::FirstSample, self.timeout);
        if !bench.program.can_be_hooked() {
            return Ok(FirstSample { outcome: request.run()?, spans: None });
        }
        let hooked = hook::run(request, Task::FindReads)?;
        let spans = match (&hooked.outcome.rows[..], bench.program.clock_costs()) {
            ([row], Some(_)) => Spans::find(&hooked.reads, row),
            _ => None,
        };
        Ok(FirstSample { outcome: hooked.outcome, spans })
    }

    pub fn plan(&mut self, bench: &Bench, first: &FirstSample) -> Result<Plan> {
        let row = first.outcome.row_of(bench)?;
        let has_one_thread = cfg!(target_os = "linux") && !first.outcome.parallel;
        let mut plan = Plan {
            bench: bench.clone(),
            extras: row.extras.clone(),
            method: if first.spans.is_some() { Method::Turns } else { Method::Table },
            spans: first.spans,
            threads: if has_one_thread { 1 } else { row.samples },
            is_single: !first.outcome.parallel,
            is_pinned: false,
            is_relinked: false,
            size: row.size,
            // Divan starts tuning at 1, so any other size is the author's.
            is_tuned: row.size == 1,
            pace: Pace::default(),
        };
        if plan.method == Method::Turns {
            self.plan_with_hook(&mut plan, row)?;
        }
        if plan.method == Method::Table {
            self.plan_without_hook(&mut plan)?;
        }
        Ok(plan)
    }

    fn plan_with_hook(&mut self, plan: &mut Plan, first: &Row) -> Result<()> {
        let costs = plan.bench.program.clock_costs();
        let target_ns = PRECISIONS_IN_A_SAMPLE * costs.map_or(0.0, |costs| costs.precision_ns);
        // Short runs find most sizes. The author's own run then shows whether more warmth changes it.
        if plan.is_tuned && first.median_ns < SLOW_CALL_NS {
            while let Some(iteration_ns) = self.trial(plan)?
                && self.grow(plan, iteration_ns, target_ns)?
            {}
        }
        self.survey(plan)?;
        while plan.method != Method::Table && self.grow(plan, plan.pace.iteration_ns, target_ns)? {
            self.survey(plan)?;
        }
        if plan.is_tuned && plan.method != Method::Table {
            let settled = self.remembered.settle(
                &plan.bench.name,
                plan.size,
                plan.pace.iteration_ns,
                target_ns,
            );
            if settled != plan.size && (plan.size > 1 || is_tunable(plan, self.timeout)?) {
                plan.size = settled;
                self.survey(plan)?;
            }
        }
        Ok(())
    }

    /// Raises the size if a sample is too short and the size is ours to choose.
    fn grow(&self, plan: &mut Plan, iteration_ns: f64, target_ns: f64) -> Result<bool> {
        let Some(larger) =
            sizes::larger(plan.size, iteration_ns, target_ns).filter(|_| plan.is_tuned)
        else {
            return Ok(false);
        };
        plan.is_tuned = plan.size > 1 || is_tunable(plan, self.timeout)?;
        if plan.is_tuned {
            plan.size = larger;
        }
        Ok(plan.is_tuned)
    }

    /// The median iteration of a short run, unless the program ignores our options.
    fn trial(&self, plan: &Plan) -> Result<Option<f64>> {
        let request =
            Request::new(&plan.bench, Length::Samples(TRIAL_SAMPLES * plan.threads), self.timeout);
        // The author may allow fewer samples than these. A real fault shows again in the survey.
        let Ok(hooked) = hook::run(Request { size: Some(plan.size), ..request }, Task::Idle) else {
            return Ok(None);
        };
        let row = hooked.outcome.row_of(&plan.bench)?;
        Ok((row.size == plan.size).then_some(row.median_ns))
    }

    /// Runs the benchmark as `cargo bench` would, but at the plan's size, and sets its pace.
    pub fn survey(&self, plan: &mut Plan) -> Result<()> {
        let Some(logging) = plan.logging().filter(|_| plan.method != Method::Table) else {
            return self.survey_by_table(plan, Some(plan.size));
        };
        let request = Request {
            size: Some(plan.size),
            ..Request::new(&plan.bench, Length::Authors, self.timeout)
        };
        let hooked =
            hook::run(request, Task::Log(Logging { cut_off: Some(self.longest_run), ..logging }))?;
        if !hooked.was_cut_off {
            let row = hooked.outcome.row_of(&plan.bench)?;
            if row.size != plan.size || hooked.ensure_agrees_with(row, plan.threads).is_err() {
                plan.method = Method::Table;
                return self.survey_by_table(plan, Some(plan.size));
            }
            plan.extras = row.extras.clone();
        }
        plan.pace = survey::from_hook(&hooked, plan.size, plan.threads);
        self.note_company(plan, &hooked.outcome);
        Ok(())
    }

    /// Only Divan can tell whether a size of 1 is the author's, so Divan chooses the size.
    fn plan_without_hook(&mut self, plan: &mut Plan) -> Result<()> {
        self.survey_by_table(plan, None)?;
        if plan.is_tuned && plan.size > 1 {
            // The sample that ended the tuning took between one and two times Divan's target.
            let target_ns =
                plan.pace.iteration_ns * f64::from(plan.size) / std::f64::consts::SQRT_2;
            let settled = self.remembered.settle(
                &plan.bench.name,
                plan.size,
                plan.pace.iteration_ns,
                target_ns,
            );
            if settled != plan.size {
                self.survey_by_table(plan, Some(settled))?;
            }
        }
        Ok(())
    }

    fn survey_by_table(&self, plan: &mut Plan, size: Option<u32>) -> Result<()> {
        let request =
            Request::new(&plan.bench, Length::AuthorsWithin(self.longest_run), self.timeout);
        let outcome = Request { size, ..request }.run()?;
        let row = outcome.row_of(&plan.bench)?;
        (plan.size, plan.extras) = (row.size, row.extras.clone());
        plan.pace = survey::from_table(&outcome, row, plan.threads);
        self.note_company(plan, &outcome);
        Ok(())
    }

    fn note_company(&self, plan: &mut Plan, outcome: &Outcome) {
        plan.is_single &= !outcome.parallel && plan.threads == 1;
        plan.is_pinned = plan.is_single && self.can_pin;
    }
}

/// Tells a size of 1 that the author chose from one that Divan would raise.
pub fn is_tunable(plan: &Plan, timeout: Duration) -> Result<bool> {
    let Some(spans) = plan.spans else { return Ok(false) };
    let request = Request::new(&plan.bench, Length::Samples(1), timeout);
    Ok(hook::run(request, Task::TestTuning(spans))?.outcome.row_of(&plan.bench)?.size > 1)
}
