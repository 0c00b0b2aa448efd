//! The benchmarks that a command measures, and all that has been measured of them.

use std::ops::{Index, IndexMut};

use anyhow::{Context, Result, anyhow};

use crate::divan::Bench;
use crate::divan::hook::Stacks;
use crate::judge::{stats, time};
use crate::measure::counts::Counted;
use crate::measure::{Batch, Engine, Measured, Reading, Replay, SubjectId};
use crate::model::results::{Benchmark, Counts, Note, Sampling};
use crate::sys::{console, process};

/// One benchmark of one build, at one thread count.
#[derive(Clone)]
pub struct Subject {
    pub bench: Bench,
    /// How to run it, or why it cannot be run.
    pub replay: Result<Replay, Note>,
    /// How its latest round was timed.
    pub sampling: Option<Sampling>,
    /// One for each round that it was in.
    pub readings: Vec<Reading>,
    pub counted: Option<Result<Counted, Note>>,
}

pub struct Session<'r> {
    pub engine: Engine<'r>,
    subjects: Vec<Subject>,
}

impl<'r> Session<'r> {
    pub fn new(engine: Engine<'r>) -> Self {
        Self { engine, subjects: Vec::new() }
    }

    fn add(&mut self, subject: Subject) -> SubjectId {
        self.subjects.push(subject);
        SubjectId(self.subjects.len() - 1)
    }

    /// For each benchmark, a subject for each of its thread counts.
    pub fn survey(&mut self, benches: &[&Bench]) -> Vec<Vec<SubjectId>> {
        let _phase = console::phase("the first runs");
        let progress = console::progress("planning", benches.len());
        let mut all = Vec::new();
        for bench in benches {
            let mut variants = Vec::new();
            for (bench, survey) in self.engine.survey(bench) {
                variants.push(self.add(Subject {
                    bench,
                    replay: survey.map(Replay::new),
                    sampling: None,
                    readings: Vec::new(),
                    counted: None,
                }));
            }
            all.push(variants);
            progress.inc(1);
        }
        all
    }

    /// A second subject for the same benchmark, so that it can be timed against itself.
    pub fn twin(&mut self, id: SubjectId) -> SubjectId {
        self.add(self[id].clone())
    }

    /// Those that can be run, and how.
    fn replays_of(&self, ids: &[SubjectId]) -> (Vec<SubjectId>, Vec<Replay>) {
        ids.iter().filter_map(|&id| Some((id, self[id].replay.clone().ok()?))).unzip()
    }

    /// Plans to time these side by side. See [`Engine::plan`].
    pub fn plan(&mut self, ids: &[SubjectId], tolerance: f64) -> Batch {
        let (ids, replays) = self.replays_of(ids);
        let members: Vec<_> = ids.into_iter().zip(replays.into_iter().map(|r| r.survey)).collect();
        let (batch, faults) = self.engine.plan(&members, tolerance);
        for (id, replay) in batch.whole_runs() {
            self[id].replay = Ok(replay);
        }
        self.note_faults(faults);
        batch
    }

    /// One round. A member that crashes can no longer be run, and the round gives no readings.
    pub fn time(&mut self, batch: &mut Batch, round: u32) -> Vec<(SubjectId, Reading)> {
        match self.engine.time(batch, round) {
            Ok(timed) => {
                let record = |Measured { id, reading, sampling }| {
                    self[id].sampling = Some(sampling);
                    (id, reading)
                };
                timed.into_iter().map(record).collect()
            }
            Err(faults) => {
                self.note_faults(faults);
                Vec::new()
            }
        }
    }

    /// One that the budget cut off keeps what it has, and can still be counted.
    fn note_faults(&mut self, faults: Vec<(SubjectId, Note)>) {
        for (id, note) in faults.into_iter().filter(|(_, note)| *note != Note::OutOfBudget) {
            self[id].replay = Err(note);
        }
    }

