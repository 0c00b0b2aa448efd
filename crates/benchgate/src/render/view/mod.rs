//! What the terminal, Markdown, HTML and JUnit show, before any of them formats it.

pub mod accepting;
mod benchmarks;
pub mod comparisons;
pub mod document;
pub mod findings;
mod headline;
mod matrix;
pub mod report;
mod rules;
mod slowdowns;
pub mod table;
