//! One self-contained page. Maud escapes all text; the only raw parts are our style and script.

mod axis;
mod charts;
mod details;
mod flames;
mod parts;
mod plots;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::view::comparisons;
use super::view::document::Document;
use super::view::findings::Finding;
use super::view::report::Report;
use super::words::environment::Fact;
use crate::model::results::Side;
use crate::sys::text::visible;
use parts::{badge, class, table};

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

pub fn render(report: &Report) -> String {
    let document = Document::of(report);
    let subject = visible(&subject(report));
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (subject) " · " (document.headline) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                p .subject { (subject) }
                h1 class=(class(document.verdict)) { (document.headline) }
                label .filter { "Filter " input #filter type="search" placeholder="words of a name"; }
                @if !document.findings.is_empty() {
                    section #findings {
                        h2 { "Needs attention" }
                        @for each in &document.findings { (finding(each)) }
                        @for acceptance in &document.acceptances {
                            details {
                                summary .legend { "▸ " (acceptance.introduction(visible)) }
                                (parts::lines(&acceptance.lines))
                            }
                        }
                    }
                }
                @for run in &report.runs {
                    @let speed_ups = comparisons::speed_ups(run);
                    @if !speed_ups.rows.is_empty() {
                        section { h2 { "Largest speed-ups" } (table(&speed_ups, true)) }
                    }
                    (charts::ratios(run))
                }
                (plots::all(report))
                (charts::times(report))
                @for section in document.sections.iter().filter(|section| !section.is_charted) {
                    section { h2 { (section.title) } (table(&section.table, true)) }
                }
                p #nothing hidden { "Nothing matches the filter." }
                footer { h2 { "Environment" } (table(&document.environment, false)) }
                script { (PreEscaped(include_str!("filter.js"))) }
            }
        }
    };
    page.into_string() + "\n"
}

/// The project, and the commits that were measured.
fn subject(report: &Report) -> String {
    let results = &report.runs[0].results;
    let packages = &results.environment.packages;
    let project = if packages.is_empty() { "benchgate".to_owned() } else { packages.join(", ") };
    let named = |side: &Side| match Fact::Commit.of(&side.environment) {
        Some(commit) => format!("{} ({commit})", side.label),
        None => side.label.clone(),
    };
    match (&report.runs[..], &results.builds[..], Fact::Commit.of(&results.environment)) {
        ([_], [base, new @ ..], _) => {
            format!(
                "{project}: {} against {}",
                new.iter().map(named).collect::<Vec<_>>().join(", "),
                named(base)
            )
        }
        ([_], [], Some(commit)) => format!("{project} at {commit}"),
        _ => project,
    }
}

fn finding(finding: &Finding) -> Markup {
    // A finding of several benchmarks has their names among its facts.
    let listed = finding.facts.iter().skip_while(|(name, _)| *name != "failed");
    let names = listed.fold(finding.name.clone(), |names, (_, line)| names + " " + line);
    html! {
        article .(class(finding.verdict)) data-name=(visible(&names)) {
            h3 { (badge(finding.verdict)) " " (visible(&finding.name)) }
            (parts::facts(&finding.facts))
            (parts::lines(&finding.lines))
        }
    }
}
