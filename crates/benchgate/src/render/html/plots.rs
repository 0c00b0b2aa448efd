//! Time against a numeric argument, with a line for each implementation.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::axis::Axis;
use crate::model::{names, units};
use crate::render::view::report::{Report, full_name};
use crate::sys::text::visible;

/// As many as there are colours and dashes to tell apart. More go into a further plot.
const LINES_IN_A_PLOT: usize = 8;
const MOST_TICKS: usize = 6;

/// Each point is an argument and a time in nanoseconds.
type Lines = BTreeMap<String, Vec<(f64, f64)>>;

pub fn all(report: &Report) -> Markup {
    let mut sections = BTreeMap::<_, Lines>::new();
    for run in &report.runs {
        for benchmark in &run.results.benchmarks {
            let Some((function, argument)) = benchmark.name.rsplit_once("::") else { continue };
            let argument =
                argument.parse::<f64>().ok().filter(|number| number.is_finite() && *number >= 0.0);
            let (section, implementation) = names::split_section(function);
            let label = run.tagged(&full_name(implementation, benchmark.build.as_deref()));
            if let Some(point) = argument.zip(benchmark.time_ns.map(|time| time.median)) {
                sections.entry(section).or_default().entry(label).or_default().push(point);
            }
        }
    }
    let mut plots = Vec::new();
    for (section, lines) in sections {
        let mut lines: Vec<_> = lines.into_iter().filter(|(_, points)| points.len() > 1).collect();
        lines.iter_mut().for_each(|(_, points)| points.sort_by(|a, b| a.0.total_cmp(&b.0)));
        plots.extend(lines.chunks(LINES_IN_A_PLOT).map(|lines| plot(section, lines)));
    }
    html! { @if !plots.is_empty() { section { h2 { "Time against the argument" } .plots { @for plot in plots { (plot) } } } } }
}

fn plot(section: &str, lines: &[(String, Vec<(f64, f64)>)]) -> Markup {
    let points = || lines.iter().flat_map(|(_, points)| points);
    // An argument of 0 has no place on a logarithmic axis, so it is drawn at a half.
    let place = |argument: f64| if argument == 0.0 { 0.5 } else { argument };
    let across = Axis::for_ratios(points().map(|point| place(point.0)));
    let up = Axis::for_ratios(points().map(|point| point.1));
    let (x, y) = (|argument| across.at(place(argument)), |ns| up.down_at(ns));
    let mut arguments: Vec<_> = points().map(|point| point.0).collect();
    arguments.sort_by(f64::total_cmp);
    arguments.dedup();
    let names =
        lines.iter().map(|(label, _)| format!("{section}::{label}")).collect::<Vec<_>>().join(" ");
    html! {
        figure data-name=(visible(&names)) {
            figcaption { b { (visible(section)) } " " small { "both axes are logarithmic" } }
            svg .plot role="img" aria-label="Time against the argument" {
                @for &tick in up.ticks() {
                    line .grid x1="0" x2="100%" y1=(y(tick)) y2=(y(tick)) {}
                    text .up x="-6" y=(y(tick)) { (Axis::short(tick, units::time)) }
                }
                @for &argument in arguments.iter().step_by(arguments.len().div_ceil(MOST_TICKS)) {
                    text .across x=(x(argument)) y="100%" dy="14" { (argument) }
                }
                @for (index, (label, points)) in lines.iter().enumerate() {
                    g .(format!("series{index}")) {
                        @for pair in points.windows(2) {
                            line x1=(x(pair[0].0)) y1=(y(pair[0].1)) x2=(x(pair[1].0)) y2=(y(pair[1].1)) {}
                        }
                        @for &(argument, ns) in points {
                            circle cx=(x(argument)) cy=(y(ns)) r="3" {
                                title { (visible(label)) " at " (argument) ": " (units::time(ns)) }
                            }
                        }
                    }
                }
            }
            ul .key { @for (index, (label, _)) in lines.iter().enumerate() {
                li { svg .(format!("series{index}")) aria-hidden="true" { line x2="100%" y1="50%" y2="50%" {} } (visible(label)) }
            } }
        }
    }
}
