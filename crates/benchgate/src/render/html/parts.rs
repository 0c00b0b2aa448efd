//! The small pieces that the whole page is made of.

use maud::{Markup, html};

use crate::model::results::Verdict;
use crate::render::view::table::{Cell, Table};
use crate::render::words::verdicts;
use crate::sys::text::visible;

pub fn class(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Error | Verdict::Fail => "fail",
        Verdict::Pass | Verdict::Accepted | Verdict::ReportOnly => "pass",
        Verdict::Undecided | Verdict::NotRun | Verdict::OutOfScope => "open",
    }
}

/// A sign as well as a word, so that nothing rests on colour.
pub fn badge(verdict: Verdict) -> Markup {
    let sign = match verdict {
        Verdict::Error | Verdict::Fail => "✗",
        Verdict::Pass | Verdict::Accepted => "✓",
        Verdict::Undecided => "?",
        Verdict::NotRun | Verdict::ReportOnly | Verdict::OutOfScope => "–",
    };
    html! { b .badge.(class(verdict)) { (sign) " " (verdicts::verdict(verdict)) } }
}

pub fn facts(facts: &[(&str, String)]) -> Markup {
    html! { dl { @for (name, value) in facts { dt { (name) } dd { (visible(value)) } } } }
}

pub fn lines(lines: &[String]) -> Markup {
    html! {
        @if !lines.is_empty() {
            pre { @for line in lines {
                @match line.chars().next() {
                    Some('+') => ins { (visible(line)) },
                    Some('-') => del { (visible(line)) },
                    _ => (visible(line)),
                }
                "\n"
            } }
        }
    }
}

/// The filter hides a row of a `filtered` table by its first text.
pub fn table(table: &Table, filtered: bool) -> Markup {
    let name = |row: &[Cell]| {
        row.iter().find(|cell| matches!(cell, Cell::Text(_))).map(|cell| visible(cell.as_str()))
    };
    let is_figures =
        |column: usize| table.rows.iter().any(|row| matches!(row[column], Cell::Figure(_)));
    html! {
        @if !table.rows.is_empty() {
            .scroll { table {
                tr { @for (column, header) in table.headers.iter().enumerate() {
                    th .figure[is_figures(column)] { (visible(header.as_str())) }
                } }
                @for row in &table.rows {
                    tr data-name=[name(row).filter(|_| filtered)] {
                        @for cell in row {
                            @match cell {
                                Cell::Verdict(verdict) => td { (badge(*verdict)) },
                                Cell::Figure(text) => td .figure { (text) },
                                _ => td { (visible(cell.as_str())) },
                            }
                        }
                    }
                }
            } }
        }
    }
}
