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

/// Times one iteration at the plan's size.
type Timing<P> = fn(&P, &mut Plan) -> Result<Option<f64>>;

#[derive(PartialEq)]
enum Growth {
    Ended,
    /// A larger size made each iteration dearer.
    TurnedBack,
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
        let mut growth = Growth::Ended;
        if plan.is_tuned && first.median_ns < SLOW_CALL_NS {
            growth = self.grow(plan, target_ns, Self::trial)?;
        }
        if growth == Growth::TurnedBack {
            return self.survey(plan);
        }
        growth = self.grow(plan, target_ns, Self::surveyed)?;
        if growth == Growth::Ended && plan.is_tuned && plan.method != Method::Table {
            self.prefer_remembered_size(plan, target_ns)?;
        }
        Ok(())
    }

    /// Raises the size while a sample is too short and the size is ours to choose. `time` has last
    /// been called at the size that this ends with.
    fn grow(&self, plan: &mut Plan, target_ns: f64, time: Timing<Self>) -> Result<Growth> {
        let mut latest = time(self, plan)?;
        while let Some(iteration_ns) = latest
            && let Some(larger) = sizes::larger(plan.size, iteration_ns, target_ns)
        {
            plan.is_tuned = plan.is_tuned && (plan.size > 1 || is_tunable(plan, self.timeout)?);
            if !plan.is_tuned {
                break;
            }
            let (smaller, bench) = (plan.size, plan.bench.clone());
            let mut time_at = |size| {
                plan.size = size;
                time(self, plan)
            };
            latest = time_at(larger)?;
            if sizes::is_dearer(latest, iteration_ns) {
                let jump = sizes::jump(smaller, larger, &mut time_at)?;
                if let Some(jump) = jump.filter(|&jump| !self.divan_reaches(&bench, jump)) {
                    // Well below it, since a size just below a jump is past it in some processes.
                    time_at((jump / 4).max(1))?;
                    return Ok(Growth::TurnedBack);
                }
                latest = time_at(larger)?;
            }
        }
        Ok(Growth::Ended)
    }

    /// Whether Divan's own tuning gets to this size. The first touch of new memory usually ends it
    /// before page faults would recur. A slow first call can end it too, so it has a few tries.
    fn divan_reaches(&self, bench: &Bench, size: u32) -> bool {
        let tuned = || Request::new(bench, Length::Samples(1), self.timeout).run();
        let reaches = |outcome: Outcome| outcome.row_of(bench).is_ok_and(|row| row.size >= size);
        (0..3).any(|_| tuned().is_ok_and(reaches))
    }

    fn prefer_remembered_size(&mut self, plan: &mut Plan, target_ns: f64) -> Result<()> {
        let iteration_ns = plan.pace.iteration_ns;
        let size = self.remembered.settle(&plan.bench.name, plan.size, iteration_ns, target_ns);
        if size != plan.size && (plan.size > 1 || is_tunable(plan, self.timeout)?) {
            let mut resized = Plan { size, ..plan.clone() };
            if !sizes::is_dearer(self.surveyed(&mut resized)?, iteration_ns) || size < plan.size {
                *plan = resized;
            }
        }
        Ok(())
    }

    /// The median warm iteration of the author's run, unless the hook turns out to be of no use.
    fn surveyed(&self, plan: &mut Plan) -> Result<Option<f64>> {
        self.survey(plan)?;
        Ok((plan.method != Method::Table).then_some(plan.pace.iteration_ns))
    }

    /// The median iteration of a short run, unless the program ignores our options.
    fn trial(&self, plan: &mut Plan) -> Result<Option<f64>> {
        let request =
            Request::new(&plan.bench, Length::Samples(TRIAL_SAMPLES * plan.threads), self.timeout);
        // The author may allow fewer samples than these. A real fault shows again in the survey.
        let Ok(hooked) = hook::run(Request { size: Some(plan.size), ..request }, Task::Idle) else {
            return Ok(None);
        };
        let row = hooked.outcome.row_of(&plan.bench)?;
        // Divan tunes by the whole sample, before it takes off the cost of its loop.
        let loop_ns = plan.bench.program.clock_costs().map_or(0.0, |costs| costs.loop_ns);
        Ok((row.size == plan.size).then_some(row.median_ns + loop_ns))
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
