//! Machine code, alone or against that of another build.

use anstyle::{AnsiColor, Style};

use crate::model::assembly::{Annotated, Difference, Line};
use crate::model::results::{Code, Share};
use crate::model::{Pair, units};
use crate::render::words::code;
use crate::sys::text::{counted, visible};

/// A sampled function with more instructions than this folds to its hot regions.
const LONGEST_UNFOLDED: usize = 60;
/// The instructions shown before and after a hot one.
const CONTEXT: usize = 3;
/// An instruction is hot from this share of its function's time.
const HOT: f64 = 0.01;
const FUNCTIONS_LISTED: usize = 10;

pub fn function(function: &Annotated) -> String {
    listing(function, false)
}

pub fn hottest(bench: &str, profile: &[Share], functions: &[Annotated]) -> String {
    let listings = functions.iter().map(|function| listing(function, true));
    [shares(bench, profile)].into_iter().chain(listings).collect::<Vec<_>>().join("\n")
}

pub fn differences(labels: &Pair<String>, functions: &[Difference]) -> String {
    Vec::from_iter(functions.iter().map(|function| difference(labels, function))).join("\n")
}

fn shares(bench: &str, profile: &[Share]) -> String {
    let mut out = format!("Where {} spends its time:\n", visible(bench));
    for Share { function, share, source } in profile.iter().take(FUNCTIONS_LISTED) {
        let source = source.as_ref().map(|source| format!("  {source}")).unwrap_or_default();
        out += &format!("{:5.1}%  {}\n", 100.0 * share, visible(&format!("{function}{source}")));
    }
    out
}

fn listing(function: &Annotated, may_fold: bool) -> String {
    let lines = &function.lines;
    let executed: Option<f64> = lines.iter().map(|line| line.executions).sum();
    let time_share: Option<f64> = lines.iter().map(|line| line.time_share).sum();
    let is_hot = |line: &Line| {
        line.time_share.zip(time_share).is_some_and(|(own, all)| own > 0.0 && own >= HOT * all)
    };
    let is_folded = |index: usize| {
        let around = &lines[index.saturating_sub(CONTEXT)..lines.len().min(index + CONTEXT + 1)];
        may_fold && lines.len() > LONGEST_UNFOLDED && !around.iter().any(is_hot)
    };

    let mut out = format!("{}:\n", visible(&function.code.function));
    let indices = Vec::from_iter(0..lines.len());
    for region in indices.chunk_by(|&a, &b| is_folded(a) == is_folded(b)) {
        if is_folded(region[0]) {
            out += &format!("          … {}\n", counted(region.len(), "instruction"));
            continue;
        }
        let mut source = None;
        for line in region.iter().map(|&index| &lines[index]) {
            out.extend(line.label.iter().map(|label| format!("{label}:\n")));
            if line.source.is_some() && line.source != source {
                source.clone_from(&line.source);
                out.extend(
                    source.iter().map(|source| format!("          ; {}\n", visible(source))),
                );
            }
            out += &format!("{}    {}\n", margin(line, executed), visible(&line.text));
        }
    }
    out.push('\n');
    out += &summary(&function.code);
    out.extend(
        time_share
            .map(|share| fact("time", &format!("{:.1}%, excluding its callees", 100.0 * share))),
    );
    out.extend(executed.map(|all| {
        fact("executed", &format!("{} an iteration, excluding its callees", units::count(all)))
    }));
    out
}

/// Its share of the time, and then its share and number of the executions.
fn margin(line: &Line, executed: Option<f64>) -> String {
    let time = line
        .time_share
        .map(|share| if share > 0.0 { format!("{:5.1}%", 100.0 * share) } else { " ".repeat(6) });
    let runs = line.executions.zip(executed).map(|(runs, all)| match runs {
        0.0 => " ".repeat(16),
        _ => format!("{:5.1}% {:>9}", 100.0 * runs / all, units::count(runs)),
    });
    time.into_iter().chain(runs).collect::<Vec<_>>().join(" ")
}

fn fact(name: &str, value: &str) -> String {
    format!("{name:<21}{}\n", visible(value))
}

fn summary(code: &Code) -> String {
    let facts = code::facts(&code.summary).into_iter().map(|(name, value)| fact(name, &value));
    facts.chain(code.same_code_as.iter().map(|other| fact("same code as", other))).collect()
}

/// A unified diff, in colour.
pub(super) fn diff(lines: &[String]) -> String {
    let styled = |line: &String| {
        let style = match line.chars().next() {
            Some('-') => AnsiColor::Red.on_default(),
            Some('+') => AnsiColor::Green.on_default(),
            _ => Style::new(),
        };
        format!("{style}{}{style:#}\n", visible(line))
    };
    lines.iter().map(styled).collect()
}

fn difference(labels: &Pair<String>, difference: &Difference) -> String {
    let Difference { function, code, change } = difference;
    let mut out = format!(
        "{}:\n--- {}\n+++ {}\n",
        visible(function),
        visible(&labels.base),
        visible(&labels.new)
    );
    out += &diff(&change.diff);
    out += if change.changed { "\n" } else { "The machine code is the same.\n\n" };
    let Some(facts) =
        code.as_ref().map(|code| code.as_ref().map(|code| code::facts(&code.summary))).both()
    else {
        let label = if code.base.is_some() { &labels.base } else { &labels.new };
        return out
            + &format!(
                "Only {} has this function; the other build may have inlined it.\n",
                visible(label)
            );
    };
    for ((name, before), (_, after)) in facts.base.into_iter().zip(facts.new) {
        out += &fact(name, &if before == after { before } else { format!("{before} → {after}") });
    }
    out
}
