//! The tables of a `compare`.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::report::{Run, full_name};
use super::table::{Cell, Section, Table};
use crate::model::results::{Benchmark, Comparison, Edited, Verdict};
use crate::model::{Pair, units};
use crate::render::words::figures::{self, Figure};
use crate::render::words::{policy, verdicts};
use crate::sys::text::counted;

const SPEED_UPS_SHOWN: usize = 3;

pub fn sections(run: &Run) -> Vec<Section> {
    vec![
        Section::charted("Comparisons", times(run)),
        Section::new("Changed counts and memory", changed_figures(run)),
        Section::charted("Changed kernels", changed_kernels(run)),
        Section::new("Not checked against the old library", unchecked(run)),
        Section::new("On one side only", unmatched(run)),
        Section::new("Accepted", accepted(run)),
        Section::new("This change loosens the policy", loosened(run)),
        Section::charted("Largest speed-ups", speed_ups(run)),
    ]
}

/// A word or two beside the verdict.
pub fn remark(run: &Run, row: &Comparison) -> &'static str {
    match &row.note {
        Some(note) => verdicts::brief(note),
        None if run.is_gain(row) => "faster",
        None if run.is_loss(row) || row.verdict == Verdict::Accepted => "slower",
        None if row.verdict == Verdict::Fail => "costs more",
        None => "",
    }
}

/// A row's name, with its build if there are several.
pub fn name(run: &Run, name: &str, build: &str) -> String {
    full_name(name, (run.results.builds.len() > 2).then_some(build))
}

fn time(side: Option<&Benchmark>) -> Cell {
    Cell::Figure(figures::median(side.and_then(|side| side.time_ns), units::time))
}

/// A row for each benchmark, and a group of columns for each new build.
fn times(run: &Run) -> Table {
    let rows = &run.results.comparisons;
    let mut builds =
        Vec::from_iter(run.results.builds.iter().skip(1).map(|side| side.label.as_str()));
    if builds.is_empty() {
        builds.extend(rows.first().map(|row| row.build.as_str()));
    }
    let mut table = Table::new(&["benchmark"]);
    table.headers.push(Cell::text(run.base_label()));
    for build in &builds {
        table.headers.push(Cell::text(*build));
        table.headers.extend(
            ["ratio", "", "verdict", "", "", "limit", "kernel", "throughput"].map(Cell::Word),
        );
    }

    let by_build: HashMap<_, _> = rows.iter().map(|row| ((&*row.name, &*row.build), row)).collect();
    let mut seen = HashSet::new();
    for first in rows.iter().filter(|row| seen.insert(&row.name)) {
        let mut cells = vec![Cell::text(&first.name), time(run.sides(first).base)];
        for build in &builds {
            match by_build.get(&(&*first.name, *build)) {
                Some(row) => cells.extend(columns(run, row)),
                None => cells.extend([Cell::Word("removed")].into_iter().chain([Cell::EMPTY; 8])),
            }
        }
        table.rows.push(cells);
    }
    table.without_empty_columns()
}

fn columns(run: &Run, row: &Comparison) -> [Cell; 9] {
    let new = run.sides(row).new;
    [
        time(new),
        Cell::Figure(
            row.ratio.map(|_| figures::estimate(row.ratio, units::ratio)).unwrap_or_default(),
        ),
        Cell::Word(row.per.map_or("", figures::per)),
        Cell::Verdict(row.verdict),
        Cell::Word(remark(run, row)),
        Cell::Text(row.edited.as_ref().map(figures::edited).unwrap_or_default()),
        Cell::Figure(row.threshold.map(units::percent).unwrap_or_default()),
        Cell::Word(
            row.code.as_ref().map_or("", |code| if code.changed { "changed" } else { "same" }),
        ),
        Cell::Figure(new.map(figures::throughput).unwrap_or_default()),
    ]
}

/// The figure's name, both its values, and the change.
pub fn figure_cells(figure: Figure, values: Pair<Option<f64>>) -> [Cell; 4] {
    [
        Cell::Word(figure.key()),
        Cell::Figure(figure.show(values.base)),
        Cell::Figure(figure.show(values.new)),
        Cell::Figure(values.both().map(figures::change).unwrap_or_default()),
    ]
}

