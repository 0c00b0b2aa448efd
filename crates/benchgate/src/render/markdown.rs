//! GitHub's Markdown: the verdict first, and passing rows folded away.

use super::view::document::Document;
use super::view::findings::Finding;
use super::view::table::{Cell, Section, Table};
use super::words::verdicts;
use crate::model::results::{Note, Verdict};
use crate::sys::text::{counted, visible};

/// GitHub refuses a job summary of more than 1 MiB. This leaves room for headings and the last line.
const SIZE_LIMIT: usize = (1 << 20) - 16_384;

/// The bytes that are left, and what found none.
struct Room {
    bytes: usize,
    dropped_passing: usize,
    dropped_other: usize,
}

impl Room {
    /// Keeps as many of `pieces` as fit. Gives those, and how many did not.
    fn take(&mut self, mut pieces: Vec<String>) -> (Vec<String>, usize) {
        let all = pieces.len();
        pieces.retain(|piece| {
            self.bytes.checked_sub(piece.len()).map(|left| self.bytes = left).is_some()
        });
        let dropped = all - pieces.len();
        (pieces, dropped)
    }

    fn take_notable(&mut self, pieces: Vec<String>) -> Vec<String> {
        let (kept, dropped) = self.take(pieces);
        self.dropped_other += dropped;
        kept
    }

    /// Once anything else has been dropped, no passing row is kept.
    fn take_passing(&mut self, pieces: Vec<String>) -> Vec<String> {
        if self.dropped_other > 0 {
            self.bytes = 0;
        }
        let (kept, dropped) = self.take(pieces);
        self.dropped_passing += dropped;
        kept
    }
}

pub fn render(document: &Document) -> String {
    let mut room = Room { bytes: SIZE_LIMIT, dropped_passing: 0, dropped_other: 0 };
    let environment =
        room.take_notable(document.environment.rows.iter().map(|row| line(row)).collect());
    let findings = room.take_notable(document.findings.iter().map(finding).collect());
    let lines = |section: &Section, passing: bool| {
        section
            .table
            .rows
            .iter()
            .filter(|row| passes(row) == passing)
            .map(|row| line(row))
            .collect()
    };
    let notable: Vec<_> =
        document.sections.iter().map(|section| room.take_notable(lines(section, false))).collect();
    let acceptances = document.acceptances.iter().map(|acceptance| {
        format!("{}\n{}\n", acceptance.introduction(span), block("toml", &acceptance.lines))
    });
    let acceptances = room.take_notable(acceptances.collect());

    let mut out =
        format!("## {}\n\n{}{}", document.headline, findings.concat(), acceptances.concat());
    for (section, notable) in document.sections.iter().zip(notable) {
        if !notable.is_empty() {
            out += &format!("### {}\n\n{}", section.title, table(&section.table, &notable));
        }
        let passing = room.take_passing(lines(section, true));
        if !passing.is_empty() {
            let title = format!("{}: {}", section.title, counted(passing.len(), "passing row"));
            out += &folded(&title, &table(&section.table, &passing));
        }
    }
    if room.dropped_passing + room.dropped_other > 0 {
        out += &format!(
            "Left out, to stay under GitHub's limit of 1 MiB: {} and {}. The HTML report has them all.\n\n",
            counted(room.dropped_passing, "passing row"),
            counted(room.dropped_other, "other row")
        );
    }
    out + &folded("Environment", &table(&document.environment, &environment))
}

fn finding(finding: &Finding) -> String {
    let mut out = format!("**{}** {}\n\n", verdicts::verdict(finding.verdict), span(&finding.name));
    out.extend(finding.facts.iter().map(|(name, value)| match *name {
        "" => format!("  - {}\n", span(value.trim_start())),
        _ => format!("- {name}: {}\n", span(value)),
    }));
    if !finding.lines.is_empty() {
        out += &block("text", &finding.lines);
    }
    out + "\n"
}

fn block(language: &str, lines: &[String]) -> String {
    let text: String = lines.iter().map(|line| visible(line) + "\n").collect();
    let fence = "`".repeat(3.max(longest_backticks(&text) + 1));
    format!("\n{fence}{language}\n{text}{fence}\n")
}

fn passes(row: &[Cell]) -> bool {
    let mut all = row
        .iter()
        .filter_map(|cell| if let Cell::Verdict(v) = cell { Some(*v) } else { None })
        .peekable();
    let is_news = row.iter().any(|cell| cell.as_str() == verdicts::brief(&Note::NowFixed));
    !is_news && all.peek().is_some() && all.all(|verdict| verdict == Verdict::Pass)
}

fn folded(title: &str, body: &str) -> String {
    format!("<details><summary>{title}</summary>\n\n{body}</details>\n\n")
}

fn line(row: &[Cell]) -> String {
    let cells = row.iter().map(|cell| match cell {
        Cell::Text(text) => span(text).replace('|', "\\|"),
        Cell::Verdict(verdict) if verdict.needs_attention() => format!("**{}**", cell.as_str()),
        _ => cell.as_str().to_owned(),
    });
    format!("| {} |\n", cells.collect::<Vec<_>>().join(" | "))
}

fn table(table: &Table, lines: &[String]) -> String {
    let alignment = table.rows[0]
        .iter()
        .map(|cell| if matches!(cell, Cell::Figure(_)) { "|--:" } else { "|---" });
    format!("{}{}|\n{}\n", line(&table.headers), alignment.collect::<String>(), lines.concat())
}

/// A code span: the one place where GitHub makes no markup, link, mention or emoji of text.
fn span(text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    let fence = "`".repeat(longest_backticks(text) + 1);
    let padding =
        if text.starts_with(['`', ' ']) || text.ends_with(['`', ' ', '\\']) { " " } else { "" };
    format!("{fence}{padding}{}{padding}{fence}", visible(text))
}

fn longest_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}
