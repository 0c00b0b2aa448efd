//! The tables of a `run`.

use super::table::{Cell, Section, Table};
use crate::model::results::Benchmark;
use crate::model::units;
use crate::render::words::figures::{self, Figure};
use crate::render::words::verdicts;

/// A profile's table shows this many functions of each benchmark.
const FUNCTIONS_SHOWN: usize = 5;

pub fn sections(benchmarks: &[Benchmark]) -> Vec<Section> {
    let (counts, memory): (Vec<_>, Vec<_>) = Figure::all()
        .filter(|figure| !matches!(figure, Figure::Counter(_)))
        .partition(|figure| matches!(figure, Figure::Count(_)));
    vec![
        Section::charted("Benchmarks", times(benchmarks)),
        Section::new("Counts for one iteration", figures(benchmarks, &counts)),
        Section::new("Memory for one iteration", figures(benchmarks, &memory)),
        Section::charted("Where the time goes", profiles(benchmarks)),
    ]
}

fn times(benchmarks: &[Benchmark]) -> Table {
    let mut table =
        Table::new(&["benchmark", "time", "95% interval", "vs fastest", "throughput", ""]);
    for benchmark in benchmarks {
        let (time, ratio) = (benchmark.time_ns, benchmark.versus_fastest);
        table.rows.push(vec![
            Cell::text(&benchmark.name),
            Cell::Figure(figures::median(time, units::time)),
            Cell::Figure(time.map(|time| figures::interval(time, units::time)).unwrap_or_default()),
            Cell::Figure(ratio.map(|ratio| units::ratio(ratio.median)).unwrap_or_default()),
            Cell::Figure(figures::throughput(benchmark)),
            Cell::Word(benchmark.note.as_ref().map_or("", verdicts::brief)),
        ]);
    }
    table.without_empty_columns()
}

/// Only the figures that some benchmark has, and the benchmarks that have some.
fn figures(benchmarks: &[Benchmark], wanted: &[Figure]) -> Table {
    let is_known =
        |figure: &Figure| benchmarks.iter().any(|benchmark| figure.of(benchmark).is_some());
    let known: Vec<_> = wanted.iter().copied().filter(is_known).collect();
    let mut table = Table::new(&["benchmark"]);
    table.headers.extend(known.iter().map(|figure| Cell::Word(figure.key())));
    for benchmark in benchmarks
        .iter()
        .filter(|benchmark| known.iter().any(|figure| figure.of(benchmark).is_some()))
    {
        let cells = known.iter().map(|figure| Cell::Figure(figure.show(figure.of(benchmark))));
        table.rows.push([Cell::text(&benchmark.name)].into_iter().chain(cells).collect());
    }
    table
}

fn profiles(benchmarks: &[Benchmark]) -> Table {
    let mut table = Table::new(&["benchmark", "share", "function"]);
    for benchmark in benchmarks {
        for (index, part) in benchmark.profile.iter().take(FUNCTIONS_SHOWN).enumerate() {
            let name = if index == 0 { Cell::text(&benchmark.name) } else { Cell::EMPTY };
            table.rows.push(vec![
                name,
                Cell::Figure(format!("{:.1}%", 100.0 * part.share)),
                Cell::text(&part.function),
            ]);
        }
    }
    table
}
