//! Flame graphs: a box for each function, as wide as its share of the time, above its caller's.

use std::collections::{BTreeMap, HashMap};

use maud::{Markup, html};

use crate::model::results::Benchmark;
use crate::model::units;
use crate::render::words::functions::ShortNames;
use crate::sys::text::visible;

/// Anything narrower could not be seen.
const NARROWEST: f64 = 0.004;
const DEEPEST: usize = 48;
/// A box is coloured once its time has changed by this share of the whole.
const NOTABLE_CHANGE: f64 = 0.02;

#[derive(Default)]
struct Frame<'a> {
    share: f64,
    callees: BTreeMap<&'a str, Frame<'a>>,
}

struct Graph<'a> {
    names: &'a ShortNames,
    total_ns: f64,
    /// In a comparison: the base's time in each function, with its callees.
    base_ns: Option<HashMap<Vec<&'a str>, f64>>,
}

/// With a `base`, colours show where the time rose and fell.
pub fn graph(benchmark: &Benchmark, base: Option<&Benchmark>, names: &ShortNames) -> Markup {
    let mut root = Frame::default();
    for stack in &benchmark.stacks {
        root.share += stack.share;
        let mut frame = &mut root;
        for function in stack.functions.iter().take(DEEPEST) {
            frame = frame.callees.entry(function).or_default();
            frame.share += stack.share;
        }
    }
    let graph = Graph {
        names,
        total_ns: time_ns(benchmark),
        base_ns: base.filter(|base| !base.stacks.is_empty()).map(by_path),
    };
    html! {
        @if !benchmark.stacks.is_empty() {
            h4 { "Where the time goes" }
            p .legend {
                "Callers are below their callees, and a box is as wide as its share of the time."
                @if graph.base_ns.is_some() { " This is the new build: ▲ marks more time than in the base, and ▼ less." }
            }
            .flames { (graph.callees(&root, &[])) }
        }
    }
}

fn time_ns(benchmark: &Benchmark) -> f64 {
    benchmark.time_ns.map_or(0.0, |time| time.median)
}

fn by_path(benchmark: &Benchmark) -> HashMap<Vec<&str>, f64> {
    let mut times = HashMap::new();
    for stack in &benchmark.stacks {
        let mut path = Vec::new();
        for function in stack.functions.iter().take(DEEPEST) {
            path.push(function.as_str());
            *times.entry(path.clone()).or_default() += stack.share * time_ns(benchmark);
        }
    }
    times
}

impl<'a> Graph<'a> {
    fn callees(&self, caller: &Frame<'a>, path: &[&'a str]) -> Markup {
        html! { .callees {
            @for (&function, frame) in caller.callees.iter().filter(|(_, frame)| frame.share >= NARROWEST) {
                @let path = [path, &[function]].concat();
                .frame style=(format!("width:{:.2}%", 100.0 * frame.share / caller.share)) {
                    (self.label(function, frame.share, &path))
                    (self.callees(frame, &path))
                }
            }
        } }
    }

    fn label(&self, function: &str, share: f64, path: &[&'a str]) -> Markup {
        let ns = share * self.total_ns;
        let base_ns = self.base_ns.as_ref().map(|times| times.get(path).copied().unwrap_or(0.0));
        let (class, sign) = match base_ns.map(|base_ns| (ns - base_ns) / self.total_ns) {
            Some(change) if change > NOTABLE_CHANGE => ("rose", "▲ "),
            Some(change) if change < -NOTABLE_CHANGE => ("fell", "▼ "),
            _ => ("level", ""),
        };
        let before =
            base_ns.map(|base_ns| format!("{} → ", units::time(base_ns))).unwrap_or_default();
        let title =
            format!("{}: {before}{} ({:.1}%)", visible(function), units::time(ns), 100.0 * share);
        html! { span .(class) title=(title) { (sign) (visible(self.names.get(function))) } }
    }
}
