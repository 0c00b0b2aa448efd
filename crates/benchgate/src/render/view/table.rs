//! Tables of cells.

use crate::model::results::Verdict;
use crate::render::words::verdicts;

pub struct Section {
    pub title: &'static str,
    pub table: Table,
    /// Whether the HTML report's charts show all that it holds.
    pub is_charted: bool,
}

impl Section {
    pub fn new(title: &'static str, table: Table) -> Self {
        Self { title, table, is_charted: false }
    }

    pub fn charted(title: &'static str, table: Table) -> Self {
        Self { title, table, is_charted: true }
    }
}

#[derive(Default)]
pub struct Table {
    pub headers: Vec<Cell>,
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Clone)]
pub enum Cell {
    /// Words of our own.
    Word(&'static str),
    /// Numbers and units, set flush right.
    Figure(String),
    /// Anything that may hold users' text.
    Text(String),
    Verdict(Verdict),
}

impl Cell {
    pub const EMPTY: Self = Self::Word("");

    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    pub fn as_str(&self) -> &str {
        match self {
            Self::Word(word) => word,
            Self::Figure(text) | Self::Text(text) => text,
            Self::Verdict(verdict) => verdicts::verdict(*verdict),
        }
    }
}

impl Table {
    pub fn new(headers: &[&'static str]) -> Self {
        Self { headers: headers.iter().copied().map(Cell::Word).collect(), rows: Vec::new() }
    }

    pub fn without_empty_columns(mut self) -> Self {
        let is_used = |column: usize| self.rows.iter().any(|row| !row[column].as_str().is_empty());
        let used: Vec<_> = (0..self.headers.len()).map(is_used).collect();
        for row in self.rows.iter_mut().chain([&mut self.headers]) {
            let mut used = used.iter();
            row.retain(|_| used.next() == Some(&true));
        }
        self
    }
}
