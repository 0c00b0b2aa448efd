//! A benchmark whose own sources differ between the sides can hide a slower library, for instance
//! behind a shorter input. So it is also timed against the base's library.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::Result;

use super::explain::Judged;
use crate::build::{Builder, Target};
use crate::divan::{self, Bench};
use crate::measure::SubjectId;
use crate::model::Pair;
use crate::model::results::{Comparison, Edited};
use crate::workflow::Suite;
use crate::workflow::session::Session;

/// The edited benchmarks of one new side, by name: each as it is built against the old library, or
/// why it is not.
#[derive(Default)]
pub struct Edits {
    pub benches: HashMap<String, Result<Bench, String>>,
    /// Keeps their builds from being removed.
    pub _suites: Vec<Suite>,
}

impl Edits {
    /// `selected` are the new side's benchmarks that will be timed.
    pub fn find(
        builder: &Builder,
        sides: Pair<&Suite>,
        selected: &[Bench],
        timeout: Duration,
    ) -> Result<Self> {
        let builds = sides.map(|suite| &*suite.build);
        let is_in = |target: &Target, bench: &Bench| std::ptr::eq(target, &*bench.program.target);
        let mut targets = Vec::new();
        for target in &builds.new.targets {
            if selected.iter().any(|bench| is_in(target, bench))
                && builds.new.has_edited(target, builds.base)?
            {
                targets.push(&**target);
            }
        }
        let mut edits = Self::default();
        if targets.is_empty() {
            return Ok(edits);
        }

        for (target, build) in targets.iter().zip(builder.against_old_library(builds, &targets)?) {
            let suite = build
                .and_then(|build| Suite::list(build.into(), timeout))
                .map_err(|error| error.to_string());
            let by_path: HashMap<_, _> = suite
                .iter()
                .flat_map(|suite| &suite.benches)
                .map(|old| ((old.package(), &old.path), old))
                .collect();
            for bench in selected.iter().filter(|bench| is_in(target, bench)) {
                let old = match (&suite, by_path.get(&(bench.package(), &bench.path))) {
                    (_, Some(&old)) => Ok(Bench { name: bench.name.clone(), ..old.clone() }),
                    (Ok(_), None) => {
                        Err("it is not listed when built against the old library".to_owned())
                    }
                    (Err(why), None) => Err(why.clone()),
                };
                edits.benches.insert(bench.name.clone(), old);
            }
            edits._suites.extend(suite);
        }
        Ok(edits)
    }

    /// For each of the new side's `subjects` that was edited: its counterpart, or why it has none.
    pub fn counterparts(
        &self,
        session: &mut Session,
        subjects: &[SubjectId],
    ) -> HashMap<SubjectId, Result<SubjectId, String>> {
        let name_of = |bench: &Bench| match (bench.threads, divan::split_threads(&bench.name)) {
            (Some(_), Some((name, _))) => name.to_owned(),
            _ => bench.name.clone(),
        };
        let (mut surveyed, mut counterparts) = (HashMap::new(), HashMap::new());
        for &id in subjects {
            let (name, threads) = (name_of(&session[id].bench), session[id].bench.threads);
            let Some(old) = self.benches.get(&name).filter(|_| session[id].replay.is_ok()) else {
                continue;
            };
            let counterpart = old.as_ref().map_err(String::clone).and_then(|old| {
                let variants =
                    surveyed.entry(name).or_insert_with(|| session.survey(&[old]).concat());
                let same = variants.iter().find(|&&old| session[old].bench.threads == threads);
                same.copied().ok_or_else(|| DOES_NOT_RUN.to_owned())
            });
            counterparts.insert(id, counterpart);
        }
        counterparts
    }
}

/// A benchmark can come with the fix of a fault that it would meet.
pub const DOES_NOT_RUN: &str = "it does not run against the old library";

pub fn old_library_label(base_label: &str) -> String {
    format!("{base_label} with the new benchmarks")
}

/// One row from the comparison with the base, and from that with the base's library alone. An added
/// benchmark has only the second. The graver of the two is the one to explain.
pub fn merged(
    direct: Option<Judged>,
    second: Option<Judged>,
    unchecked: Option<String>,
    label: &str,
) -> Option<Judged> {
    let Some(second) = second else {
        let mut direct = direct?;
        direct.row.edited = unchecked.map(|why| Edited::Unchecked { why });
        return Some(direct);
    };
    let edited = Some(Edited::Checked {
        build: label.to_owned(),
        ratio: second.ratio,
        verdict: second.row.verdict,
    });
    Some(match direct {
        Some(direct) if direct.row.verdict <= second.row.verdict => {
            Judged { row: Comparison { edited, ..direct.row }, ..direct }
        }
        Some(direct) => {
            let Comparison { verdict, note, costs, accepted, .. } = second.row;
            Judged {
                row: Comparison { edited, verdict, note, costs, accepted, ..direct.row },
                ..second
            }
        }
        None => Judged { row: Comparison { edited, ..second.row }, ..second },
    })
}
