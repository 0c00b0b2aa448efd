//! Charts made of rows that open.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::axis::Axis;
use super::details;
use super::parts::{badge, class};
use crate::model::results::{Benchmark, Comparison, Estimate, Verdict};
use crate::model::{names, units};
use crate::render::view::comparisons;
use crate::render::view::report::{Report, Run, full_name};
use crate::render::words::{figures, verdicts};
use crate::sys::text::visible;

fn reach(estimate: Option<Estimate>) -> impl Iterator<Item = f64> {
    estimate
        .into_iter()
        .flat_map(|estimate| [Some(estimate.median), estimate.low, estimate.high])
        .flatten()
}

/// A dot at the median, and whiskers over the interval.
fn mark(axis: &Axis, estimate: Estimate) -> Markup {
    html! {
        @if let Some((low, high)) = estimate.interval() {
            line .whisker x1=(axis.at(low)) x2=(axis.at(high)) y1="50%" y2="50%" {}
            @for end in [low, high] { line .whisker x1=(axis.at(end)) x2=(axis.at(end)) y1="25%" y2="75%" {} }
        }
        circle .median cx=(axis.at(estimate.median)) cy="50%" r="3.5" {}
    }
}

fn median(estimate: Option<Estimate>, show: fn(f64) -> String) -> Markup {
    html! { span title=[estimate.map(|known| figures::interval(known, show))] { (figures::median(estimate, show)) } }
}

/// A chart for each section of benchmarks that are not part of a comparison.
pub fn times(report: &Report) -> Markup {
    let mut sections = BTreeMap::<_, Vec<_>>::new();
    for run in report.runs.iter().filter(|run| !run.results.is_comparison()) {
        for benchmark in &run.results.benchmarks {
            sections
                .entry(names::split_section(&benchmark.name).0)
                .or_default()
                .push((run, benchmark));
        }
    }
    html! {
        @for (section, mut rows) in sections {
            @let () = rows.sort_by(|a, b| names::order(&a.1.name, &b.1.name));
            (time_chart(section, &rows))
        }
    }
}

fn time_chart(section: &str, rows: &[(&Run, &Benchmark)]) -> Markup {
    let axis = Axis::for_times(rows.iter().flat_map(|(_, benchmark)| reach(benchmark.time_ns)));
    fn probe(benchmark: &Benchmark) -> Option<&str> {
        names::split_section(&benchmark.name).1.split("::").next()
    }
    html! {
        section .chart {
            h2 { (visible(section)) }
            p .legend {
                "Time of one iteration, with its 95% interval" @if axis.logarithmic { ", on a logarithmic scale" } "."
            }
            .row { span {} (axis.labels(units::time)) span {} }
            @for family in rows.chunk_by(|a, b| probe(a.1) == probe(b.1)) {
                .family { @for (run, benchmark) in family { (time_row(&axis, run, benchmark)) } }
            }
        }
    }
}

fn time_row(axis: &Axis, run: &Run, benchmark: &Benchmark) -> Markup {
    html! {
        details data-name=(visible(&run.tagged(&benchmark.name))) {
            summary .row {
                span .name { (visible(&run.tagged(names::split_section(&benchmark.name).1))) }
                svg aria-hidden="true" {
                    (axis.grid())
                    @if let Some(time) = benchmark.time_ns {
                        @if !axis.logarithmic { rect .bar y="20%" height="60%" width=(axis.at(time.median)) {} }
                        (mark(axis, time))
                    }
                }
                span .figure {
                    @if let Some(note) = &benchmark.note {
                        (verdicts::brief(note))
                    } @else if benchmark.sampling.is_none() && benchmark.counts.is_some() && benchmark.time_ns.is_none() {
                        "counted only"
                    } @else {
                        (median(benchmark.time_ns, units::time))
                    }
                    @if let Some(ratio) = benchmark.versus_fastest { small { (units::ratio(ratio.median)) } }
                }
            }
            (details::benchmark(run, benchmark))
        }
    }
}

/// Every comparison's ratio, with the threshold drawn in.
pub fn ratios(run: &Run) -> Markup {
    let rows = &run.results.comparisons;
    let limit = 1.0 + run.results.threshold.unwrap_or(0.0);
    let axis = Axis::for_ratios(
        rows.iter()
            .flat_map(|row| reach(row.ratio))
            .chain(rows.iter().map(|row| run.limit(row)))
            .chain([limit, 1.0 / limit]),
    );
    html! {
        @if !rows.is_empty() {
            section .chart.ratios {
                h2 { (visible(&run.tagged(&format!("Against {}", run.base_label())))) }
                p .legend {
                    "New time over base time, with its interval. The solid line is no change, and the dashed \
                     line is the limit."
                }
                .row { span {} (axis.labels(units::ratio)) span {} }
                @for row in rows { (ratio_row(&axis, run, row)) }
            }
        }
    }
}

fn ratio_row(axis: &Axis, run: &Run, row: &Comparison) -> Markup {
    let times =
        run.sides(row).map(|side| figures::median(side.and_then(|side| side.time_ns), units::time));
    let is_faster = row.verdict == Verdict::Pass && run.is_gain(row);
    html! {
        details .(class(row.verdict)) data-name=(visible(&run.tagged(&full_name(&row.name, Some(&row.build))))) {
            summary .row {
                span .name { (visible(&comparisons::name(run, &row.name, &row.build))) }
                svg aria-hidden="true" {
                    (axis.grid()) (axis.rule(1.0, "unity")) (axis.rule(run.limit(row), "threshold"))
                    @if let Some(ratio) = row.ratio { (mark(axis, ratio)) }
                }
                span .times { @if row.ratio.is_some() { (times.base) " → " (times.new) } }
                span .figure {
                    @if row.ratio.is_some() { (median(row.ratio, units::ratio)) }
                    @if let Some(counter) = row.per { small { (figures::per(counter)) } }
                    small { @if is_faster { b .badge.pass { "▼ faster" } } @else { (badge(row.verdict)) } }
                }
                @if row.note.is_some() { small .remark { (comparisons::remark(run, row)) } }
                @if let Some(edited) = &row.edited { small .remark { (figures::edited(edited)) } }
            }
            (details::comparison(run, row))
        }
    }
}
