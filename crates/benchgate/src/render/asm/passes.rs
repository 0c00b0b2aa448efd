//! What `asm --passes` and `asm --ir` print.

use similar::{Algorithm, DiffOp};

use crate::model::names::short_path;
use crate::model::passes::{Operations, Parting, Passes, Recompiled, Trace};
use crate::model::{Pair, lines, parting};
use crate::render::words::code;
use crate::sys::text::visible;

/// The width of each side's column, where two stand side by side.
const COLUMN: usize = 52;

fn heading<T>(side: &Recompiled<T>) -> String {
    let compiler = side.compiler.split(" (").next().unwrap_or_default();
    let forced = if side.is_forced { "; the build itself always inlines it" } else { "" };
    visible(&format!("{compiler}, {}, as one codegen unit without LTO{forced}", side.target))
}

pub fn ir(only: &Recompiled<Vec<String>>) -> String {
    let lines = only.found.iter().map(|line| visible(line) + "\n");
    format!("; {}: {}\n{}", visible(&only.function), heading(only), lines.collect::<String>())
}

pub fn ir_difference(labels: &Pair<String>, sides: Pair<&Recompiled<Vec<String>>>) -> String {
    let lines = lines::unified(sides.map(|side| &side.found[..]));
    format!(
        "{}:\n--- {}: {}\n+++ {}: {}\n{}",
        visible(&sides.new.function),
        visible(&labels.base),
        heading(sides.base),
        visible(&labels.new),
        heading(sides.new),
        if !lines.is_empty() {
            super::listings::diff(&lines)
        } else {
            "The IR is the same.\n".into()
        }
    )
}

fn figures(operations: &Operations) -> [(&'static str, String); 4] {
    [
        ("loads", code::by_width(&operations.loads)),
        ("stores", code::by_width(&operations.stores)),
        ("vector operations", operations.vector_operations.to_string()),
        ("allocations", operations.allocations.to_string()),
    ]
}

fn short_names<'a>(paths: impl Iterator<Item = &'a String>) -> Vec<String> {
    paths.map(|path| short_path(path)).collect()
}

fn state(operations: &Operations) -> Vec<String> {
    let mut all = Vec::from(figures(operations));
    all.push(("calls", code::first_few(&short_names(operations.calls.iter()))));
    all.retain(|(_, value)| value != "0" && value != "none");
    if all.is_empty() {
        return vec!["no loads, stores or calls".to_owned()];
    }
    all.into_iter().map(|(name, value)| format!("{name} {value}")).collect()
}

/// What the step with this index changed.
fn changes(passes: &Passes, index: usize) -> Vec<String> {
    let (before, after) = (passes.after(index), passes.after(index + 1));
    let both = figures(before).into_iter().zip(figures(after)).filter(|(old, new)| old != new);
    let mut all: Vec<_> =
        both.map(|((name, old), (_, new))| format!("{name} {old} → {new}")).collect();
    let added = short_names(after.calls.difference(&before.calls));
    all.extend(code::call_changes(&added, &short_names(before.calls.difference(&after.calls))));
    all
}

/// A row's name, and the lines that each side has in it.
type Row<'a> = (&'a str, Vec<Vec<String>>);

fn table(rows: &[Row]) -> String {
    let width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    let mut out = String::new();
    for (name, sides) in rows {
        let column = if sides.len() > 1 { COLUMN } else { 2 * COLUMN };
        let options = textwrap::Options::new(column).subsequent_indent("  ");
        let options = options.word_splitter(textwrap::WordSplitter::NoHyphenation);
        let wrap = |line: &String| {
            Vec::from_iter(textwrap::wrap(&visible(line), &options).into_iter().map(String::from))
        };
        let cells =
            Vec::from_iter(sides.iter().map(|lines| Vec::from_iter(lines.iter().flat_map(wrap))));
        for index in 0..cells.iter().map(Vec::len).max().unwrap_or(0).max(1) {
            let mut line =
                format!("{:width$}", if index == 0 { visible(name) } else { String::new() });
            for cell in &cells {
                line += &format!("  {:column$}", cell.get(index).map_or("", String::as_str));
            }
            out += line.trim_end();
            out.push('\n');
        }
    }
    out
}

fn last_rows<'a>(sides: &[&Trace]) -> Vec<Row<'a>> {
    let mut rows =
        vec![("at the end", sides.iter().map(|side| state(side.passes.end())).collect())];
    if sides.iter().any(|side| !side.remarks.is_empty()) {
        rows.push(("LLVM's remarks", sides.iter().map(|side| side.remarks.clone()).collect()));
    }
    rows
}

pub fn trace(only: &Recompiled<Trace>) -> String {
    let passes = &only.found.passes;
    let mut rows = vec![("from rustc", vec![state(&passes.start)])];
    let steps = passes.steps.iter().enumerate();
    rows.extend(steps.map(|(index, step)| (&*step.pass, vec![changes(passes, index)])));
    rows.extend(last_rows(&[&only.found]));
    format!("{}: {}\n\n{}", visible(&only.function), heading(only), table(&rows))
}

pub fn side_by_side(labels: &Pair<String>, sides: Pair<&Recompiled<Trace>>) -> String {
    let passes = sides.map(|side| &side.found.passes);
    let names = passes.map(|passes| Vec::from_iter(passes.steps.iter().map(|step| &*step.pass)));
    let mut rows = vec![
        (
            "",
            vec![
                vec![labels.base.clone(), heading(sides.base)],
                vec![labels.new.clone(), heading(sides.new)],
            ],
        ),
        ("from rustc", vec![state(&passes.base.start), state(&passes.new.start)]),
    ];
    for run in similar::capture_diff_slices(Algorithm::Myers, &names.base, &names.new) {
        let (base, new) = (run.old_range(), run.new_range());
        if let DiffOp::Equal { .. } = run {
            let both =
                |(a, b)| (names.new[b], vec![changes(passes.base, a), changes(passes.new, b)]);
            rows.extend(base.zip(new).map(both));
        } else {
            rows.extend(base.map(|a| (names.base[a], vec![changes(passes.base, a), vec![]])));
            rows.extend(new.map(|b| (names.new[b], vec![vec![], changes(passes.new, b)])));
        }
    }
    rows.extend(last_rows(&[&sides.base.found, &sides.new.found]));
    format!("{}:\n\n{}\n{}", visible(&sides.new.function), table(&rows), conclusion(labels, passes))
}

fn conclusion(labels: &Pair<String>, passes: Pair<&Passes>) -> String {
    let Some(Parting { first, for_good }) = parting::find(passes) else {
        return "Both builds take the same steps.\n".to_owned();
    };
    let next_steps = |at: Pair<usize>| -> String {
        let sides = [(&labels.base, passes.base, at.base), (&labels.new, passes.new, at.new)];
        let next = sides.map(|(label, passes, taken)| match passes.steps.get(taken) {
            Some(step) => format!("{label}: {}: {}", step.pass, changes(passes, taken).join("; ")),
            None => format!("{label}: no further change"),
        });
        next.map(|line| format!("  {}\n", visible(&line))).concat()
    };
    let mut out = match first {
        Some(at) => format!("The builds first part here:\n{}", next_steps(at)),
        None => "The builds differ from the start, in the IR that rustc makes.\n".to_owned(),
    };
    out.extend(
        for_good.map(|at| {
            format!("They agree again later, and part for good here:\n{}", next_steps(at))
        }),
    );
    out
}
