//! Surveys, times, counts and samples benchmarks, within the limits on time.
//!
//! A process that crashes or hangs is never retried. Its benchmark gets a [`Note`] that says why it
//! could not be measured.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Error, Result};

use super::batch::{Batch, SubjectId};
use super::counts::Counted;
use super::plan::Replay;
use super::round::{Faults, Measured, Processes};
use super::runner::Runner;
use super::sampler;
use super::survey::{self, Hooked, Survey};
use crate::divan::hook::Stacks;
use crate::divan::{Bench, Outcome, Request, TimedOut};
use crate::model::results::Note;

/// How long measuring may take.
#[derive(Clone, Copy)]
pub struct Limits {
    /// For all of the timing; `None` leaves it to the workflow.
    pub budget: Option<Duration>,
    /// For one process, beyond what its samples are expected to take.
    pub timeout: Duration,
}

impl Limits {
    pub const DEFAULT: Self = Self { budget: None, timeout: Duration::from_secs(60) };
}

pub struct Engine<'r> {
    pub runner: &'r dyn Runner,
    pub limits: Limits,
    /// Counting needs a survey too. The budget limits only timing, so it does not stop those
    /// surveys.
    pub will_count: bool,
}

fn crashed(error: &Error) -> Note {
    Note::Crashed { message: format!("{error:#}") }
}

/// A process that the end of the budget cut off has not crashed.
fn note(error: &Error, processes: Processes) -> Note {
    let is_out_of_budget = error.is::<TimedOut>() && processes.time_left().is_zero();
    if is_out_of_budget { Note::OutOfBudget } else { crashed(error) }
}

fn notes(faults: &Faults, processes: Processes) -> Vec<(SubjectId, Note)> {
    faults.iter().map(|(id, error)| (*id, note(error, processes))).collect()
}

impl Engine<'_> {
    fn processes(&self, budget: Option<Duration>) -> Processes<'_> {
        Processes { runner: self.runner, timeout: self.limits.timeout, budget }
    }

    /// Finds out how a benchmark's author runs it, at each of its thread counts.
    pub fn survey(&self, bench: &Bench) -> Vec<(Bench, Result<Survey, Note>)> {
        let processes = self.processes(self.limits.budget.filter(|_| !self.will_count));
        let run = |request: Request| match processes.time_left() {
            Duration::ZERO => Err(Error::msg(TimedOut("the budget is spent".to_owned()))),
            left => self.runner.run(&Request { timeout: request.timeout.min(left), ..request }),
        };
        let first_sample = |bench: &Bench| run(survey::first_sample(bench, self.limits.timeout));
        let finish = |bench: &Bench, first: Result<Outcome>| {
            let first = first.map_err(|error| note(&error, processes))?;
            if first.rows.is_empty() {
                return Err(Note::Skipped);
            }
            survey::survey(bench, &first, self.limits.timeout, run)
                .map_err(|error| note(&error, processes))
        };

        let first = first_sample(bench);
        let rows = first.iter().flat_map(|first| &first.rows);
        let variants: Vec<_> =
            rows.filter_map(|row| Some(bench.with_threads(row.threads?))).collect();
        if variants.is_empty() {
            return vec![(bench.clone(), finish(bench, first))];
        }
        variants.iter().map(|each| (each.clone(), finish(each, first_sample(each)))).collect()
    }

    /// Plans how to time these side by side. `tolerance` is the least difference that matters.
    /// Also gives the members that failed meanwhile.
    pub fn plan(
        &self,
        members: &[(SubjectId, Arc<Survey>)],
        tolerance: f64,
    ) -> (Batch, Vec<(SubjectId, Note)>) {
        let mut batch = Batch::new(members, tolerance, self.runner.pinned_cpu());
        let (processes, mut failed) = (self.processes(self.limits.budget), Vec::new());
        while !processes.time_left().is_zero()
            && let Err(faults) = processes.prepare(&mut batch)
        {
            batch.retain(|id| faults.iter().all(|(other, _)| *other != id));
            failed.extend(notes(&faults, processes));
        }
        batch.log_plans();
        (batch, failed)
    }

    /// One round of a batch. It gives readings only if every member ran well.
    pub fn time(
        &self,
        batch: &mut Batch,
        round: u32,
    ) -> Result<Vec<Measured>, Vec<(SubjectId, Note)>> {
        let processes = self.processes(self.limits.budget);
        processes.time(batch, round).map_err(|faults| notes(&faults, processes))
    }

    /// Processes with the same `seed` get the same randomness, where the hook can give it.
    pub fn count(&self, replays: &[Replay], seed: u32) -> Vec<Result<Counted, Note>> {
        let counted = self.runner.count(replays, seed, self.limits.timeout);
        counted.into_iter().map(|each| each.map_err(|error| crashed(&error))).collect()
    }

    /// Samples call stacks, finely enough to show a difference of `tolerance`. Gives `None` without the hook.
    pub fn sample(&self, replay: &Replay, tolerance: f64) -> Result<Option<Stacks>, Note> {
        let sample = |hook: &Hooked| {
            sampler::sample(replay, hook.spans, tolerance, self.runner, self.limits.timeout)
        };
        replay.survey.hook.as_ref().map(sample).transpose().map_err(|error| crashed(&error))
    }
}
