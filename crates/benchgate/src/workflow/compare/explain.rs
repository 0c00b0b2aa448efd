//! Says where the worst failures lost their time.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};

use crate::build::{Build, CargoOptions};
use crate::judge::time::TOO_FAST_NS;
use crate::measure::SubjectId;
use crate::model::Pair;
use crate::model::results::{Benchmark, Comparison, Counter, Estimate, Verdict};
use crate::sys::{console, process};
use crate::workflow::profile::Profile;
use crate::workflow::profile::causes::{self, Evidence};
use crate::workflow::profile::naming::Namers;
use crate::workflow::session::Session;

const FAILURES_EXPLAINED: usize = 10;

/// A row, and the pair of subjects that its verdict comes from.
pub struct Judged {
    pub row: Comparison,
    pub ids: Pair<SubjectId>,
    pub ratio: Option<Estimate>,
    pub per: Option<Counter>,
}

/// `rows` come with the worst first. Only a crash changes a verdict.
pub fn failures(
    session: &mut Session,
    rows: &mut [Judged],
    records: &mut BTreeMap<SubjectId, Benchmark>,
) {
    let failed = rows.iter_mut().filter(|judged| judged.row.verdict == Verdict::Fail);
    let failed: Vec<_> = failed.take(FAILURES_EXPLAINED).collect();
    let progress = console::progress("sampling", failed.len());
    let mut namers = Namers::default();
    for judged in failed {
        if let (Err(error), false) =
            (explain(session, judged, records, &mut namers), process::interrupted())
        {
            console::note(&format!("cannot say why `{}` failed: {error:#}", judged.row.name));
        }
        let Judged { row, ids, .. } = judged;
        if let Some(crash) = session.obstacle([ids.base, ids.new]) {
            (row.verdict, row.note) = (crash.verdict(), Some(crash));
        }
        progress.inc(1);
    }
}

fn explain(
    session: &mut Session,
    judged: &mut Judged,
    records: &mut BTreeMap<SubjectId, Benchmark>,
    namers: &mut Namers,
) -> Result<()> {
    let &mut Judged { ref mut row, ids, ratio, per } = judged;
    let base_ns = records[&ids.base].time_ns.context("it has no time")?.median;
    // The paired ratio is far more exact than the ratio of the two times.
    let ratio = ratio.context("it has no ratio")?.median;
    let items = |id| per.and_then(|counter| records[&id].counters.get(&counter)).unwrap_or(&1.0);
    let new_ns = base_ns.max(TOO_FAST_NS) * ratio * items(ids.new) / items(ids.base);
    let Pair { base, new } = Profile::take_both(session, ids, ratio - 1.0, namers)?;
    let evidence = |id: SubjectId, profile, time_ns| {
        let executions =
            session[id].counted.iter().flatten().next().map(|counted| &counted.executions);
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

/// The `asm --passes` command for a kernel, if the builds' compilers or flags differ.
pub fn passes_command(
    kernel: &str,
    builds: Pair<&Build>,
    labels: Pair<&str>,
    cargo: &CargoOptions,
    rules: Option<&Path>,
) -> Option<String> {
    let settings = builds.map(|build| (&build.environment.rustc, &build.environment.rustflags));
    if settings.base == settings.new || builds.base.spec.is_last || builds.new.spec.is_last {
        return None;
    }
    let mut words = Vec::from(
        ["benchgate", "asm", kernel, "--passes", "--base", labels.base].map(String::from),
    );
    if labels.new != "current" {
        words.extend(["--new", labels.new].map(String::from));
    }
    words.extend(rules.map(|file| format!("--rules={}", file.display())));
    words.extend(cargo.as_typed());
    // An `=` is safe after a command's first word, and most of these words have one.
    let quoted = |word: &String| {
        Some(
            word.split('=')
                .map(|part| shlex::try_quote(part).ok())
                .collect::<Option<Vec<_>>>()?
                .join("="),
        )
    };
    Some(words.iter().map(quoted).collect::<Option<Vec<_>>>()?.join(" "))
}
