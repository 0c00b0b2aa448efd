//! Times subjects round after round, until every question about them is settled.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::Duration;

use super::session::Session;
use crate::divan::hook::MOST_IN_TURNS;
use crate::judge::time::Observation;
use crate::measure::SubjectId;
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
    session: &mut Session,
    questions: &mut [Question<T>],
    is_settled: impl Fn(&Question<T>, Duration) -> bool,
) -> Ending {
    let (runner, mut budget) = (session.engine.runner, session.engine.limits.budget);
    let total = questions.len();
    let was_never_surveyed =
        questions.iter().any(|q| session.obstacle(q.subjects()) == Some(Note::OutOfBudget));
    let planning = console::phase("planning");
    let mut batches = Vec::new();
    for together in timed_together(session, questions) {
        let tolerance = together.iter().map(|q| q.tolerance).fold(f64::INFINITY, f64::min);
        batches.push((session.plan(&subjects_of(&together), tolerance), together));
    }
    drop(planning);

    let (_phase, progress) = (console::phase("timing"), console::progress("timing", total));
    let start = runner.elapsed();
    for round in 0.. {
        let spent = runner.elapsed() - start;
        for (_, open) in &mut batches {
            open.retain(|question| {
                let is_open =
                    session.obstacle(question.subjects()).is_none() && !is_settled(question, spent);
                if !is_open {
                    let name = &session[question.subject].bench.name;
                    log::info!("`{name}` is settled after {} rounds", question.observations.len());
                }
                is_open
            });
        }
        batches.retain(|(_, open)| !open.is_empty());
        if batches.is_empty() {
            break;
        }
        let open: usize = batches.iter().map(|(_, open)| open.len()).sum();
        progress.set_position((total - open) as u64);
        progress.set_message(format!("round {}", round + 1));
        if round == 1 {
            budget.get_or_insert(start + DEFAULT_BUDGET.max(spent * DEFAULT_ROUNDS));
        }

        let mut recorded = HashSet::new();
        for (batch, open) in &mut batches {
            if process::interrupted() || budget.is_some_and(|budget| runner.elapsed() >= budget) {
                return Ending::OutOfBudget;
            }
            let wanted = subjects_of(open);
            batch.retain(|id| wanted.contains(&id) && session[id].replay.is_ok());
            let readings: HashMap<_, _> = session.time(batch, round).into_iter().collect();
            for question in open {
                let versus = question.versus.map(|id| readings.get(&id));
                if let (Some(subject), None | Some(Some(_))) =
                    (readings.get(&question.subject), versus)
                {
                    let (subject, versus) = (subject.clone(), versus.flatten().cloned());
                    question.observations.push(Observation { subject, versus });
                }
            }
            for (id, reading) in readings.into_iter().filter(|(id, _)| recorded.insert(*id)) {
                session[id].readings.push(reading);
            }
        }
    }
    if was_never_surveyed { Ending::OutOfBudget } else { Ending::Settled }
}

/// Each once, with what the others are set against first.
fn subjects_of<T>(questions: &[&mut Question<T>]) -> Vec<SubjectId> {
    let versus = questions.iter().filter_map(|question| question.versus);
    let mut seen = HashSet::new();
    let all = versus.chain(questions.iter().map(|question| question.subject));
    all.filter(|id| seen.insert(*id)).collect()
}

/// The questions of each batch. Those with one `versus` share it, as far as they can take turns.
fn timed_together<'q, T>(
    session: &Session,
    questions: &'q mut [Question<T>],
) -> Vec<Vec<&'q mut Question<T>>> {
    let mut by_versus = BTreeMap::<_, Vec<_>>::new();
    let mut unpaired = Vec::new();
    for question in questions.iter_mut().filter(|q| session.obstacle(q.subjects()).is_none()) {
        match question.versus {
            Some(versus) => by_versus.entry(versus).or_default().push(question),
            None => unpaired.push(question),
        }
    }
    let mut batches = Vec::new();
    for mut sharing in by_versus.into_values() {
        let members: Vec<_> = subjects_of(&sharing).into_iter().map(|id| &session[id]).collect();
        let most = if members.iter().all(|member| member.bench.name == members[0].bench.name) {
            // The builds of one benchmark stay together, so that they have one plan.
            sharing.len()
        } else if members.iter().flat_map(|member| &member.replay).all(|r| r.survey.is_light()) {
            MOST_IN_TURNS - 1
        } else {
            1
        };
        let size = sharing.len().div_ceil(sharing.len().div_ceil(most));
        while !sharing.is_empty() {
            batches.push(sharing.split_off(sharing.len().saturating_sub(size)));
        }
    }
    let mut batch_of = HashMap::new();
    for (index, batch) in batches.iter().enumerate() {
        batch_of.extend(subjects_of(batch).into_iter().map(|id| (id, index)));
    }
    for question in unpaired {
        let index = *batch_of.entry(question.subject).or_insert_with(|| {
            batches.push(Vec::new());
            batches.len() - 1
        });
        batches[index].push(question);
    }
    batches
}
