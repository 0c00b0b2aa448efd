//! Finds which benchmarks each new build shares with the base.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};

use super::edited::Edits;
use crate::divan::Bench;
use crate::measure::SubjectId;
use crate::model::Pair;
use crate::model::results::Note;
use crate::workflow::session::Session;

/// One build's selected benchmarks.
pub struct Contender {
    pub label: String,
    pub benches: Vec<Bench>,
    /// Whether it has more, which `--partition` gives to other parts.
    pub is_in_other_parts: bool,
    pub edits: Edits,
}

/// One new build against the base.
#[derive(Default)]
pub struct Lineup {
    pub shared: Vec<Pair<SubjectId>>,
    pub added: Vec<SubjectId>,
    /// Those that the new build lacks, ignores or skips.
    pub removed: Vec<Bench>,
    /// See [`Edits::counterparts`].
    pub against_old_library: HashMap<SubjectId, Result<SubjectId, String>>,
}

/// Surveys every benchmark that will be timed. Gives a lineup for each of `new`.
pub fn line_up(session: &mut Session, base: &Contender, new: &[&Contender]) -> Result<Vec<Lineup>> {
    let names = |side: &Contender| {
        side.benches.iter().map(|bench| bench.name.clone()).collect::<HashSet<_>>()
    };
    let (in_base, in_new) = (names(base), new.iter().map(|side| names(side)).collect::<Vec<_>>());
    // Side by side, so that a budget that ends early leaves whole pairs.
    let mut wanted: Vec<_> = new
        .iter()
        .enumerate()
        .flat_map(|(n, side)| side.benches.iter().map(move |b| (Some(n), b)))
        .collect();
    let shared =
        base.benches.iter().filter(|bench| in_new.iter().any(|names| names.contains(&bench.name)));
    wanted.extend(shared.map(|bench| (None, bench)));
    wanted.sort_by_key(|(side, bench)| (!in_base.contains(&bench.name), &bench.name, *side));
    let planned = session.survey(&Vec::from_iter(wanted.iter().map(|(_, bench)| *bench)));
    let variants: HashMap<_, _> =
        wanted.iter().map(|(side, bench)| (*side, bench.name.as_str())).zip(planned).collect();

    let mut lineups = Vec::new();
    for (n, (side, names)) in new.iter().zip(&in_new).enumerate() {
        let mut lineup = Lineup::default();
        lineup
            .removed
            .extend(base.benches.iter().filter(|bench| !names.contains(&bench.name)).cloned());
        for name in side.benches.iter().map(|bench| bench.name.as_str()) {
            let base = variants.get(&(None, name)).map_or(&[][..], Vec::as_slice);
            lineup.add(session, Pair { base, new: &variants[&(Some(n), name)] });
        }
        let own =
            Vec::from_iter(lineup.shared.iter().map(|pair| pair.new).chain(lineup.added.clone()));
        lineup.against_old_library = side.edits.counterparts(session, &own);
        ensure!(
            !(lineup.shared.is_empty() && lineup.removed.is_empty())
                || base.is_in_other_parts
                || lineup.against_old_library.values().any(Result::is_ok),
            "`{}` and `{}` have no benchmark in common",
            base.label,
            side.label
        );
        lineups.push(lineup);
    }
    Ok(lineups)
}

impl Lineup {
    /// Takes one benchmark's subjects on each side: one for each thread count.
    fn add(&mut self, session: &Session, variants: Pair<&[SubjectId]>) {
        // One that could not be planned has not shown its thread counts.
        let is_unplanned = |ids: &[SubjectId]| matches!(ids, [id] if session.obstacle([*id]).is_some_and(|note| note != Note::Skipped));
        if !variants.base.is_empty() && (is_unplanned(variants.base) || is_unplanned(variants.new))
        {
            return self.shared.push(variants.map(|ids| ids[0]));
        }
        let partner = |id: SubjectId, others: &[SubjectId]| {
            let is_partner = |other: &SubjectId| {
                (&session[*other].bench.name, session[*other].is_skipped())
                    == (&session[id].bench.name, session[id].is_skipped())
            };
            others.iter().copied().find(is_partner)
        };
        for &new in variants.new {
            match partner(new, variants.base) {
                Some(base) => self.shared.push(Pair { base, new }),
                None if !session[new].is_skipped() => self.added.push(new),
                None => {}
            }
        }
        for &base in variants.base {
            if partner(base, variants.new).is_none() && !session[base].is_skipped() {
                self.removed.push(session[base].bench.clone());
            }
        }
    }
}
