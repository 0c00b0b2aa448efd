//! Runs the processes of a batch: those that its planning needs, and those of each round.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Error, Result};
use fastrand::Rng;

use super::batch::{Batch, Group, SubjectId};
use super::plan::{Plan, Replay};
use super::prefix::Prefixes;
use super::reading::{self, Reading, Timed};
use super::runner::Runner;
use super::schedule::{self, Turns};
use crate::divan::hook::{Logging, Task};
use crate::divan::{Layout, Length, Outcome, Request, Row};
use crate::model::results::{Method, Sampling};
use crate::sys::cpu;

/// Without the hook, threads start as Divan's barrier wakes them. Their samples are sure to overlap
/// only if they last this long.
const OVERLAPPING_SAMPLE_NS: f64 = 500e3;
/// A first sample with less than this share of a run's time hardly affects the table's mean.
const SLOW_FIRST_SHARE: f64 = 0.1;
/// A set-up that takes this much longer beside another process is taken to be waiting for a lock
/// that the other process holds.
const PATIENCE: Duration = Duration::from_secs(2);

/// The processes that crashed or hung.
pub(super) type Faults = Vec<(SubjectId, Error)>;

/// What one member took in one round, and how it was timed.
pub struct Measured {
    pub id: SubjectId,
    pub reading: Reading,
    pub sampling: Sampling,
}

#[derive(Clone, Copy)]
pub(super) struct Processes<'a> {
    pub runner: &'a dyn Runner,
    pub timeout: Duration,
    pub budget: Option<Duration>,
}

/// One member in one round.
struct Job {
    id: SubjectId,
    replay: Replay,
    /// The same for all builds, so that they pause after the same samples.
    period_ns: f64,
    layout: Option<Arc<Layout>>,
    /// The results of its replays so far.
    rows: Vec<Row>,
    samples: Vec<Vec<Timed>>,
}

fn jobs(batch: &Batch, samples: impl Fn(&Group) -> u32) -> Vec<Job> {
    let mut jobs = Vec::new();
    for (group, member) in batch.members() {
        let plan = Plan { samples: samples(group), ..group.plan };
        jobs.push(Job {
            id: member.id,
            replay: Replay { survey: member.survey.clone(), plan },
            period_ns: group.period_ns(),
            layout: None,
            rows: Vec::new(),
            samples: Vec::new(),
        });
    }
    jobs
}

impl Job {
    fn turns(&self, batch: &Batch, round: u32, replay: u32) -> Option<Turns> {
        let samples = self.replay.plan.samples;
        (batch.method == Method::Turns).then(|| Turns::new(samples, self.period_ns, round, replay))
    }

    fn add(&mut self, outcome: &Outcome, batch: &Batch, turns: Option<Turns>) -> Result<()> {
        let (row, plan) = (outcome.row_of(&self.replay.survey.bench)?, self.replay.plan);
        if batch.method != Method::Table {
            let iterations = f64::from(row.size) * f64::from(plan.threads);
            // A `main` that sets the length of the run may take more than we ask for.
            let samples =
                reading::samples_of(outcome, row, plan.threads)?.iter().zip(0..plan.samples);
            let timed = samples.map(|(sample, index)| Timed {
                iteration_ns: reading::own_ns(sample, batch.takes_off_lost_time) / iterations
                    - batch.loop_ns,
                counts: turns.is_none_or(|turns| turns.counts(index)),
                apart: sample.apart,
            });
            self.samples.push(timed.collect());
        }
        self.rows.push(row.clone());
        Ok(())
    }
}

