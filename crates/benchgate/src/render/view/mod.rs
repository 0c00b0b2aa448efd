//! What the terminal, Markdown, HTML and JUnit show, before any of them formats it.

mod benchmarks;
pub mod comparisons;
pub mod document;
pub mod findings;
mod headline;
mod matrix;
pub mod report;
mod rules;
pub mod table;
