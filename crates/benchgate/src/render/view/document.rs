//! A whole report.

use super::accepting::{self, Acceptance};
use super::findings::Finding;
use super::report::{Report, Run};
use super::table::{Cell, Section, Table};
use super::{benchmarks, comparisons, headline, matrix, rules, slowdowns};
use crate::model::results::{Environment, Verdict};
use crate::render::words::environment::{self, Fact};

/// More undecided rows than this are left to the tables, so that they do not bury the failures.
const UNDECIDED_SHOWN: usize = 10;

pub struct Document {
    pub verdict: Verdict,
    /// Holds no users' text.
    pub headline: String,
    /// What keeps the command from passing, the gravest first.
    pub findings: Vec<Finding>,
    pub acceptances: Vec<Acceptance>,
    pub sections: Vec<Section>,
    pub environment: Table,
    /// The same in a line or two: what all builds share, and how they differ.
    pub environment_in_brief: Vec<String>,
}

impl Document {
    pub fn of(report: &Report) -> Self {
        let mut findings: Vec<_> =
            report.runs.iter().flat_map(slowdowns::findings_by_cause).collect();
        findings.retain(|finding| finding.verdict.needs_attention());
        findings.sort_by_key(|finding| finding.verdict);
        findings.truncate(
            findings.partition_point(|finding| finding.verdict < Verdict::Undecided)
                + UNDECIDED_SHOWN,
        );
        let mut sections = match &report.runs[..] {
            [only] => sections(only),
            several => matrix::sections(several),
        };
        sections.retain(|section| !section.table.rows.is_empty());
        let builds = builds(report);
        Self {
            verdict: report.verdict(),
            headline: headline::of(report),
            findings,
            acceptances: accepting::all(&report.runs),
            sections,
            environment: environment_table(&builds),
            environment_in_brief: environment_in_brief(&builds),
        }
    }
}

fn sections(run: &Run) -> Vec<Section> {
    if run.results.is_comparison() {
        comparisons::sections(run)
    } else if run.results.rules.is_empty() {
        benchmarks::sections(&run.results.benchmarks)
    } else {
        vec![Section::new("Rules", rules::table(&run.results.rules))]
    }
}

/// Each build in the report, and its label.
fn builds(report: &Report) -> Vec<(String, &Environment)> {
    let mut builds = Vec::new();
    for run in &report.runs {
        match &run.results.builds[..] {
            [] => builds.push((run.label.clone(), &run.results.environment)),
            sides => {
                builds.extend(sides.iter().map(|side| (run.tagged(&side.label), &side.environment)))
            }
        }
    }
    builds
}

fn environment_table(builds: &[(String, &Environment)]) -> Table {
    let mut table = Table::new(&["environment"]);
    table.headers.extend(builds.iter().map(|(label, _)| Cell::text(label)));
    let mut add = |name, value: &dyn Fn(&Environment) -> String| {
        let values = builds.iter().map(|(_, environment)| Cell::Text(value(environment)));
        table.rows.push([Cell::Word(name)].into_iter().chain(values).collect());
    };
    for fact in Fact::ALL {
        add(fact.name(), &|environment| fact.value(environment));
    }
    add("pinned", &|environment| {
        environment.pinned_cpu.map_or("no".to_owned(), |cpu| format!("to CPU {cpu}"))
    });
    add("date", &|environment| environment.date.clone());
    table
}

fn environment_in_brief(builds: &[(String, &Environment)]) -> Vec<String> {
    let environments: Vec<_> = builds.iter().map(|(_, environment)| *environment).collect();
    let differing = Fact::differing(&environments);
    let is_shared = |fact: &Fact| !differing.contains(fact) && fact.of(environments[0]).is_some();
    let shared =
        [Fact::Compiler, Fact::Target, Fact::Rustflags, Fact::Features, Fact::Commit, Fact::Cpu];
    let mut lines = vec![environment::phrases(
        &Vec::from_iter(shared.into_iter().filter(is_shared)),
        environments[0],
    )];
    let mut own = Vec::new();
    for (label, environment) in builds {
        let phrases = environment::phrases(&differing, environment);
        // A label that was made of these very facts says it all.
        own.extend((*label != phrases).then(|| format!("{label}: {phrases}")));
    }
    if !differing.is_empty() && !own.is_empty() {
        lines.push(own.join("; "));
    }
    lines
}
