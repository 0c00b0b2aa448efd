//! Verdicts, and the notes beside them.

use crate::model::results::{Note, Presence, RuleKind, Verdict};
use crate::model::units;

pub fn verdict(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Error => "ERROR",
        Verdict::Fail => "FAIL",
        Verdict::Undecided => "UNDECIDED",
        Verdict::NotRun => "not run",
        Verdict::Accepted => "accepted",
        Verdict::ReportOnly => "report only",
        Verdict::Pass => "pass",
        Verdict::OutOfScope => "out of scope",
    }
}

pub fn kind(kind: RuleKind) -> &'static str {
    match kind {
        RuleKind::Time => "time",
        RuleKind::Count => "count",
        RuleKind::Code => "code",
    }
}

pub fn presence(presence: Presence) -> &'static str {
    match presence {
        Presence::Added => "added",
        Presence::Removed => "removed",
    }
}

/// A few words for a row, with none of the user's text.
pub fn brief(note: &Note) -> &'static str {
    match note {
        Note::Skipped => "skipped",
        Note::TooFast => "too fast to time",
        Note::VersusTooFast => "versus is too fast to time",
        Note::OptimisedAway => "probably optimised away",
        Note::ThreadsApart => "threads did not overlap",
        Note::MedianSlower { .. } => "slower in the median",
        Note::Crashed { .. } => "crashed",
        Note::OutOfBudget => "out of time",
        Note::AllocationsUnknown => "allocations unknown",
        Note::CostUnknown => "costs unknown",
        Note::CodeUnknown => "code cannot be followed",
        Note::CountsVary => "counts vary",
        Note::KnownBroken => "known to be broken",
        Note::NowFixed => "now fixed",
        Note::CountsLeftOut => "left out by --no-counts",
        Note::NeedsValgrind => "needs Valgrind",
        Note::TargetNotSelected => "its target is not selected by --bench",
        Note::OtherTarget { .. } => "for another platform",
        Note::OtherCompiler { .. } => "for another compiler",
    }
}

/// The cause and, where there is one, the next step. It fits on one line.
pub fn explained(note: &Note) -> String {
    match note {
        Note::Skipped => "skipped: the benchmark's function returned without running anything".to_owned(),
        Note::TooFast => "too fast to time: it takes no longer than an empty loop".to_owned(),
        Note::VersusTooFast => {
            "`versus` is too fast to time, so a ratio to it is meaningless; use a count rule or a code rule".to_owned()
        }
        Note::OptimisedAway => {
            "probably optimised away: it now takes no time at all; check that its work goes through black_box".to_owned()
        }
        Note::ThreadsApart => "its threads did not run at the same time; it needs a free core for each".to_owned(),
        Note::MedianSlower { ratio } => {
            format!("the mean is within the limit, but the median sample takes {}", units::ratio(*ratio))
        }
        Note::Crashed { message } => message.lines().next().unwrap_or_default().to_owned(),
        Note::OutOfBudget => "the time ran out before it was measured".to_owned(),
        Note::AllocationsUnknown => {
            "the global allocator is inlined, so its calls cannot be counted; mark its methods #[inline(never)]".to_owned()
        }
        Note::CostUnknown => "a limit could not be checked: instructions and allocations need Valgrind, and allocated \
             bytes need Divan's AllocProfiler; --no-counts leaves these limits out"
            .to_owned(),
        Note::CodeUnknown => "cannot tell: these instructions lead to code that cannot be followed".to_owned(),
        Note::CountsVary => "its counts differ from run to run, and break the limit only in some; fix its random seeds, or raise the limit".to_owned(),
        Note::NowFixed => "it holds with this compiler; narrow its `known_broken`, so that it stays fixed".to_owned(),
        Note::OtherTarget { wanted } => format!("only for {wanted}"),
        Note::OtherCompiler { wanted, found } => format!("only for rustc {wanted}, not {found}"),
        Note::KnownBroken | Note::CountsLeftOut | Note::NeedsValgrind | Note::TargetNotSelected => brief(note).to_owned(),
    }
}

/// What a crashed process printed last.
pub fn output(note: Option<&Note>) -> Vec<String> {
    match note {
        Some(Note::Crashed { message }) => message
            .lines()
            .skip(1)
            .map(|line| line.strip_prefix("    ").unwrap_or(line).to_owned())
            .collect(),
        _ => Vec::new(),
    }
}
