//! Runs a benchmark once as `cargo bench` would, to learn what the author's run is.

use std::time::Duration;

use anyhow::Result;

use super::prefix::Prefixes;
use super::reading::{self, median};
use crate::divan::hook::{Clocks, Logging, Spans, Task};
use crate::divan::{
    Bench, DEFAULT_SAMPLE_COUNT, Extras, Length, Outcome, PRECISIONS_IN_A_SAMPLE, Request, Row,
};

/// Noise can end Divan's tuning early, but never late. If it seems to have ended early, it is tried
/// this many more times.
const MORE_TUNINGS: usize = 2;
/// A size that is this many times too small is worth tuning again. Half the size is common, as a
/// benchmark may lie on the border between two.
const FAR_TOO_SMALL: u32 = 4;

/// Peak memory is the median of this many single iterations.
const PEAK_SAMPLES: u32 = 9;

/// Here a *sample* is one that all of a benchmark's threads take together.
pub struct Survey {
    pub bench: Bench,
    pub extras: Extras,
    /// The time of one iteration in the median sample.
    pub iteration_ns: f64,
    /// As Divan printed it, with every sample.
    pub(super) mean_ns: f64,
    /// `None` where the hook cannot be used.
    pub(super) hook: Option<Hooked>,
    pub(super) threads: u32,
    /// Iterations in a sample.
    pub(super) size: u32,
    pub(super) samples: u32,
    /// Whether it runs on one thread and starts nothing else.
    pub(super) is_single: bool,
    pub(super) precision_ns: f64,
    /// The slowest sample's share of all the samples' time.
    pub(super) slowest_share: f64,
    /// From the start of one sample to the next, inputs and drops included.
    pub(super) period_ns: f64,
    /// Empty without the hook.
    pub(super) prefixes: Prefixes,
    /// The whole process.
    pub(super) wall: Duration,
}

pub(super) struct Hooked {
    pub spans: Spans,
    pub clocks: Clocks,
    /// Whether the benchmark reads a clock or waits, and so would notice a pause.
    pub depends_on_time: bool,
}

/// Takes one sample on each thread, at each of the benchmark's thread counts.
pub(super) fn first_sample(bench: &Bench, timeout: Duration) -> Request<'_> {
    Request { task: Some(Task::FindSpans), ..Request::new(bench, Length::FirstSample, timeout) }
}

/// `first` is the outcome of [`first_sample`].
pub(super) fn survey(
    bench: &Bench,
    first: &Outcome,
    timeout: Duration,
    run: impl Fn(Request) -> Result<Outcome>,
) -> Result<Survey> {
    let mut survey = find_the_authors_run(bench, first, timeout, &run)?;
    // The iterations of a sample may or may not free their blocks, so only a sample of one
    // iteration shows what one iteration needs.
    if let Some(memory) = survey.extras.memory.as_mut().filter(|memory| memory.allocations > 0.0)
        && survey.size > 1
    {
        let length =
            Length::Samples(PEAK_SAMPLES.min(survey.samples * survey.size) * survey.threads);
        let request = Request::new(bench, length, timeout.saturating_add(survey.wall));
        let outcome = run(Request { size: Some(1), task: Some(Task::Idle), ..request })?;
        let row = Some(outcome.row_of(bench)?).filter(|row| row.size == 1);
        memory.peak_bytes =
            row.map(|row| row.extras.memory.and_then(|own| own.peak_bytes).unwrap_or(0.0));
    }
    Ok(survey)
}

