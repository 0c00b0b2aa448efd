//! The exit code.

use std::process::{ExitCode, ExitStatus};

use crate::model::results::Verdict;

/// How the command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    /// Everything asked for was measured, and holds.
    Holds = 0,
    /// A rule is broken, or a benchmark is slower than the threshold allows, or is gone.
    Broken = 1,
    /// Bad input, a failed build, a crash, an unknown name, or nothing selected.
    CouldNotJudge = 2,
    /// Nothing is broken, but the budget ended too soon for a verdict.
    Undecided = 3,
    /// Stopped by Ctrl-C or a termination signal.
    Interrupted = 130,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// Reads how a child ended. Any code that is not one of ours means that it could not judge.
impl From<ExitStatus> for Exit {
    fn from(status: ExitStatus) -> Self {
        let known = [Self::Holds, Self::Broken, Self::Undecided, Self::Interrupted];
        known
            .into_iter()
            .find(|&exit| status.code() == Some(exit as i32))
            .unwrap_or(Self::CouldNotJudge)
    }
}

impl From<Verdict> for Exit {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Pass | Verdict::Accepted | Verdict::ReportOnly => Self::Holds,
            Verdict::Fail => Self::Broken,
            Verdict::Undecided => Self::Undecided,
            Verdict::Error | Verdict::NotRun | Verdict::OutOfScope => Self::CouldNotJudge,
        }
    }
}
