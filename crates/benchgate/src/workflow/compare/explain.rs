//! Says where the worst failures lost their time.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

use crate::model::Pair;
use crate::model::results::{Benchmark, Comparison, Verdict};
use crate::sys::{console, process};
use crate::workflow::lab::{Lab, SubjectId};
use crate::workflow::profile::Profile;
use crate::workflow::profile::causes::{self, Evidence};
use crate::workflow::profile::naming::Namers;

const FAILURES_EXPLAINED: usize = 10;

/// `rows` come with their subjects, the worst first. No verdict changes.
pub fn failures(
    lab: &mut Lab,
    rows: &mut [(Comparison, Pair<SubjectId>)],
    records: &mut BTreeMap<SubjectId, Benchmark>,
) {
    let failed = rows.iter_mut().filter(|(row, _)| row.verdict == Verdict::Fail);
    let failed: Vec<_> = failed.take(FAILURES_EXPLAINED).collect();
    let progress = console::progress("sampling", failed.len());
    let mut namers = Namers::default();
    for (row, ids) in failed {
        if let (Err(error), false) =
            (explain(lab, row, *ids, records, &mut namers), process::interrupted())
        {
            console::note(&format!("cannot say why `{}` failed: {error:#}", row.name));
        }
        progress.inc(1);
    }
}

fn explain(
    lab: &mut Lab,
    row: &mut Comparison,
    ids: Pair<SubjectId>,
    records: &mut BTreeMap<SubjectId, Benchmark>,
    namers: &mut Namers,
) -> Result<()> {
    let base_ns = records[&ids.base].time_ns.context("it has no time")?.median;
    // The paired ratio is far more exact than the ratio of the two times.
    let new_ns =
        base_ns.max(crate::judge::time::TOO_FAST_NS) * row.ratio.context("it has no ratio")?.median;
    let Pair { base, new } = Profile::take_both(lab, ids, new_ns / base_ns - 1.0, namers)?;
    let evidence = |id: SubjectId, profile, time_ns| {
        let executions = lab[id].counted.iter().flatten().next().map(|counted| &counted.executions);
        Evidence { profile, time_ns, executions }
    };
    let explanation = causes::explain(Pair {
        base: evidence(ids.base, &base, base_ns),
        new: evidence(ids.new, &new, new_ns),
    });
    row.causes = explanation.causes;
    row.sampled_code_changed = Some(explanation.sampled_code_changed);
    for (id, profile) in [(ids.base, &base), (ids.new, &new)] {
        records.entry(id).and_modify(|record| profile.save_into(record));
    }
    Ok(())
}
