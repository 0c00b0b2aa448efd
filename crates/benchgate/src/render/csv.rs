//! A row for each benchmark, and for each function that a rule names.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;

use super::view::report::{Report, Run};
use super::words::figures::{self, Figure};
use super::words::verdicts;
use crate::model::results::{Benchmark, Comparison, Estimate, Verdict};
use crate::sys::text::visible;

const HEADERS: [&str; 13] = [
    "name",
    "build",
    "run",
    "verdict",
    "time_ns",
    "time_low_ns",
    "time_high_ns",
    "ratio",
    "ratio_low",
    "ratio_high",
    "versus_fastest",
    "group",
    "forks",
];

pub fn render(report: &Report) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer
        .write_record(HEADERS.into_iter().chain(Figure::all().map(Figure::key)).chain(["note"]))?;
    for row in report.runs.iter().flat_map(rows) {
        writer.write_record(row)?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

fn rows(run: &Run) -> Vec<Vec<String>> {
    let results = &run.results;
    let compared: HashMap<_, _> =
        results.comparisons.iter().map(|row| ((&*row.name, &*row.build), row)).collect();
    let mut ruled = BTreeMap::<&str, Verdict>::new();
    for rule in &results.rules {
        let gravest = ruled.entry(&rule.name).or_insert(rule.verdict);
        *gravest = rule.verdict.min(*gravest);
    }
    let mut lone: BTreeMap<_, _> =
        results.unmatched.iter().map(|row| ((&*row.name, &*row.build), row.change)).collect();

    let mut rows = Vec::new();
    for benchmark in &results.benchmarks {
        let key = (&*benchmark.name, benchmark.build.as_deref().unwrap_or_default());
        let comparison = compared.get(&key);
        let verdict = comparison
            .map(|row| row.verdict)
            .or(ruled.remove(&*benchmark.name))
            .map(verdicts::verdict);
        let word = verdict.or(lone.remove(&key).map(verdicts::presence)).unwrap_or_default();
        rows.push(row(run, benchmark, word, comparison.copied()));
    }
    let bare = |name: &str, build: Option<&str>| Benchmark {
        name: name.to_owned(),
        build: build.map(str::to_owned),
        ..Benchmark::default()
    };
    for (name, verdict) in ruled {
        rows.push(row(run, &bare(name, None), verdicts::verdict(verdict), None));
    }
    for ((name, build), change) in lone {
        rows.push(row(run, &bare(name, Some(build)), verdicts::presence(change), None));
    }
    rows
}

fn row(
    run: &Run,
    benchmark: &Benchmark,
    verdict: &str,
    comparison: Option<&Comparison>,
) -> Vec<String> {
    let number = |value: Option<f64>| value.map(|value| value.to_string()).unwrap_or_default();
    let three = |of: Option<Estimate>| {
        of.map_or([None; 3], |of| [Some(of.median), of.low, of.high]).map(number)
    };
    let mut row = vec![
        text(&benchmark.name),
        text(benchmark.build.as_deref().unwrap_or_default()),
        text(&run.label),
        verdict.to_lowercase(),
    ];
    row.extend(
        three(benchmark.time_ns).into_iter().chain(three(comparison.and_then(|row| row.ratio))),
    );
    row.push(number(benchmark.versus_fastest.map(|ratio| ratio.median)));
    row.push(text(benchmark.group.as_deref().unwrap_or_default()));
    row.push(benchmark.forks_ns.len().to_string());
    row.extend(Figure::all().map(|figure| number(figure.of(benchmark))));
    let note = comparison.and_then(|row| row.note.as_ref()).or(benchmark.note.as_ref());
    let accepted = comparison.and_then(|row| row.accepted.as_deref());
    let per = comparison.and_then(|row| row.per).map(figures::per);
    let remarks = per.into_iter().chain(accepted.or(note.map(verdicts::brief)));
    let edited = comparison.and_then(|row| row.edited.as_ref()).map(figures::edited);
    row.push(text(&Vec::from_iter(remarks.chain(edited.as_deref())).join("; ")));
    row
}

/// An apostrophe keeps a spreadsheet from taking the text for a formula.
fn text(text: &str) -> String {
    let formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{}", if formula { "'" } else { "" }, visible(text))
}
