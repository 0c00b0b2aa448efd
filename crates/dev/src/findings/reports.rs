//! Which reports reproduce with each compiler, and what each then costs.

use anyhow::{Context, Result, bail};
use benchgate::results::{RuleResult, Verdict};

use super::compilers::Compiler;
use super::page::{self, row};
use crate::gate::Gate;

/// A pattern that is slower than its twin by less than this costs nothing that we could show.
const NO_COST: f64 = 1.05;

/// The table, and a line that sums up the last of `compilers`.
pub fn section(gate: &Gate, compilers: &[Compiler]) -> Result<String> {
    let checks = Compiler::run_each(compilers, gate, "check reports --counts")?;
    let runs = Compiler::run_each(compilers, gate, "run reports --budget 5min")?;
    let summed_up = runs.iter().rposition(|(heading, _)| !heading.contains("nightly"));
    let summed_up = summed_up.context("the default compiler is a nightly")?;

    let mut table = vec![row("", runs.iter().map(|(heading, _)| heading))];
    let mut costs = Vec::new();
    for reported in checks[0].1.results.rules.iter().map(|rule| &rule.name) {
        let report = reported.strip_suffix("::reported").context("a rule is not on a report")?;
        let mut cells = Vec::new();
        for (column, ((_, checked), (_, timed))) in checks.iter().zip(&runs).enumerate() {
            let rule = checked.results.rules.iter().find(|rule| rule.name == *reported);
            let cost = timed.ratio(reported, &format!("{report}::twin"))?;
            if reproduces(rule.with_context(|| format!("`{report}` has no rule"))?)? {
                cells.push(format!("**{}**", page::ratio(cost)));
                costs.extend((column == summed_up).then_some(cost));
            } else {
                cells.push(format!("fixed, {}", page::ratio(cost)));
            }
        }
        table.push(row(link(report), cells));
    }
    let costly = costs.iter().filter(|&&cost| cost >= NO_COST).count();
    Ok(format!(
        "{}\nOf these {}, {} reproduce, and {costly} of those cost 5% or more, with {}.\n",
        page::markdown(&table),
        table.len() - 1,
        costs.len(),
        runs[summed_up].1.machine(),
    ))
}

/// A report's rule states what its reporter expected.
fn reproduces(rule: &RuleResult) -> Result<bool> {
    match rule.verdict {
        Verdict::Pass => Ok(false),
        Verdict::Fail | Verdict::Accepted => Ok(true),
        other => bail!("the rule of `{}` gave {other:?}", rule.name),
    }
}

/// A report's source file cites its thread.
fn link(report: &str) -> String {
    let (suite, name) = report.split_once("::reports::").unwrap_or_default();
    let folder = if suite == "acmp" { "probes/reports" } else { "reports" };
    format!("{suite}: [`{name}`](../crates/{suite}/src/{folder}/{name}.rs)")
}
