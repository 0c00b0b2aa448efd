//! The `table` format. Failures and the verdict come last, next to the prompt.

use anstyle::{AnsiColor, Style};
use textwrap::{WordSeparator, WordSplitter};
use unicode_width::UnicodeWidthStr;

use super::view::document::Document;
use super::view::findings::Finding;
use super::view::table::{Cell, Table};
use super::words::verdicts;
use crate::model::results::Verdict;
use crate::sys::text::visible;

/// Without a window, a longer cell overflows, so that one long name does not pad every row.
const WIDEST_COLUMN: usize = 72;
/// Text is not wrapped into a narrower column than this. The table is split instead.
const NARROWEST_TEXT: usize = 24;
const GAP: &str = "  ";
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();

/// `window` is the number of columns to fit, if there is a limit.
pub fn render(document: &Document, window: Option<usize>) -> String {
    let mut out = String::new();
    for line in document.environment_in_brief.iter().flat_map(|line| wrap(line, window)) {
        out += &format!("{DIM}{line}{DIM:#}\n");
    }
    out.push('\n');
    for section in &document.sections {
        if document.sections.len() > 1 {
            out += &format!("{BOLD}{}{BOLD:#}\n", section.title);
        }
        out += &table(&section.table, window);
    }
    out.extend(document.findings.iter().map(|each| finding(each, window)));
    for acceptance in &document.acceptances {
        out += &format!("{}\n", acceptance.introduction(visible));
        out.extend(
            acceptance.lines.iter().map(|line| format!("    {line}").trim_end().to_owned() + "\n"),
        );
        out.push('\n');
    }
    let style = style(document.verdict).bold();
    out.extend(
        wrap(&document.headline, window).iter().map(|line| format!("{style}{line}{style:#}\n")),
    );
    out
}

fn style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Error | Verdict::Fail => AnsiColor::Red.on_default().bold(),
        Verdict::Pass | Verdict::Accepted | Verdict::ReportOnly => AnsiColor::Green.on_default(),
        Verdict::Undecided | Verdict::NotRun | Verdict::OutOfScope => {
            AnsiColor::Yellow.on_default()
        }
    }
}

/// Breaks at spaces, and failing that within a word.
fn wrap(text: &str, width: Option<usize>) -> Vec<String> {
    let text = visible(text);
    let Some(width) = width.filter(|&width| text.width() > width) else { return vec![text] };
    let options = textwrap::Options::new(width.max(1));
    let options = options
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation);
    textwrap::wrap(&text, options).into_iter().map(String::from).collect()
}

fn finding(finding: &Finding, window: Option<usize>) -> String {
    const INDENT: usize = 11;
    let (style, word) = (style(finding.verdict), verdicts::verdict(finding.verdict));
    let name = wrap(&finding.name, window.map(|window| window.saturating_sub(word.len() + 1)));
    let mut out = format!("{style}{word}{style:#} {}\n", name.join("\n  "));
    for (name, value) in &finding.facts {
        let indent = INDENT.max(name.len() + 3);
        let lines = wrap(value, window.map(|window| window.saturating_sub(indent)));
        out += &format!("  {name:<8} {}\n", lines.join(&format!("\n{:indent$}", "")));
    }
    out.extend(finding.lines.iter().map(|line| format!("      {}\n", visible(line))));
    out + "\n"
}

#[derive(Clone, Copy)]
struct Column {
    index: usize,
    width: usize,
    is_figures: bool,
    /// The least that it can be wrapped to.
    narrowest: usize,
}

fn column(table: &Table, index: usize) -> Column {
    let cells = || table.rows.iter().map(|row| &row[index]);
    let width_of = |cell: &Cell| visible(cell.as_str()).width();
    let body = cells().map(width_of).max().unwrap_or(0).min(WIDEST_COLUMN);
    let width = body.max(width_of(&table.headers[index]).min(WIDEST_COLUMN));
    let is_text = cells().any(|cell| matches!(cell, Cell::Text(_)));
    let narrowest = width.min(if is_text { NARROWEST_TEXT } else { body.max(NARROWEST_TEXT) });
    Column {
        index,
        width,
        narrowest,
        is_figures: cells().any(|cell| matches!(cell, Cell::Figure(_))),
    }
}

fn total(widths: impl Iterator<Item = usize>) -> usize {
    widths.map(|width| width + GAP.len()).sum::<usize>() - GAP.len()
}

/// Columns that cannot fit even when wrapped go into a further table, which repeats the first.
fn table(table: &Table, window: Option<usize>) -> String {
    let columns: Vec<_> = (0..table.headers.len()).map(|index| column(table, index)).collect();
    let Some(window) = window else { return lines(table, &columns, false) };
    let mut parts = vec![vec![columns[0]]];
    for &column in &columns[1..] {
        let last = parts.len() - 1;
        let narrowest = total(parts[last].iter().chain([&column]).map(|column| column.narrowest));
        if narrowest > window && parts[last].len() > 1 {
            parts.push(vec![columns[0], column]);
        } else {
            parts[last].push(column);
        }
    }
    let mut out = String::new();
    for mut part in parts {
        while total(part.iter().map(|column| column.width)) > window
            && let Some(widest) =
                part.iter_mut().filter(|c| c.width > c.narrowest).max_by_key(|c| c.width)
        {
            widest.width -= 1;
        }
        out += &lines(table, &part, true);
    }
    out
}

fn lines(table: &Table, columns: &[Column], wraps: bool) -> String {
    let mut out = row(&table.headers, columns, wraps, BOLD);
    out.extend(table.rows.iter().map(|cells| row(cells, columns, wraps, Style::new())));
    out + "\n"
}

fn row(cells: &[Cell], columns: &[Column], wraps: bool, plain: Style) -> String {
    let wrapped: Vec<_> =
        columns.iter().map(|c| wrap(cells[c.index].as_str(), wraps.then_some(c.width))).collect();
    let mut out = String::new();
    for line in 0..wrapped.iter().map(Vec::len).max().unwrap_or(0) {
        let mut parts = Vec::new();
        for (column, lines) in columns.iter().zip(&wrapped) {
            let text = lines.get(line).map_or("", String::as_str);
            let style = if let Cell::Verdict(verdict) = cells[column.index] {
                style(verdict)
            } else {
                plain
            };
            let styled =
                if text.is_empty() { String::new() } else { format!("{style}{text}{style:#}") };
            let padding = " ".repeat(column.width.saturating_sub(text.width()));
            parts.push(if column.is_figures { padding + &styled } else { styled + &padding });
        }
        out += parts.join(GAP).trim_end();
        out.push('\n');
    }
    out
}
