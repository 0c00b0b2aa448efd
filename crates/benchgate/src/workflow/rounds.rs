//! Times subjects round after round, until every question about them is settled.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use super::lab::{Lab, SubjectId};
use crate::judge::time::Observation;
use crate::measure::{self, Plan, Reading};
use crate::model::results::Note;
use crate::sys::{console, process};

/// Without `--budget`, timing ends after this long, or after `DEFAULT_ROUNDS` times the first round
/// if that is longer.
const DEFAULT_BUDGET: Duration = Duration::from_secs(30);
const DEFAULT_ROUNDS: u32 = 128;
pub const USUAL_TOLERANCE: f64 = 0.05;

/// How long `subject` takes, or how much longer than `versus`. `about` is the asker's own.
pub struct Question<T> {
    pub about: T,
    pub subject: SubjectId,
    pub versus: Option<SubjectId>,
    /// The least difference that matters to the asker.
    pub tolerance: f64,
    pub observations: Vec<Observation>,
}

impl<T> Question<T> {
    pub fn new(about: T, subject: SubjectId, versus: Option<SubjectId>) -> Self {
        Self { about, subject, versus, tolerance: USUAL_TOLERANCE, observations: Vec::new() }
    }

    pub fn subjects(&self) -> impl Iterator<Item = SubjectId> + use<T> {
        self.versus.into_iter().chain([self.subject])
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Settled,
    OutOfBudget,
}

/// `is_settled` is asked after each round, and is told how long the rounds have taken so far.
pub fn ask<T>(
    lab: &mut Lab,
    questions: &mut [Question<T>],
    mut budget: Option<Duration>,
    is_settled: impl Fn(&Question<T>, Duration) -> bool,
) -> Ending {
    let progress = console::progress("timing", questions.len());
    let (start, total) = (lab.meter.elapsed(), questions.len());
    let was_never_planned =
        questions.iter().any(|q| lab.obstacle(q.subjects()) == Some(Note::OutOfBudget));
    let mut open: Vec<_> = questions.iter_mut().collect();
    for index in 0.. {
        let spent = lab.meter.elapsed() - start;
        open.retain(|question| {
            lab.obstacle(question.subjects()).is_none() && !is_settled(question, spent)
        });
        if open.is_empty() {
            break;
        }
        progress.set_position((total - open.len()) as u64);
        progress.set_message(format!("round {}", index + 1));
        if index == 1 {
            budget.get_or_insert(start + DEFAULT_BUDGET.max(spent * DEFAULT_ROUNDS));
        }
        let mut round = Round { lab, index, budget, readings: HashMap::new() };
        if round.run(&mut open).is_none() {
            return Ending::OutOfBudget;
        }
    }
    if was_never_planned { Ending::OutOfBudget } else { Ending::Settled }
}

struct Round<'a, 'm> {
    lab: &'a mut Lab<'m>,
    index: u32,
    budget: Option<Duration>,
    /// Each subject's latest reading in this round.
    readings: HashMap<SubjectId, Reading>,
}

impl Round<'_, '_> {
    /// Adds an observation to each question. Gives `None` if the time ran out first.
    fn run<T>(&mut self, open: &mut [&mut Question<T>]) -> Option<()> {
        let mut by_versus = BTreeMap::<_, Vec<_>>::new();
        let mut unpaired = Vec::new();
        for question in open {
            match question.versus {
                Some(versus) => by_versus.entry(versus).or_default().push(&mut **question),
                None => unpaired.push(question),
            }
        }
        for (versus, mut questions) in by_versus {
            // Whoever shares a heat changes from round to round, so no neighbour decides a verdict.
            fastrand::Rng::with_seed(self.index.into()).shuffle(&mut questions);
            let ids: Vec<_> =
                questions.iter().map(|question| question.subject).chain([versus]).collect();
            let plans = ids.iter().flat_map(|&id| &self.lab[id].plan);
            let largest = plans.map(Plan::largest_heat).min().unwrap_or(2);
            let heats = questions.len().div_ceil(largest - 1);
            let size = questions.len().div_ceil(heats);
            for heat in questions.chunks_mut(size) {
                self.time_against(versus, heat)?;
            }
        }
        for question in unpaired {
            if !self.readings.contains_key(&question.subject) {
                self.time(&[question.subject], question.tolerance)?;
            }
            let reading = self.readings.get(&question.subject);
            question
                .observations
                .extend(reading.map(|&subject| Observation { subject, versus: None }));
        }
        Some(())
    }

    fn time_against<T>(&mut self, versus: SubjectId, heat: &mut [&mut Question<T>]) -> Option<()> {
        let mut members: Vec<_> =
            heat.iter().map(|question| question.subject).chain([versus]).collect();
        members.sort();
        members.dedup();
        let tolerance =
            heat.iter().map(|question| question.tolerance).fold(f64::INFINITY, f64::min);
        let readings = self.time(&members, tolerance)?;
        for question in heat {
            if let (Some(&subject), Some(&versus)) =
                (readings.get(&question.subject), readings.get(&versus))
            {
                question.observations.push(Observation { subject, versus: Some(versus) });
            }
        }
        Some(())
    }

    /// Times one heat. A subject that crashes has no reading, and loses its plan.
    fn time(
        &mut self,
        members: &[SubjectId],
        tolerance: f64,
    ) -> Option<HashMap<SubjectId, Reading>> {
        if process::interrupted()
            || self.budget.is_some_and(|budget| self.lab.meter.elapsed() >= budget)
        {
            return None;
        }
        let (ids, mut plans) = self.lab.plans_of(members);
        let outcomes =
            self.lab.meter.time(&mut plans, measure::Round { index: self.index, tolerance });
        let mut readings = HashMap::new();
        for ((id, plan), outcome) in ids.into_iter().zip(plans).zip(outcomes) {
            match outcome {
                Ok(reading) => {
                    self.lab[id].plan = Ok(plan);
                    readings.insert(id, reading);
                    if self.readings.insert(id, reading).is_none() {
                        self.lab[id].readings.push(reading);
                    }
                }
                Err(Note::OutOfBudget) => return None,
                Err(note) => self.lab[id].plan = Err(note),
            }
        }
        Some(readings)
    }
}
