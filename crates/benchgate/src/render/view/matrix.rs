//! Several sets of results side by side. They were not paired, so no time is set against another.

use std::collections::HashMap;

use super::report::{Run, full_name};
use super::table::{Cell, Section, Table};
use crate::model::results::{Counts, Metric, Results};
use crate::model::units;
use crate::render::words::figures::{self, Figure, estimate};
use crate::render::words::verdicts;

pub fn sections(runs: &[Run]) -> Vec<Section> {
    let times = grid(runs, "benchmark", |results| {
        let timed = results.benchmarks.iter().filter(|benchmark| benchmark.time_ns.is_some());
        timed
            .map(|b| {
                (
                    full_name(&b.name, b.build.as_deref()),
                    Cell::Figure(estimate(b.time_ns, units::time)),
                )
            })
            .collect()
    });
    let rules = grid(runs, "rule", |results| {
        let each = results.rules.iter().map(|rule| {
            let versus =
                rule.versus.as_ref().map(|versus| format!(" vs {versus}")).unwrap_or_default();
            (
                format!("{} {}{versus}: {}", verdicts::kind(rule.kind), rule.name, rule.limit),
                Cell::Verdict(rule.verdict),
            )
        });
        each.collect()
    });
    let comparisons = grid(runs, "benchmark", |results| {
        let each = results.comparisons.iter().map(|row| {
            let per =
                row.per.map(|counter| format!(" {}", figures::per(counter))).unwrap_or_default();
            let text = format!(
                "{}{per} {}",
                estimate(row.ratio, units::ratio),
                verdicts::verdict(row.verdict)
            );
            (full_name(&row.name, Some(&row.build)), Cell::Figure(text))
        });
        each.collect()
    });
    let unmatched = grid(runs, "benchmark", |results| {
        let each = results.unmatched.iter();
        each.map(|row| {
            (full_name(&row.name, Some(&row.build)), Cell::Word(verdicts::presence(row.change)))
        })
        .collect()
    });
    vec![
        Section::new("Times, not paired across columns", times),
        Section::new(
            "Exact counts, and their change from the first column that has them",
            counts(runs),
        ),
        Section::new("Comparisons, each within its column", comparisons),
        Section::new("On one side only", unmatched),
        Section::new("Rules", rules),
    ]
}

/// A column for each run, and a row for each name that `cells` gives for any of them.
fn grid(
    runs: &[Run],
    heading: &'static str,
    mut cells: impl FnMut(&Results) -> Vec<(String, Cell)>,
) -> Table {
    let mut table = Table::new(&[heading]);
    let mut rows = HashMap::new();
    for (column, run) in runs.iter().enumerate() {
        table.headers.push(Cell::text(&run.label));
        let mut repeats = HashMap::<String, usize>::new();
        for (name, cell) in cells(&run.results) {
            // Two rules can read alike, and one must not hide the other.
            let repeat = *repeats.entry(name.clone()).and_modify(|n| *n += 1).or_default();
            let row = *rows.entry((name.clone(), repeat)).or_insert_with(|| {
                table.rows.push(
                    [Cell::Text(name)]
                        .into_iter()
                        .chain(vec![Cell::Word("absent"); runs.len()])
                        .collect(),
                );
                table.rows.len() - 1
            });
            table.rows[row][column + 1] = cell;
        }
    }
    table
}

fn counts(runs: &[Run]) -> Table {
    let mut firsts = HashMap::<String, Counts>::new();
    grid(runs, "benchmark", |results| {
        let mut cells = Vec::new();
        for benchmark in &results.benchmarks {
            let Some(counts) = benchmark.counts else { continue };
            let name = full_name(&benchmark.name, benchmark.build.as_deref());
            let first = *firsts.entry(name.clone()).or_insert(counts);
            for metric in Metric::EXACT {
                let change =
                    (metric.of)(&counts).zip((metric.of)(&first)).map(|(own, first)| own - first);
                let change = change.filter(|change| change.abs() >= 0.005);
                let change = change.map(|by| {
                    format!(" ({}{})", if by > 0.0 { "+" } else { "" }, units::count(by))
                });
                let text =
                    Figure::Count(metric).show((metric.of)(&counts)) + &change.unwrap_or_default();
                cells.push((format!("{name} {}", metric.key), Cell::Figure(text)));
            }
        }
        cells
    })
}
