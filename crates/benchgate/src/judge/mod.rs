//! Verdicts, as pure functions of what was measured.

pub mod code;
pub mod cost;
pub mod count;
mod limit;
pub mod rank;
pub mod rise;
pub mod stats;
pub mod time;

use crate::model::results::{Check, Note, RuleResult, Verdict};
use crate::rules::Rule;

/// The result of a rule that was not measured, for the reason that `note` gives.
pub fn unmeasured(rule: &Rule, name: &str, versus: Option<&str>, note: Note) -> RuleResult {
    let verdict = note.verdict();
    RuleResult { note: Some(note), ..result(rule, name, versus, verdict) }
}

/// A rule's result for `name`, before any figures are added. `render` puts it into words.
pub fn result(rule: &Rule, name: &str, versus: Option<&str>, verdict: Verdict) -> RuleResult {
    RuleResult {
        kind: rule.kind,
        name: name.to_owned(),
        versus: versus.map(str::to_owned),
        pattern: rule.subject.as_str().to_owned(),
        verdict,
        measured: String::new(),
        limit: String::new(),
        estimate: None,
        forks: Vec::new(),
        offending: Vec::new(),
        why: rule.why.clone(),
        file: rule.file.clone(),
        line: rule.line,
        checks: rule
            .limits
            .iter()
            .map(|limit| Check { limit: limit.clone(), found: None })
            .collect(),
        note: None,
    }
}

fn pass_if(holds: bool) -> Verdict {
    if holds { Verdict::Pass } else { Verdict::Fail }
}