fn changed_figures(run: &Run) -> Table {
    let mut table = Table::new(&["benchmark", "for one iteration", "base", "new", "change"]);
    for row in &run.results.comparisons {
        let all = run.sides(row).both().into_iter().flat_map(Figure::of_both);
        for (figure, values) in all.filter(|(figure, values)| figure.differs(*values)) {
            let name = Cell::Text(name(run, &row.name, &row.build));
            table.rows.push([name].into_iter().chain(figure_cells(figure, values)).collect());
        }
    }
    table
}

pub fn speed_ups(run: &Run) -> Table {
    let mut table = Table::new(&["benchmark", "base", "new", "ratio", ""]);
    for (row, ratio) in run.gains().into_iter().take(SPEED_UPS_SHOWN) {
        let sides = run.sides(row).map(time);
        table.rows.push(vec![
            Cell::Text(name(run, &row.name, &row.build)),
            sides.base,
            sides.new,
            Cell::Figure(units::ratio(ratio)),
            Cell::Word(row.per.map_or("", figures::per)),
        ]);
    }
    table.without_empty_columns()
}

fn changed_kernels(run: &Run) -> Table {
    let mut table = Table::new(&["benchmark", "change"]);
    for row in &run.results.comparisons {
        if let Some(code) = row.code.as_ref().filter(|code| code.changed) {
            table
                .rows
                .push(vec![Cell::Text(name(run, &row.name, &row.build)), Cell::text(&code.how)]);
        }
    }
    table
}

/// A row for each reason, since a whole target usually has the same.
fn unchecked(run: &Run) -> Table {
    let edited = run.results.comparisons.iter().filter_map(|row| match &row.edited {
        Some(Edited::Unchecked { why }) => Some((why, &row.name)),
        _ => None,
    });
    let added =
        run.results.unmatched.iter().filter_map(|row| Some((row.unchecked.as_ref()?, &row.name)));
    let mut by_reason = BTreeMap::<_, Vec<_>>::new();
    edited
        .chain(added)
        .for_each(|(why, name)| by_reason.entry(why).or_default().push(name.clone()));
    let mut table = Table::new(&["edited benchmarks", "why"]);
    table.rows.extend(
        by_reason.into_iter().map(|(why, names)| vec![Cell::Text(few_of(&names)), Cell::text(why)]),
    );
    table
}

fn few_of(names: &[String]) -> String {
    match names {
        [first, others @ ..] if others.len() > 2 => {
            format!("{first} and {}", counted(others.len(), "other"))
        }
        few => few.join(", "),
    }
}

fn unmatched(run: &Run) -> Table {
    let mut table = Table::new(&["benchmark", "change", "build", "time", "verdict"]);
    for row in &run.results.unmatched {
        table.rows.push(vec![
            Cell::text(&row.name),
            Cell::Word(verdicts::presence(row.change)),
            Cell::text(&row.build),
            run.benchmark(&row.build, &row.name).map_or(Cell::EMPTY, |added| time(Some(added))),
            row.verdict.map_or(Cell::EMPTY, Cell::Verdict),
        ]);
    }
    table.without_empty_columns()
}

fn accepted(run: &Run) -> Table {
    let slower = run
        .results
        .comparisons
        .iter()
        .map(|row| (&row.name, &row.build, Some(row.verdict), &row.accepted));
    let removed =
        run.results.unmatched.iter().map(|row| (&row.name, &row.build, row.verdict, &row.accepted));
    let mut table = Table::new(&["benchmark", "why"]);
    for (bench, build, verdict, why) in slower.chain(removed) {
        if let (Some(Verdict::Accepted), Some(why)) = (verdict, why) {
            table.rows.push(vec![Cell::Text(name(run, bench, build)), Cell::text(why)]);
        }
    }
    table
}

fn loosened(run: &Run) -> Table {
    let mut table = Table::new(&["benchmarks", "change"]);
    for loosening in &run.results.loosened {
        let benchmarks = few_of(&loosening.benchmarks);
        let change = Cell::Text(policy::relaxed(loosening.change));
        table.rows.push(vec![Cell::Text(name(run, &benchmarks, &loosening.build)), change]);
    }
    table
}
