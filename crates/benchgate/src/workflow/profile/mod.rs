//! Where a benchmark's time goes: sampled stacks, with names in place of addresses.

pub mod causes;
mod inlining;
pub mod naming;

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use anyhow::{Result, ensure};

use super::session::Session;
use crate::divan::Bench;
use crate::divan::hook::Stacks;
use crate::measure::SubjectId;
use crate::model::Pair;
use crate::model::results::{Benchmark, Share, Stack};
use naming::{Call, Namer, Namers};

/// The most functions, and stacks, that are saved for one benchmark.
const FUNCTIONS_SAVED: usize = 50;
const STACKS_SAVED: usize = 300;
/// The tolerance for a profile that is read on its own.
pub const FINE: f64 = 0.05;

pub struct Profile {
    /// Each stack, the outermost call first, and how often it was seen.
    pub stacks: Vec<(Vec<Call>, u32)>,
    /// How often each address of the executable was the one that ran.
    pub hits: HashMap<u64, u32>,
    pub samples: u32,
    pub namer: Rc<Namer>,
}

impl Profile {
    /// Runs the subject again, to sample it.
    pub fn take(session: &mut Session, id: SubjectId, namers: &mut Namers) -> Result<Self> {
        let stacks = session.sample(id, FINE)?;
        Self::name(&session[id].bench, stacks, namers)
    }

    /// Both sides, sampled finely enough to show a difference of `tolerance`.
    pub fn take_both(
        session: &mut Session,
        ids: Pair<SubjectId>,
        tolerance: f64,
        namers: &mut Namers,
    ) -> Result<Pair<Self>> {
        let (base, new) =
            (session.sample(ids.base, tolerance)?, session.sample(ids.new, tolerance)?);
        Ok(Pair {
            base: Self::name(&session[ids.base].bench, base, namers)?,
            new: Self::name(&session[ids.new].bench, new, namers)?,
        })
    }

    fn name(bench: &Bench, sampled: Stacks, namers: &mut Namers) -> Result<Self> {
        let namer = namers.of(&bench.program.target)?;
        let mut profile =
            Self { stacks: Vec::new(), hits: HashMap::new(), samples: 0, namer: namer.clone() };
        for (locations, count) in sampled {
            if let Some(address) =
                locations.first().and_then(|innermost| namer.own_address(innermost))
            {
                *profile.hits.entry(address).or_default() += count;
            }
            profile.stacks.push((namer.calls(&locations), count));
            profile.samples += count;
        }
        ensure!(
            profile.samples > 0,
            "`{}` spends too little of its run in timed code to be sampled",
            bench.name
        );
        Ok(profile)
    }

    pub fn share(&self, hits: u32) -> f64 {
        f64::from(hits) / f64::from(self.samples)
    }

    /// Each function's own share, the largest first.
    pub fn shares(&self) -> Vec<Share> {
        let innermost =
            || self.stacks.iter().filter_map(|(calls, count)| Some((calls.last()?, *count)));
        let functions = ranked(innermost().map(|(call, count)| (call.function.as_str(), count)));
        let share = |(function, hits): (&str, u32)| {
            let own = innermost().filter(|(call, _)| call.function == function);
            let source =
                most_often(own.filter_map(|(call, count)| Some((call.source.as_deref()?, count))));
            Share {
                function: function.to_owned(),
                share: self.share(hits),
                source: source.map(str::to_owned),
            }
        };
        functions.into_iter().take(FUNCTIONS_SAVED).map(share).collect()
    }

    /// The first address of each function of the executable that ran, and its own hits; the most first.
    pub fn hottest(&self) -> Vec<(u64, u32)> {
        ranked(
            self.hits
                .iter()
                .filter_map(|(&address, &count)| Some((self.namer.start_of(address)?, count))),
        )
    }

    pub fn save_into(&self, benchmark: &mut Benchmark) {
        let paths = self.stacks.iter().map(|(calls, count)| {
            (Vec::from_iter(calls.iter().map(|call| &call.function)), *count)
        });
        let stack = |(functions, hits): (Vec<&String>, u32)| Stack {
            functions: functions.into_iter().cloned().collect(),
            share: self.share(hits),
        };
        benchmark.stacks = ranked(paths).into_iter().take(STACKS_SAVED).map(stack).collect();
        benchmark.profile = self.shares();
    }
}

/// Adds up the counts of equal keys. The largest sum comes first.
fn ranked<K: Ord>(counts: impl Iterator<Item = (K, u32)>) -> Vec<(K, u32)> {
    let mut sums = BTreeMap::<K, u32>::new();
    for (key, count) in counts {
        *sums.entry(key).or_default() += count;
    }
    let mut sums = Vec::from_iter(sums);
    sums.sort_by_key(|(_, sum)| std::cmp::Reverse(*sum));
    sums
}

fn most_often<K: Ord>(counts: impl Iterator<Item = (K, u32)>) -> Option<K> {
    ranked(counts).into_iter().next().map(|(key, _)| key)
}
