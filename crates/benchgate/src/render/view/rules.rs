//! The table of a `check`.

use super::table::{Cell, Table};
use crate::model::results::{Note, RuleKind, RuleResult, Verdict};
use crate::render::words::verdicts;

/// A family gets one row for all its members that have no figure of their own to show.
pub fn table(rules: &[RuleResult]) -> Table {
    let mut table = Table::new(&["verdict", "kind", "subject", "measured", "limit"]);
    let mut sorted = Vec::from_iter(rules);
    sorted.sort_by_key(|rule| rule.verdict);
    for family in sorted.chunk_by(|a, b| share_a_row(a, b)) {
        let rule = family[0];
        table.rows.push(vec![
            Cell::Verdict(rule.verdict),
            Cell::Word(verdicts::kind(rule.kind)),
            Cell::Text(subject(family)),
            Cell::Text(measured(family)),
            Cell::text(&rule.limit),
        ]);
    }
    table
}

fn share_a_row(a: &RuleResult, b: &RuleResult) -> bool {
    let is_quiet =
        a.verdict == Verdict::NotRun || (a.verdict == Verdict::Pass && a.kind != RuleKind::Time);
    is_quiet
        && (a.verdict, &a.note, &a.file, a.line, &a.pattern)
            == (b.verdict, &b.note, &b.file, b.line, &b.pattern)
}

fn subject(family: &[&RuleResult]) -> String {
    match (family, &family[0].versus) {
        ([rule], Some(versus)) => format!("{} vs {}", rule.name, shorten(versus, &rule.name)),
        ([rule], None) => rule.name.clone(),
        _ => family[0].pattern.clone(),
    }
}

fn measured(family: &[&RuleResult]) -> String {
    let rule = family[0];
    let are_alike = family.iter().all(|other| other.measured == rule.measured);
    if let Some(note @ (Note::KnownBroken | Note::NowFixed)) = &rule.note {
        return verdicts::brief(note).to_owned();
    }
    match (family.len(), rule.kind, rule.verdict) {
        // A summary of machine code is too long for a row; a failure shows it below.
        (1, RuleKind::Code, Verdict::Pass) => "holds".to_owned(),
        (1, RuleKind::Code, Verdict::Fail) => "broken".to_owned(),
        (1, ..) => rule.measured.clone(),
        (members, RuleKind::Count | RuleKind::Time, _) if are_alike => {
            format!("all {members}: {}", rule.measured)
        }
        (members, ..) => format!("all {members} hold"),
    }
}

/// `name`, without the leading segments that it shares with `beside`.
fn shorten<'a>(name: &'a str, beside: &str) -> &'a str {
    let ends = name.match_indices("::").map(|(at, _)| at + 2);
    &name[ends.take_while(|&end| beside.starts_with(&name[..end])).last().unwrap_or(0)..]
}
