//! Every output format, as a pure function of results.
//!
//! `words` has the English for the model's values, `view` arranges it into tables and findings, and
//! each format prints a view. Names, reasons and flags are users' text: each format escapes them
//! where it writes them.

pub mod asm;
mod csv;
mod html;
mod jmh;
mod junit;
mod markdown;
mod terminal;
mod view;
mod words;

use anyhow::Result;
use serde::Serialize;

pub use view::report::Report;
pub use words::put_into_words;

use crate::sys::text::is_invisible;
use view::document::Document;

#[derive(Clone, Copy)]
pub enum Format {
    /// For a window of this many columns, if it goes to one.
    Table {
        width: Option<usize>,
    },
    Json,
    Csv,
    Jmh,
    Junit,
    Markdown,
    Html,
}

pub fn render(report: &Report, format: Format) -> Result<String> {
    match format {
        Format::Table { width } => Ok(terminal::render(&Document::of(report), width)),
        Format::Markdown => Ok(markdown::render(&Document::of(report))),
        Format::Html => Ok(html::render(report)),
        Format::Csv => csv::render(report),
        Format::Junit => junit::render(report),
        Format::Jmh => json(&jmh::entries(report)),
        Format::Json => match &report.runs[..] {
            [only] => json(&only.results),
            several => json(&several.iter().map(|run| &run.results).collect::<Vec<_>>()),
        },
    }
}

/// JSON may hold some control characters as they are, but a terminal would act on them.
fn json(value: &impl Serialize) -> Result<String> {
    let mut text = String::new();
    for c in serde_json::to_string_pretty(value)?.chars().chain(['\n']) {
        if c != '\n' && is_invisible(c) {
            text += &format!("\\u{:04x}", u32::from(c));
        } else {
            text.push(c);
        }
    }
    Ok(text)
}
