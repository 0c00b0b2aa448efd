//! JUnit XML. An undecided case is an error and one that did not run is skipped: neither passes.

use anyhow::Result;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::view::findings::{self, Finding};
use super::view::report::Report;
use super::words::environment::Fact;
use super::words::{policy, verdicts};
use crate::model::names;
use crate::model::results::Verdict;
use crate::sys::text::visible;

pub fn render(report: &Report) -> Result<String> {
    let mut xml = quick_junit::Report::new("benchgate");
    for run in &report.runs {
        let mut suite = TestSuite::new(visible(&run.tagged("benchgate")));
        for fact in Fact::ALL {
            suite.add_property((
                fact.name(),
                visible(&fact.value(&run.results.environment)).as_str(),
            ));
        }
        for loosening in &run.results.loosened {
            let words = format!(
                "{}: {}",
                policy::relaxed(loosening.change),
                loosening.benchmarks.join(", ")
            );
            suite.add_property(("loosened", visible(&words).as_str()));
        }
        let findings = findings::all(run);
        for (finding, title) in findings.iter().zip(names::distinct(findings.iter().map(title))) {
            suite.add_test_case(case(finding, title));
        }
        xml.add_test_suite(suite);
    }
    Ok(xml.to_string()?)
}

/// Several rules can cover one benchmark, and readers key on the name.
fn title(finding: &Finding) -> String {
    visible(&match &finding.place {
        Some(place) => format!("{} ({place})", finding.name),
        None => finding.name.clone(),
    })
}

fn case(finding: &Finding, title: String) -> TestCase {
    let fact = |(name, value): &(&str, String)| match *name {
        "" => visible(value),
        _ => format!("{name}: {}", visible(value)),
    };
    let facts: Vec<_> = finding.facts.iter().map(fact).collect();
    let lines = finding.lines.iter().chain(&finding.acceptance).map(|line| visible(line));
    let details = facts.iter().cloned().chain(lines).collect::<Vec<_>>().join("\n");
    let mut status = match finding.verdict {
        Verdict::Pass | Verdict::Accepted | Verdict::ReportOnly => TestCaseStatus::success(),
        Verdict::Fail => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Verdict::Error | Verdict::Undecided => TestCaseStatus::non_success(NonSuccessKind::Error),
        Verdict::NotRun | Verdict::OutOfScope => TestCaseStatus::skipped(),
    };
    status.set_message(format!("{}; {}", verdicts::verdict(finding.verdict), facts.join("; ")));
    status.set_description(&details);
    let has_passed = matches!(status, TestCaseStatus::Success { .. });
    let mut case = TestCase::new(title, status);
    case.set_classname(visible(names::split_section(&finding.name).0));
    if has_passed {
        case.set_system_out(details);
    }
    case
}
