//! Merges the parts of a command into one set of results.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Result, bail, ensure};

use super::{Benchmark, Comparison, Environment, Part, Partition, Results};
use crate::model::names;

/// Replaces the files that are parts with their whole, which comes first. Each file has its name.
pub fn merge_parts(files: Vec<(String, Results)>) -> Result<Vec<(String, Results)>> {
    let (mut parts, mut wholes) = (Vec::new(), Vec::new());
    for (name, results) in files {
        match results.part {
            Some(part) => parts.push((name, part, results)),
            None => wholes.push((name, results)),
        }
    }
    if !parts.is_empty() {
        ensure_complete(&parts)?;
        parts.sort_by_key(|(_, part, _)| part.partition.index);
        let whole = merged(parts.into_iter().map(|(_, _, results)| results));
        ensure!(!whole.verdicts().is_empty(), "the parts hold no results");
        wholes.insert(0, ("merged parts".to_owned(), whole));
    }
    Ok(wholes)
}

fn ensure_complete(parts: &[(String, Part, Results)]) -> Result<()> {
    let (first_file, first_part, first) = &parts[0];
    let mut seen = BTreeMap::new();
    for (file, part, results) in parts {
        ensure!(
            part.partition.is_valid(),
            "{file} is damaged: there is no part {}",
            part.partition
        );
        for ((what, own), (_, expected)) in
            identity(*part, results).iter().zip(identity(*first_part, first))
        {
            ensure!(
                *own == expected,
                "{file} and {first_file} are not parts of one command: their {what} differ"
            );
        }
        if let Some(earlier) = seen.insert(part.partition.index, file) {
            bail!("part {} is repeated, in {earlier} and {file}", part.partition);
        }
    }
    let count = first_part.partition.count;
    let missing = (1..=count).filter(|index| !seen.contains_key(index));
    let missing: Vec<_> = missing.map(|index| Partition { index, count }.to_string()).collect();
    ensure!(missing.is_empty(), "a verdict needs every part; missing: {}", missing.join(", "));
    Ok(())
}

/// All that the parts of one command have in common. Their machines may differ.
fn identity(part: Part, results: &Results) -> [(&'static str, String); 6] {
    let of_each_build = |fact: fn(&Environment) -> String| {
        let sides = results.builds.iter().map(|side| &side.environment);
        Vec::from_iter(sides.chain([&results.environment]).map(fact)).join("\n")
    };
    let labels = Vec::from_iter(results.builds.iter().map(|side| &side.label));
    [
        ("numbers of parts", part.partition.count.to_string()),
        ("builds or thresholds", format!("{labels:?} {:?}", results.threshold)),
        ("commits", of_each_build(|build| format!("{:?} {}", build.commit, build.dirty))),
        ("compilers", of_each_build(|build| format!("{} {}", build.rustc, build.target))),
        ("flags", of_each_build(|build| format!("{:?} {:?}", build.rustflags, build.features))),
        ("filters or commands", part.selection.to_string()),
    ]
}

fn merged(mut parts: impl Iterator<Item = Results>) -> Results {
    let mut whole = Results { part: None, ..parts.next().expect("there is a first part") };
    let mut cpus = vec![whole.environment.cpu.clone()];
    let mut split_groups = HashSet::new();
    let mut groups: HashSet<_> =
        whole.benchmarks.iter().filter_map(|row| row.group.clone()).collect();
    for part in parts {
        let own: HashSet<_> = part.benchmarks.iter().filter_map(|row| row.group.clone()).collect();
        split_groups.extend(own.into_iter().filter_map(|group| groups.replace(group)));
        cpus.extend((!cpus.contains(&part.environment.cpu)).then_some(part.environment.cpu));
        whole.benchmarks.extend(part.benchmarks);
        whole.comparisons.extend(part.comparisons);
        whole.unmatched.extend(part.unmatched);
        whole.rules.extend(part.rules);
        whole.out_of_budget |= part.out_of_budget;
        for new in part.loosened {
            let mut known = whole.loosened.iter_mut();
            match known.find(|known| (&known.build, known.change) == (&new.build, new.change)) {
                Some(known) => known.benchmarks.extend(new.benchmarks),
                None => whole.loosened.push(new),
            }
        }
    }
    let sides = whole.builds.iter_mut().map(|side| &mut side.environment);
    sides.chain([&mut whole.environment]).for_each(|build| build.cpu = cpus.join("; "));
    // Times from different machines were not paired.
    for row in &mut whole.benchmarks {
        row.versus_fastest
            .take_if(|_| row.group.as_ref().is_some_and(|g| split_groups.contains(g)));
    }
    whole.benchmarks = each_once(whole.benchmarks);
    let worst =
        |row: &Comparison| row.ratios().map(|ratio| ratio.median).reduce(f64::max).unwrap_or(1.0);
    whole.comparisons.sort_by(|a, b| a.verdict.cmp(&b.verdict).then(worst(b).total_cmp(&worst(a))));
    whole.unmatched.sort_by(|a, b| names::order(&a.name, &b.name));
    whole.rules.sort_by(|a, b| (&a.file, a.line, &a.name).cmp(&(&b.file, b.line, &b.name)));
    whole
}

/// Several parts of a `check` can measure one `versus`. The first time and the first counts are kept.
fn each_once(all: Vec<Benchmark>) -> Vec<Benchmark> {
    let mut by_name = HashMap::<_, Benchmark>::new();
    for row in all {
        let kept = by_name.entry((row.name.clone(), row.build.clone())).or_insert(row.clone());
        let counts = kept.counts.or(row.counts);
        if kept.time_ns.is_none() && row.time_ns.is_some() {
            *kept = row;
        }
        kept.counts = counts;
    }
    let mut rows = Vec::from_iter(by_name.into_values());
    rows.sort_by(|a, b| names::order(&a.name, &b.name).then(a.build.cmp(&b.build)));
    rows
}
