//! The benchmarks that a command measures, and all that has been measured of them.

use std::ops::{Index, IndexMut};

use crate::divan::Bench;
use crate::judge::{stats, time};
use crate::measure::counts::Counted;
use crate::measure::{Meter, Plan, Reading};
use crate::model::results::{Benchmark, Note};
use crate::sys::{console, process};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SubjectId(usize);

/// One benchmark of one build, at one thread count.
#[derive(Clone)]
pub struct Subject {
    pub bench: Bench,
    /// How to run it, or why it cannot be run.
    pub plan: Result<Plan, Note>,
    /// One for each round that it was in.
    pub readings: Vec<Reading>,
    pub counted: Option<Result<Counted, Note>>,
}

pub struct Lab<'m> {
    pub meter: &'m mut dyn Meter,
    subjects: Vec<Subject>,
}

impl<'m> Lab<'m> {
    pub fn new(meter: &'m mut dyn Meter) -> Self {
        Self { meter, subjects: Vec::new() }
    }

    fn add(&mut self, subject: Subject) -> SubjectId {
        self.subjects.push(subject);
        SubjectId(self.subjects.len() - 1)
    }

    /// For each benchmark, a subject for each of its thread counts.
    pub fn plan(&mut self, benches: &[&Bench]) -> Vec<Vec<SubjectId>> {
        let progress = console::progress("sizing", benches.len());
        let mut all = Vec::new();
        for bench in benches {
            let mut variants = Vec::new();
            for (bench, plan) in self.meter.plan(bench) {
                variants.push(self.add(Subject {
                    bench,
                    plan,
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

    /// Makes the plans of one benchmark's builds alike.
    pub fn match_up(&mut self, builds: &[SubjectId]) {
        let (ids, plans) = self.plans_of(builds);
        for (id, plan) in ids.into_iter().zip(self.meter.match_up(plans)) {
            self[id].plan = plan;
        }
    }

    /// Those that can be run, and their plans.
    pub fn plans_of(&self, ids: &[SubjectId]) -> (Vec<SubjectId>, Vec<Plan>) {
        ids.iter().filter_map(|&id| Some((id, self[id].plan.clone().ok()?))).unzip()
    }

    /// Counts each of these once, however often it is named.
    pub fn count(&mut self, ids: impl IntoIterator<Item = SubjectId>) {
        let mut ids = Vec::from_iter(ids);
        ids.sort();
        ids.dedup();
        let (ids, plans) = self.plans_of(&ids);
        if plans.is_empty() || process::interrupted() {
            return;
        }
        for (id, counted) in ids.into_iter().zip(self.meter.count(&plans)) {
            self[id].counted = Some(counted);
        }
    }

    /// Why one of these could not be run; the gravest reason if there are several.
    pub fn obstacle(&self, ids: impl IntoIterator<Item = SubjectId>) -> Option<Note> {
        let notes = ids.into_iter().filter_map(|id| self[id].plan.as_ref().err());
        notes.min_by_key(|note| note.verdict()).cloned()
    }
}

impl Subject {
    pub fn is_skipped(&self) -> bool {
        matches!(self.plan, Err(Note::Skipped))
    }

    /// Why counting it failed.
    pub fn counting_fault(&self) -> Option<&Note> {
        self.counted.as_ref()?.as_ref().err()
    }

    /// What is saved of it.
    pub fn record(&self) -> Benchmark {
        let means: Vec<_> = self.readings.iter().map(|reading| reading.mean_ns).collect();
        let medians: Vec<_> = self.readings.iter().map(|reading| reading.median_ns).collect();
        let plan = self.plan.as_ref().ok();
        Benchmark {
            name: self.bench.name.clone(),
            time_ns: stats::summary(&means),
            forks_ns: means,
            median_sample_ns: stats::median(&medians),
            sampling: plan.filter(|_| !self.readings.is_empty()).map(Plan::sampling),
            counts: self.counted.iter().flatten().next().map(|counted| counted.counts),
            counters: plan.map(|plan| plan.extras.counters.clone()).unwrap_or_default(),
            memory: plan.and_then(|plan| plan.extras.memory),
            note: self.note(),
            ..Benchmark::default()
        }
    }

    fn note(&self) -> Option<Note> {
        let apart = self.readings.iter().filter(|reading| reading.threads_apart).count();
        if let Some(note) = self.plan.as_ref().err().or(self.counting_fault()) {
            Some(note.clone())
        } else if time::is_too_fast(self.readings.iter()) {
            Some(Note::TooFast)
        } else {
            (2 * apart > self.readings.len()).then_some(Note::ThreadsApart)
        }
    }
}

impl Index<SubjectId> for Lab<'_> {
    type Output = Subject;

    fn index(&self, id: SubjectId) -> &Subject {
        &self.subjects[id.0]
    }
}

impl IndexMut<SubjectId> for Lab<'_> {
    fn index_mut(&mut self, id: SubjectId) -> &mut Subject {
        &mut self.subjects[id.0]
    }
}
