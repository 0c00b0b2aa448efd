//! JMH's JSON, without anything about a JVM.

use std::collections::BTreeMap;

use serde::Serialize;

use super::view::report::Report;
use super::words::figures::Figure;
use crate::model::names;
use crate::model::results::Benchmark;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    benchmark: String,
    mode: &'static str,
    threads: u32,
    forks: usize,
    /// Each round is a fork, and gives one figure.
    measurement_iterations: u32,
    measurement_batch_size: u32,
    primary_metric: Score,
    secondary_metrics: BTreeMap<String, Score>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Score {
    score: f64,
    score_error: f64,
    score_confidence: [f64; 2],
    score_percentiles: BTreeMap<&'static str, f64>,
    score_unit: &'static str,
    raw_data: Vec<[f64; 1]>,
}

impl Score {
    /// Bencher takes only numbers here, so without an interval the forks' range stands in.
    fn new(score: f64, interval: Option<(f64, f64)>, forks: &[f64], unit: &'static str) -> Self {
        let (least, most) =
            forks.iter().fold((score, score), |(least, most), &x| (x.min(least), x.max(most)));
        let (low, high) = interval.unwrap_or((least, most));
        Self {
            score,
            score_error: (score - low).max(high - score),
            score_confidence: [low, high],
            score_percentiles: [("0.0", least), ("50.0", score), ("100.0", most)].into(),
            score_unit: unit,
            raw_data: forks.iter().map(|&fork| [fork]).collect(),
        }
    }
}

/// An entry for each benchmark that was timed.
pub fn entries(report: &Report) -> Vec<Entry> {
    let runs = report.runs.iter();
    runs.flat_map(|run| run.results.benchmarks.iter().filter_map(|b| entry(b, &run.label)))
        .collect()
}

fn entry(benchmark: &Benchmark, label: &str) -> Option<Entry> {
    let time = benchmark.time_ns?;
    let secondary = Figure::all().filter_map(|figure| {
        let value = figure.of(benchmark)?;
        let unit = match figure {
            Figure::Count(metric) if !metric.is_total => "clks/insn",
            _ if figure.is_in_bytes() => "B/op",
            _ => "#/op",
        };
        // JMH Visualizer's menu lists only keys that start with this dot.
        Some((format!("·{}", figure.key()), Score::new(value, None, &[value], unit)))
    });
    let tags = benchmark.build.as_deref().into_iter().chain([label]).filter(|tag| !tag.is_empty());
    Some(Entry {
        benchmark: tags
            .fold(dotted(&benchmark.name), |name, tag| format!("{name}@{}", escaped(tag))),
        mode: "avgt",
        threads: benchmark.sampling.map_or(1, |sampling| sampling.threads),
        forks: benchmark.forks_ns.len(),
        measurement_iterations: 1,
        measurement_batch_size: 1,
        primary_metric: Score::new(time.median, time.interval(), &benchmark.forks_ns, "ns/op"),
        secondary_metrics: secondary.collect(),
    })
}

/// `stores.set_int.raw::Plain`: JMH Visualizer draws a chart for all before the last dot.
fn dotted(name: &str) -> String {
    let (section, rest) = names::split_section(name);
    format!("{}.{}", escaped(section).replace("::", "."), escaped(rest))
}

/// Readers split at dots and spaces. Percent-encoding keeps distinct names distinct.
fn escaped(text: &str) -> String {
    ['%', '.', ' ', '@']
        .iter()
        .fold(text.to_owned(), |text, &c| text.replace(c, &format!("%{:02X}", u32::from(c))))
}
