//! The command, run as users run it, on real Divan executables.
//!
//! Ignored tests need tools besides Rust and git; `.ci/run` installs those and runs them. Where a
//! test expects a timing verdict, the two sides differ a hundredfold in work.
#![cfg(unix)]

mod allocators;
mod browser;
mod builds;
mod check;
mod classification;
mod code;
mod compare;
mod counts;
mod divans;
mod engine;
mod evidence;
mod explanations;
mod faults;
mod formats;
mod partitions;
mod passes;
mod platforms;
mod policy;
mod prebuilt;
mod probes;
mod projects;
mod repository;
mod revisions;
mod run;
mod sharing;
mod summaries;
mod support;
mod traps;
