//! Which reports reproduce with each compiler.

use anyhow::{Context, Result};
use benchgate::results::Benchmark;

use super::compilers::Compiler;
use super::page::{self, Table, row};
use crate::gate::Gate;

pub fn table(gate: &Gate, compilers: &[Compiler]) -> Result<Table> {
    let runs = Compiler::run_each(compilers, gate, "reports --counts --budget 5min")?;
    let mut table = vec![row("", runs.iter().map(|(heading, _)| heading))];
    let names = runs[0].1.results.benchmarks.iter().map(|benchmark| &benchmark.name);
    for report in names.filter_map(|name| name.strip_suffix("::reported")) {
        let [reported, twin] = ["reported", "twin"].map(|form| format!("{report}::{form}"));
        let mut cells = Vec::new();
        let mut was_fixed = false;
        for (_, timed) in &runs {
            let shows = reproduces(report, timed.benchmark(&reported)?, timed.benchmark(&twin)?)
                .with_context(|| format!("`{report}` was not counted"))?;
            let state = match (shows, was_fixed) {
                (true, true) => "**regressed**",
                (true, false) => "**reproduces**",
                (false, _) => "fixed",
            };
            was_fixed |= !shows;
            cells.push(format!("{state} {}", page::ratio(timed.ratio(&reported, &twin)?)));
        }
        table.push(row(link(report), cells));
    }
    Ok(table)
}

/// Whether the reported form still does more of what its report is about. Counts decide it, and
/// not times, since a call can hide a few instructions.
fn reproduces(report: &str, reported: &Benchmark, twin: &Benchmark) -> Option<bool> {
    let (own, twins) = (reported.counts?, twin.counts?);
    Some(match report.split_once("::reports::")? {
        (_, "checked_byte_loads") => reported.code.as_ref()?.summary.loads.contains_key(&1),
        (_, "float_stores" | "rc_clone_drop") => {
            let stores =
                |form: &Benchmark| Some(form.code.as_ref()?.summary.stores.values().sum::<usize>());
            stores(reported)? > stores(twin)?
        }
        (_, "compared_then_read") => {
            let reads_back =
                |form: &Benchmark| Some(form.code.as_ref()?.summary.loads.contains_key(&4));
            reads_back(reported)? && !reads_back(twin)?
        }
        ("acmp", _) => own.allocations? > twins.allocations?,
        _ => own.instructions > twins.instructions + 1.5,
    })
}

/// A report's source file cites its thread.
fn link(report: &str) -> String {
    let (suite, name) = report.split_once("::reports::").unwrap_or_default();
    let folder = if suite == "acmp" { "probes/reports" } else { "reports" };
    format!("{suite}: [`{name}`](../crates/{suite}/src/{folder}/{name}.rs)")
}