    /// Counts each of these once, however often it is named.
    pub fn count(&mut self, ids: impl IntoIterator<Item = SubjectId>) {
        let mut ids = Vec::from_iter(ids);
        ids.sort();
        ids.dedup();
        let (ids, replays) = self.replays_of(&ids);
        if replays.is_empty() || process::interrupted() {
            return;
        }
        let _phase = console::phase("counting");
        for (id, counted) in ids.into_iter().zip(self.engine.count(&replays, 1)) {
            self[id].counted = Some(counted);
        }
    }

    /// Counts these once more, with other randomness, and keeps nothing.
    pub fn count_again(&self, ids: &[SubjectId], seed: u32) -> Result<Vec<Counts>, Note> {
        let replays: Vec<_> =
            ids.iter().map(|&id| self[id].replay.clone()).collect::<Result<_, _>>()?;
        self.engine.count(&replays, seed).into_iter().map(|counted| Ok(counted?.counts)).collect()
    }

    /// Its call stacks. If it crashes, it can no longer be run.
    pub fn sample(&mut self, id: SubjectId, tolerance: f64) -> Result<Stacks> {
        let _phase = console::phase("sampling stacks");
        match self[id].replay.clone().and_then(|replay| self.engine.sample(&replay, tolerance)) {
            Ok(stacks) => stacks.context(
                "sampling needs the hook, which loads only into a program for this machine's Linux \
                 that links glibc dynamically",
            ),
            Err(Note::Crashed { message }) => {
                self[id].replay = Err(Note::Crashed { message: message.clone() });
                Err(anyhow!(message))
            }
            Err(_) => Err(anyhow!("`{}` did not run anything", self[id].bench.name)),
        }
    }

    /// Why one of these could not be run; the gravest reason if there are several.
    pub fn obstacle(&self, ids: impl IntoIterator<Item = SubjectId>) -> Option<Note> {
        let notes = ids.into_iter().filter_map(|id| self[id].replay.as_ref().err());
        notes.min_by_key(|note| note.verdict()).cloned()
    }
}

impl Subject {
    pub fn is_skipped(&self) -> bool {
        matches!(self.replay, Err(Note::Skipped))
    }

    /// Why counting it failed.
    pub fn counting_fault(&self) -> Option<&Note> {
        self.counted.as_ref()?.as_ref().err()
    }

    /// What is saved of it.
    pub fn record(&self) -> Benchmark {
        let means: Vec<_> = self.readings.iter().map(|reading| reading.mean_ns).collect();
        let medians: Vec<_> = self.readings.iter().map(|reading| reading.median_ns).collect();
        let extras = self.replay.as_ref().ok().map(|replay| &replay.survey.extras);
        Benchmark {
            name: self.bench.name.clone(),
            time_ns: stats::summary(&means),
            forks_ns: means,
            median_sample_ns: stats::median(&medians),
            sampling: self.sampling,
            counts: self.counted.iter().flatten().next().map(|counted| counted.counts),
            counters: extras.map(|extras| extras.counters.clone()).unwrap_or_default(),
            memory: extras.and_then(|extras| extras.memory),
            note: self.note(),
            ..Benchmark::default()
        }
    }

    pub fn note(&self) -> Option<Note> {
        let apart = self.readings.iter().filter(|reading| reading.threads_apart).count();
        if let Some(note) = self.replay.as_ref().err().or(self.counting_fault()) {
            Some(note.clone())
        } else if time::is_too_fast(self.readings.iter()) {
            Some(Note::TooFast)
        } else {
            (2 * apart > self.readings.len()).then_some(Note::ThreadsApart)
        }
    }
}

impl Index<SubjectId> for Session<'_> {
    type Output = Subject;

    fn index(&self, id: SubjectId) -> &Subject {
        &self.subjects[id.0]
    }
}

impl IndexMut<SubjectId> for Session<'_> {
    fn index_mut(&mut self, id: SubjectId) -> &mut Subject {
        &mut self.subjects[id.0]
    }
}