impl Processes<'_> {
    pub fn time_left(&self) -> Duration {
        self.budget.map_or(Duration::MAX, |budget| budget.saturating_sub(self.runner.elapsed()))
    }

    fn request<'a>(&self, replay: &'a Replay) -> Request<'a> {
        let request = replay.request(self.timeout);
        Request { timeout: request.timeout.min(self.time_left()), ..request }
    }

    /// Runs each job once, in the order given. `replay` counts from 0 within the round.
    fn replay(
        &self,
        batch: &Batch,
        jobs: &mut [Job],
        round: u32,
        replay: u32,
    ) -> Result<(), Faults> {
        let mut requests = Vec::new();
        for job in &*jobs {
            let hook = job.replay.survey.hook.as_ref().filter(|_| batch.method != Method::Table);
            let logging = hook.map(|hook| Logging {
                avoids_ticks: batch.avoids_ticks,
                pauses: job.turns(batch, round, replay).map(|turns| turns.pauses),
                ..Logging::new(hook.spans, job.replay.plan.threads)
            });
            requests.push(Request {
                task: logging.map(Task::Log),
                layout: job.layout.as_deref(),
                cpu: batch.cpu,
                heap_shift: Rng::with_seed(u64::from(round) << 32 | u64::from(replay / 2))
                    .usize(1..=4096),
                ..self.request(&job.replay)
            });
        }
        let outcomes = if batch.method == Method::Turns {
            self.runner.run_in_turns(&requests).map_err(|error| vec![(jobs[0].id, error)])?
        } else {
            requests.iter().map(|request| self.runner.run(request)).collect()
        };
        let mut faults = Faults::new();
        for (job, outcome) in jobs.iter_mut().zip(outcomes) {
            let turns = job.turns(batch, round, replay);
            let added = outcome.and_then(|outcome| job.add(&outcome, batch, turns));
            faults.extend(added.err().map(|error| (job.id, error)));
        }
        if faults.is_empty() { Ok(()) } else { Err(faults) }
    }

    /// Runs what is still needed to plan the batch.
    pub fn prepare(&self, batch: &mut Batch) -> Result<(), Faults> {
        match batch.method {
            Method::Turns if batch.members().count() < 2 => batch.method = Method::Alone,
            Method::Turns if !self.can_take_turns(batch)? => batch.method = Method::Alone,
            Method::Turns | Method::Alone => {}
            Method::Table => {
                batch.groups.iter_mut().try_for_each(|group| self.time_first_sample(group))?
            }
        }
        Ok(())
    }

    /// Two members cannot be alive at once if, for instance, both need one port. Such a conflict
    /// fails every time, which distinguishes it from a chance crash.
    fn can_take_turns(&self, batch: &Batch) -> Result<bool, Faults> {
        let attempt = || {
            let mut jobs = jobs(batch, |group| group.plan.samples.min(2));
            // Makes each process pause after its first sample, and resume after the other's set-up.
            jobs.iter_mut().for_each(|job| job.period_ns = f64::MAX);
            Self { timeout: self.timeout.min(PATIENCE), ..*self }.replay(batch, &mut jobs, 0, 0)?;
            // Where `main` sets the length of the run, a pause could use up its `max_time`.
            Ok(jobs.iter().all(|job| job.rows[0].samples == job.replay.plan.samples))
        };
        match attempt() {
            Err(faults) if attempt().is_ok() => Err(faults),
            Err(faults) => {
                log::info!("these cannot be alive at once: {:#}", faults[0].1);
                Ok(false)
            }
            obeys => obeys,
        }
    }

    fn time_first_sample(&self, group: &mut Group) -> Result<(), Faults> {
        for member in group.members.iter().filter(|m| m.survey.slowest_share > SLOW_FIRST_SHARE) {
            let replay = group.whole_run(member);
            let request = Request { length: Length::FirstSample, ..self.request(&replay) };
            // A `main` that fixes the length of the run gives all of it, and not the first sample.
            let time = || {
                let outcome =
                    self.runner.run(&request).map_err(|error| vec![(member.id, error)])?;
                let row =
                    outcome.row_of(request.bench).map_err(|error| vec![(member.id, error)])?;
                Ok::<_, Faults>((row.samples == group.plan.threads).then_some(row.slowest_ns))
            };
            // Measure it twice, since one measurement may be interrupted.
            if let (Some(one), Some(other)) = (time()?, time()?) {
                group.first_ns = Some(one.min(other).max(group.first_ns.unwrap_or(0.0)));
            }
        }
        Ok(())
    }

    /// Replays every member a few times, in this round's code layout.
    pub fn time(&self, batch: &mut Batch, round: u32) -> Result<Vec<Measured>, Faults> {
        let mut jobs = jobs(batch, Group::samples);
        let programs: Vec<_> = jobs.iter().map(|job| &job.replay.survey.bench.program).collect();
        let layouts = self.runner.layouts(&programs, round);
        let is_relinked = layouts.is_some();
        for (job, layout) in jobs.iter_mut().zip(layouts.into_iter().flatten()) {
            job.layout = Some(layout);
        }

        let pass = jobs.iter().map(|job| job.replay.expected_time()).sum();
        fastrand::shuffle(&mut jobs);
        for replay in
            0..schedule::replays(round, batch.tolerance, pass, batch.method == Method::Turns)
        {
            self.replay(batch, &mut jobs, round, replay)?;
            jobs.reverse();
        }

        let mut timed = Vec::new();
        for index in 0..batch.groups.len() {
            let sampling = batch.sampling(&batch.groups[index], is_relinked);
            let readings = read(&mut batch.groups[index], &jobs, batch.tolerance);
            timed.extend(readings.into_iter().map(|(id, reading)| Measured {
                id,
                reading,
                sampling,
            }));
        }
        Ok(timed)
    }
}

fn read(group: &mut Group, jobs: &[Job], tolerance: f64) -> Vec<(SubjectId, Reading)> {
    let mut readings = Vec::new();
    for member in &mut group.members {
        let job = jobs.iter().find(|job| job.id == member.id).expect("each member has a job");
        let mut reading = if job.samples.is_empty() {
            let reading = reading::of_rows(&job.rows, group.first_ns);
            let Plan { size, threads, .. } = group.plan;
            let is_long = reading.median_ns * f64::from(size) >= OVERLAPPING_SAMPLE_NS;
            let threads_apart = threads > 1 && !(is_long && cpu::are_free(threads as usize));
            Reading { threads_apart, ..reading }
        } else {
            let (reading, means) = reading::of_samples(&job.samples);
            if group.halvings == 0 {
                member.prefixes.add(&Prefixes::of(&means));
            }
            reading
        };
        reading.counters.clone_from(&job.rows[0].extras.counters);
        log::info!(
            "reading: `{}`, subject {}, {} replays: mean {:.2} ns, steady {:.2} ns, median {:.2} ns",
            member.survey.bench.name,
            member.id.0,
            job.rows.len(),
            reading.mean_ns,
            reading.steady_ns,
            reading.median_ns
        );
        readings.push((member.id, reading));
    }
    if group.halvings == 0 {
        group.shorten_if_shown_safe(tolerance);
    }
    readings
}
