//! What a row opens to.

use maud::{Markup, html};

use super::axis::Axis;
use super::flames;
use super::parts::{facts, lines, table};
use crate::model::results::{Benchmark, Code, Comparison};
use crate::model::units;
use crate::render::view::report::Run;
use crate::render::view::table::{Cell, Table};
use crate::render::view::{comparisons, findings};
use crate::render::words::figures::{self, Figure};
use crate::render::words::{self, causes, verdicts};
use crate::sys::text::{counted, visible};

/// More rounds than this are thinned evenly.
const DOTS: usize = 200;
const FUNCTIONS_SHOWN: usize = 10;

fn spread(rounds: &[f64], show: fn(f64) -> String) -> Markup {
    let axis = Axis::for_ratios(rounds.iter().copied());
    let shown = rounds.iter().step_by(rounds.len().div_ceil(DOTS).max(1));
    html! {
        @if !rounds.is_empty() {
            h4 { "Spread of " (counted(rounds.len(), "round")) }
            .spread {
                svg aria-hidden="true" {
                    (axis.grid())
                    @for (index, &value) in shown.enumerate() { circle cx=(axis.at(value)) cy=(5 + index % 4 * 5) r="2.5" {} }
                }
                (axis.labels(show))
            }
        }
    }
}

fn code(code: &Code) -> Markup {
    let same = code.same_code_as.iter().map(|other| ("same code as", other.clone()));
    html! {
        h4 { (visible(&code.function)) }
        (facts(&words::code::facts(&code.summary).into_iter().chain(same).collect::<Vec<_>>()))
        (lines(&code.lines))
    }
}

pub fn benchmark(run: &Run, benchmark: &Benchmark) -> Markup {
    let mut known = vec![("time", findings::timed(benchmark))];
    known.extend(benchmark.median_sample_ns.map(|ns| ("median sample", units::time(ns))));
    if let Some(group) = benchmark.group.as_ref().filter(|_| benchmark.versus_fastest.is_some()) {
        let ratio = figures::estimate(benchmark.versus_fastest, units::ratio);
        known.push(("against the fastest", format!("{ratio} in {group}")));
    }
    known.extend(
        Figure::all()
            .filter_map(|figure| Some((figure.key(), figure.show(Some(figure.of(benchmark)?))))),
    );
    known.extend(benchmark.note.as_ref().map(|note| ("note", verdicts::explained(note))));
    let mut profile = Table::new(&["share", "function", "source"]);
    for part in benchmark.profile.iter().take(FUNCTIONS_SHOWN) {
        let share = Cell::Figure(format!("{:.1}%", 100.0 * part.share));
        profile.rows.push(vec![
            share,
            Cell::text(&part.function),
            Cell::Text(part.source.clone().unwrap_or_default()),
        ]);
    }
    html! {
        .inside {
            (facts(&known))
            (spread(&benchmark.forks_ns, units::time))
            (flames::graph(benchmark, None, &run.short_names))
            (table(&profile.without_empty_columns(), false))
            @if let Some(kernel) = &benchmark.code { (code(kernel)) }
        }
    }
}

pub fn comparison(run: &Run, row: &Comparison) -> Markup {
    let sides = run.sides(row);
    let mut known = findings::comparison_facts(run, row);
    known.extend(row.note.as_ref().map(|note| ("note", verdicts::explained(note))));
    known.extend(
        causes::caveat(&row.causes, row.sampled_code_changed)
            .map(|caveat| ("note", caveat.to_owned())),
    );
    let mut counts = Table::new(&["for one iteration", "base", "new", "change"]);
    for (figure, values) in sides.both().into_iter().flat_map(Figure::of_both) {
        counts.rows.push(comparisons::figure_cells(figure, values).into());
    }
    let mut rises = Table::new(&["function", "base", "new", ""]);
    for cause in &row.causes {
        let [base, new] = [cause.base_ns, cause.new_ns].map(|ns| Cell::Figure(units::time(ns)));
        rises.rows.push(vec![
            Cell::text(run.short_names.get(&cause.function)),
            base,
            new,
            Cell::Text(causes::remarks(cause, &run.short_names).join("; ")),
        ]);
    }
    html! {
        .inside {
            (facts(&known))
            (table(&counts, false))
            (spread(&row.fork_ratios, units::ratio))
            @if let Some(new) = sides.new { (flames::graph(new, sides.base, &run.short_names)) }
            (table(&rises, false))
            @if let Some(change) = row.code.as_ref().filter(|change| change.changed) {
                h4 { "From the base's machine code to the new" }
                (lines(&change.diff))
            } @else if let Some(kernel) = sides.new.and_then(|new| new.code.as_ref()) {
                (code(kernel))
            }
        }
    }
}
