//! A batch: the benchmarks that are timed side by side, and the settings that they share.

use std::sync::Arc;

use super::plan::{Plan, Replay};
use super::prefix::{self, Prefixes};
use super::survey::Survey;
use crate::divan::hook::MOST_IN_TURNS;
use crate::model::results::{Method, Sampling};

/// One run can miss a cost that falls on random calls, so the first round replays the whole run
/// too, unless that takes longer than this.
const COSTLY_RUN_NS: f64 = 1e9;

/// Names one benchmark of one build, at one thread count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SubjectId(pub usize);

/// Every setting that can affect a time is kept here or in a [`Group`], and never in a [`Member`],
/// so that it cannot differ between the sides of a comparison.
pub struct Batch {
    pub(super) groups: Vec<Group>,
    pub(super) method: Method,
    /// The CPU that every member is pinned to. Set only if all of them are single-threaded.
    pub(super) cpu: Option<usize>,
    /// Whether to subtract time spent off the CPU. Only for single-threaded members, since a
    /// benchmark's own threads can also take its CPU.
    pub(super) takes_off_lost_time: bool,
    pub(super) avoids_ticks: bool,
    /// The loop overhead to subtract. All members use one figure, whereas Divan measures it in each
    /// process.
    pub(super) loop_ns: f64,
    /// The least difference that matters: 0.05 is 5%.
    pub(super) tolerance: f64,
}

/// The builds of one benchmark.
pub(super) struct Group {
    pub plan: Plan,
    /// How many times the run is halved to shorten it.
    pub halvings: u32,
    /// Without the hook: the time of one iteration in the first sample, if that sample is slow.
    pub first_ns: Option<f64>,
    pub members: Vec<Member>,
}

pub(super) struct Member {
    pub id: SubjectId,
    pub survey: Arc<Survey>,
    /// From the survey, and from the rounds that replayed the whole run.
    pub prefixes: Prefixes,
}

impl Group {
    fn new(members: Vec<Member>, tolerance: f64) -> Self {
        let plan = Plan::shared_by(&Vec::from_iter(members.iter().map(|member| &*member.survey)));
        let mut group = Self { plan, halvings: 0, first_ns: None, members };
        if group.period_ns() * f64::from(plan.samples) > COSTLY_RUN_NS {
            group.shorten_if_shown_safe(tolerance);
        }
        group
    }

    pub fn whole_run(&self, member: &Member) -> Replay {
        Replay { survey: member.survey.clone(), plan: self.plan }
    }

    /// The samples of each replay.
    pub fn samples(&self) -> u32 {
        self.plan.samples >> self.halvings
    }

    /// The time from one sample to the next, in the slowest build.
    pub fn period_ns(&self) -> f64 {
        self.members.iter().map(|member| self.whole_run(member).period_ns()).fold(0.0, f64::max)
    }

    pub fn shorten_if_shown_safe(&mut self, tolerance: f64) {
        let prefixes: Vec<_> = self.members.iter().map(|member| &member.prefixes).collect();
        self.halvings = prefix::halvings(&prefixes, self.plan.samples, self.period_ns(), tolerance);
        if self.halvings > 0 {
            let name = &self.members[0].survey.bench.name;
            log::info!("`{name}`: its first {} samples agree with its whole run", self.samples());
        }
    }
}

impl Batch {
    pub(super) fn new(
        members: &[(SubjectId, Arc<Survey>)],
        tolerance: f64,
        pinned_cpu: Option<usize>,
    ) -> Self {
        let mut grouped = Vec::<Vec<Member>>::new();
        for (id, survey) in members.iter().cloned() {
            let shares_plan =
                |group: &&mut Vec<Member>| Plan::can_be_shared(&group[0].survey, &survey);
            let group = grouped.iter_mut().find(shares_plan);
            let member = Member { id, prefixes: survey.prefixes.clone(), survey };
            match group {
                Some(group) => group.push(member),
                None => grouped.push(vec![member]),
            }
        }

        let all = |holds: fn(&Survey) -> bool| members.iter().all(|(_, survey)| holds(survey));
        let most_in_turns = if all(Survey::is_light) { MOST_IN_TURNS } else { 2 };
        let method = if !all(|survey| survey.hook.is_some()) {
            Method::Table
        } else if all(Survey::can_pause) && members.len() <= most_in_turns {
            Method::Turns
        } else {
            Method::Alone
        };
        let is_single = all(|survey| survey.is_single);
        let clocks = || members.iter().flat_map(|(_, survey)| &survey.hook).map(|hook| hook.clocks);
        if method == Method::Table {
            grouped.iter_mut().flatten().for_each(|member| member.prefixes = Prefixes::default());
        }
        Self {
            groups: grouped.into_iter().map(|members| Group::new(members, tolerance)).collect(),
            method,
            cpu: pinned_cpu.filter(|_| is_single),
            takes_off_lost_time: is_single
                && method != Method::Table
                && clocks().all(|clocks| clocks.can_tell_lost_time),
            avoids_ticks: all(Survey::can_pause),
            loop_ns: clocks().map(|clocks| clocks.loop_ns).fold(f64::INFINITY, f64::min),
            tolerance,
        }
    }

    /// Drops the members that are not wanted. The plans of the rest do not change.
    pub fn retain(&mut self, is_wanted: impl Fn(SubjectId) -> bool) {
        for group in &mut self.groups {
            group.members.retain(|member| is_wanted(member.id));
        }
        self.groups.retain(|group| !group.members.is_empty());
    }

    pub(super) fn members(&self) -> impl Iterator<Item = (&Group, &Member)> {
        self.groups.iter().flat_map(|group| group.members.iter().map(move |member| (group, member)))
    }

    pub fn whole_runs(&self) -> impl Iterator<Item = (SubjectId, Replay)> {
        self.members().map(|(group, member)| (member.id, group.whole_run(member)))
    }

    pub(super) fn sampling(&self, group: &Group, is_relinked: bool) -> Sampling {
        let (Plan { size, threads, .. }, samples) = (group.plan, group.samples());
        let can_leave_out_first = self.method != Method::Table || group.first_ns.is_some();
        let warm_up = u32::from(samples > 1 && can_leave_out_first);
        Sampling {
            size,
            count: (samples - warm_up) * threads,
            threads,
            pinned: self.cpu.is_some(),
            warm_up: Some(warm_up * threads),
            method: Some(self.method),
            relinked: Some(is_relinked),
        }
    }

    pub(super) fn log_plans(&self) {
        for group in &self.groups {
            let own =
                |member: &Member| format!("{} × {}", member.survey.samples, member.survey.size);
            log::info!(
                "plan: `{}`: {} of {} samples of {} iterations, where the first runs had {}; \
                 method {:?}, CPU {:?}, lost time taken off: {}",
                group.members[0].survey.bench.name,
                group.samples(),
                group.plan.samples,
                group.plan.size,
                Vec::from_iter(group.members.iter().map(own)).join(" and "),
                self.method,
                self.cpu,
                self.takes_off_lost_time
            );
        }
    }
}
