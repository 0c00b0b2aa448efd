//! One or more sets of results, labelled by what differs between them.

use std::collections::HashMap;

use crate::model::results::{Benchmark, Comparison, Edited, Estimate, Note, Results, Verdict};
use crate::model::{Pair, names};
use crate::render::words::environment::{self, Fact};
use crate::render::words::functions::ShortNames;

pub struct Report {
    pub runs: Vec<Run>,
}

pub struct Run {
    /// Empty if it is the only one.
    pub label: String,
    pub results: Results,
    pub short_names: ShortNames,
    /// Indices of benchmarks, by build and then name.
    index: HashMap<String, HashMap<String, usize>>,
}

impl Report {
    /// Takes each set with the name of its file.
    pub fn new(files: Vec<(String, Results)>) -> Self {
        let environments: Vec<_> = files.iter().map(|(_, results)| &results.environment).collect();
        let differing = Fact::differing(&environments);
        let plain: Vec<_> =
            environments.iter().map(|own| environment::phrases(&differing, own)).collect();
        let mut labels = Vec::new();
        for (label, (file, _)) in plain.iter().zip(&files) {
            let is_unique = plain.iter().filter(|other| *other == label).count() == 1;
            labels.push(if is_unique {
                label.clone()
            } else {
                format!("{label} {file}").trim_start().to_owned()
            });
        }
        let runs = names::distinct(labels).into_iter().zip(files);
        Self { runs: runs.map(|(label, (_, results))| Run::new(label, results)).collect() }
    }

    /// The gravest of the runs' own verdicts. A run that judged nothing never looks passed.
    pub fn verdict(&self) -> Verdict {
        self.runs.iter().map(|run| run.results.verdict()).min().unwrap_or(Verdict::NotRun)
    }
}

impl Run {
    fn new(label: String, results: Results) -> Self {
        let mut index = HashMap::<_, HashMap<_, _>>::new();
        for (at, benchmark) in results.benchmarks.iter().enumerate() {
            let build = benchmark.build.clone().unwrap_or_default();
            index.entry(build).or_default().insert(benchmark.name.clone(), at);
        }
        Self { label, short_names: ShortNames::of(&results), results, index }
    }

    pub fn benchmark(&self, build: &str, name: &str) -> Option<&Benchmark> {
        Some(&self.results.benchmarks[*self.index.get(build)?.get(name)?])
    }

    pub fn base_label(&self) -> &str {
        self.results.builds.first().map_or("base", |side| &side.label)
    }

    pub fn sides(&self, row: &Comparison) -> Pair<Option<&Benchmark>> {
        // An added benchmark has only its time with the old library.
        let with_old_library = || match &row.edited {
            Some(Edited::Checked { build, .. }) => self.benchmark(build, &row.name),
            _ => None,
        };
        Pair {
            base: self.benchmark(self.base_label(), &row.name).or_else(with_old_library),
            new: self.benchmark(&row.build, &row.name),
        }
    }

    /// The ratio that a row may reach.
    pub fn limit(&self, row: &Comparison) -> f64 {
        1.0 + row.threshold.or(self.results.threshold).unwrap_or(0.0)
    }

    /// Whether the whole interval shows a gain as large as the threshold.
    pub fn is_gain(&self, row: &Comparison) -> bool {
        let is_large = |ratio: Option<Estimate>| {
            ratio.and_then(|ratio| ratio.high).is_some_and(|high| high * self.limit(row) < 1.0)
        };
        // An edit of the benchmark is no gain.
        let is_the_librarys = row.edited.as_ref().is_none_or(|edited| is_large(edited.ratio()));
        is_large(row.ratio) && is_the_librarys && row.note != Some(Note::OptimisedAway)
    }

    /// The rows that are gains, each with its ratio, and the largest gain first.
    pub fn gains(&self) -> Vec<(&Comparison, f64)> {
        let rows = self.results.comparisons.iter().filter(|row| self.is_gain(row));
        let mut gains: Vec<_> = rows.filter_map(|row| Some((row, row.ratio?.median))).collect();
        gains.sort_by(|a, b| a.1.total_cmp(&b.1));
        gains
    }

    /// Whether the whole interval lies beyond the threshold.
    pub fn is_loss(&self, row: &Comparison) -> bool {
        row.ratios().any(|ratio| ratio.low.is_some_and(|low| low > self.limit(row)))
    }

    /// `text`, and the label if there is one.
    pub fn tagged(&self, text: &str) -> String {
        if self.label.is_empty() { text.to_owned() } else { format!("{text} [{}]", self.label) }
    }
}

/// A benchmark's name and, in a comparison, its side.
pub fn full_name(name: &str, build: Option<&str>) -> String {
    build.map_or(name.to_owned(), |build| format!("{name} [{build}]"))
}