fn find_the_authors_run(
    bench: &Bench,
    first: &Outcome,
    timeout: Duration,
    run: impl Fn(Request) -> Result<Outcome>,
) -> Result<Survey> {
    let first_row = first.row_of(bench)?;
    let has_one_thread = cfg!(target_os = "linux") && !first.parallel;
    let threads = if has_one_thread { 1 } else { first_row.samples };
    let spans = first.trace.spans;
    // The timeout should catch a hang, so the expected time of the samples is added to it.
    let timeout = timeout.saturating_add(2 * DEFAULT_SAMPLE_COUNT * first.wall);
    let authors_run = |size| {
        let task = spans.map(|spans| Task::Log(Logging::new(spans, threads)));
        let outcome = run(Request { size, task, ..Request::new(bench, Length::Authors, timeout) })?;
        Survey::read(bench, first, &outcome, threads)
    };

    let survey = authors_run(None)?;
    // Divan starts tuning at 1, so any other first size is the author's.
    let sample_ns = survey.iteration_ns * f64::from(survey.size);
    let seems_cut_short = first_row.size == 1
        && survey.samples > 1
        && sample_ns * f64::from(FAR_TOO_SMALL) < 2.0 * PRECISIONS_IN_A_SAMPLE * first.precision_ns;
    if !seems_cut_short {
        return Ok(survey);
    }
    for _ in 0..MORE_TUNINGS {
        let task = spans.map(Task::SkipFirstCall);
        let tuning = run(Request { task, ..Request::new(bench, Length::Tuning, timeout) })?;
        let size = tuning.row_of(bench)?.size;
        if size >= FAR_TOO_SMALL * survey.size {
            log::info!(
                "`{}`: Divan's tuning ended at {}, and then at {size}",
                bench.name,
                survey.size
            );
            let larger = authors_run(Some(size))?;
            // A sample's outputs are all alive at once, so a larger one can cost page faults.
            return Ok(if larger.iteration_ns <= survey.iteration_ns { larger } else { survey });
        }
    }
    Ok(survey)
}

impl Survey {
    fn read(bench: &Bench, first: &Outcome, outcome: &Outcome, threads: u32) -> Result<Self> {
        let row = outcome.row_of(bench)?;
        let samples = (row.samples / threads).max(1);
        let mut survey = Self {
            bench: bench.clone(),
            extras: row.extras.clone(),
            iteration_ns: row.median_ns,
            mean_ns: row.mean_ns,
            hook: None,
            threads,
            size: row.size,
            samples,
            is_single: threads == 1 && !first.parallel && !outcome.parallel,
            precision_ns: first.precision_ns,
            slowest_share: row.slowest_ns / (row.mean_ns * f64::from(row.samples)),
            period_ns: outcome.wall.as_nanos() as f64 / f64::from(samples),
            prefixes: Prefixes::default(),
            wall: outcome.wall,
        };
        if let (Some(spans), Some(clocks)) = (first.trace.spans, first.trace.clocks)
            && let Err(error) = survey.add_trace(outcome, row, spans, clocks)
        {
            log::info!("`{}` is read from Divan's table: {error}", bench.name);
        }
        Ok(survey)
    }

    fn add_trace(
        &mut self,
        outcome: &Outcome,
        row: &Row,
        spans: Spans,
        clocks: Clocks,
    ) -> Result<()> {
        let samples = reading::samples_of(outcome, row, self.threads)?;
        let takes_off_lost_time = self.is_single && clocks.can_tell_lost_time;
        let own_ns = |sample: &_| reading::own_ns(sample, takes_off_lost_time);
        let times: Vec<_> = samples.iter().map(own_ns).collect();
        let iterations = f64::from(self.size) * f64::from(self.threads);
        self.iteration_ns = (median(&times) / iterations - clocks.loop_ns).max(0.0);
        self.period_ns = outcome.trace.elapsed.as_nanos() as f64 / f64::from(self.samples);
        self.prefixes = Prefixes::of(&times[1..]);
        self.hook = Some(Hooked { spans, clocks, depends_on_time: outcome.trace.depends_on_time });
        Ok(())
    }

    /// Whether this process can be paused in the middle of its run. It cannot if a worker thread
    /// would get ahead, or a deadline would pass, during the pause.
    pub(super) fn can_pause(&self) -> bool {
        self.is_single && self.hook.as_ref().is_some_and(|hook| !hook.depends_on_time)
    }

    /// A benchmark with long samples or a long set-up probably holds much memory, and would push
    /// the data of several others out of the caches.
    pub fn is_light(&self) -> bool {
        self.period_ns < 200e3 && self.set_up_ns() < 20e6
    }

    /// The time that the process spends outside its samples.
    pub(super) fn set_up_ns(&self) -> f64 {
        (self.wall.as_nanos() as f64 - self.period_ns * f64::from(self.samples)).max(0.0)
    }
}
