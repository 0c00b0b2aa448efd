//! The arguments that several commands have.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};

use super::exit::Exit;
use crate::build::CargoOptions;
use crate::divan::Selection;
use crate::measure::Limits;
use crate::model::results::file::Destination;
use crate::model::results::{Partition, Results, Verdict};
use crate::model::units;
use crate::render::{self, Report};
use crate::sys::{console, process};
use crate::workflow::{Counting, Options};

pub const BUILD_HELP: &str = "\
A BUILD is `current` (the working tree), `last` (the new side of the previous compare), a git
revision, the name of a [build.NAME] table, or one setting:
  rev=main   toolchain=nightly   toolchain=DIR   rustflags=-Ctarget-cpu=native   features=mimalloc";

/// What `run`, `check` and `compare` share.
#[derive(Args)]
pub struct Measuring {
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    cargo: Cargo,
    /// Measure only the K-th of N parts; `report` merges the saved parts
    #[arg(long, value_name = "K/N", help_heading = "Measuring")]
    partition: Option<Partition>,
    /// The most time to spend measuring [default: 30s, or 128 rounds if those take longer]
    #[arg(long, value_name = "TIME", value_parser = units::parse_duration, help_heading = "Measuring")]
    budget: Option<Duration>,
    /// Treat a benchmark as hung if it runs this much longer than expected
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = units::parse_duration, help_heading = "Measuring")]
    timeout: Duration,
    /// Also count instructions, loads, stores, cache misses and allocations (needs Valgrind)
    #[arg(long, help_heading = "Measuring")]
    counts: bool,
    /// Skip the rules and limits that need counts
    #[arg(long, conflicts_with = "counts", help_heading = "Measuring")]
    no_counts: bool,
    /// Also write the results to FILE, as JSON
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    save: Option<PathBuf>,
    /// What to print on stdout
    #[arg(long, value_enum, default_value_t, help_heading = "Output")]
    format: Format,
}

impl Measuring {
    /// Runs a workflow, and then saves and prints its results.
    pub fn run(self, workflow: impl FnOnce(&Options) -> Result<Results>) -> Result<Exit> {
        let destination = self.save.as_deref().map(Destination::check).transpose()?;
        let counting = match (self.counts, self.no_counts) {
            (true, _) => Counting::Always,
            (_, true) => Counting::Never,
            _ => Counting::WhereLimited,
        };
        let limits = Limits { budget: self.budget, timeout: self.timeout };
        let mut results = workflow(&Options {
            cargo: self.cargo.into(),
            selection: self.filter.into(),
            partition: self.partition,
            limits,
            counting,
        })?;
        ensure!(!process::interrupted(), "interrupted");
        render::put_into_words(&mut results);

        // Earlier results are worth more than a file that holds nothing but crashes.
        // A part is always saved, so that the merged report can show what became of it.
        let has_news = results.verdicts().iter().any(|&verdict| verdict != Verdict::Error);
        let destination = destination.filter(|_| has_news || results.part.is_some());
        let report = Report::new(vec![(String::new(), results)]);
        let saved = destination.map(|to| to.write(&render::render(&report, render::Format::Json)?));
        // Printed even if saving failed, so that the measurements are not lost.
        let exit = self.format.print(&report)?;
        saved.transpose()?;
        Ok(exit)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Selecting benchmarks, as Divan does")]
struct Filter {
    /// Run only benchmarks whose names match one of these regular expressions
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Skip benchmarks whose names match
    #[arg(long, value_name = "FILTER")]
    skip: Vec<String>,
    /// Treat each filter as a whole name, not as a regular expression
    #[arg(long)]
    exact: bool,
    /// Run only ignored benchmarks
    #[arg(long, conflicts_with = "include_ignored")]
    ignored: bool,
    /// Run ignored benchmarks too
    #[arg(long)]
    include_ignored: bool,
}

impl From<Filter> for Selection {
    fn from(Filter { filters, skip, exact, ignored, include_ignored }: Filter) -> Self {
        Self { filters, skip, exact, only_ignored: ignored, include_ignored }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Building, as cargo does")]
pub struct Cargo {
    /// A package to benchmark
    #[arg(short, long, value_name = "SPEC")]
    package: Vec<String>,
    /// Benchmark every package in the workspace
    #[arg(long)]
    workspace: bool,
    /// Build only this bench target
    #[arg(long, value_name = "NAME")]
    bench: Vec<String>,
    /// Features to turn on
    #[arg(short = 'F', long)]
    features: Vec<String>,
    /// Turn on every feature
    #[arg(long)]
    all_features: bool,
    /// Leave the default features off
    #[arg(long)]
    no_default_features: bool,
    /// Build for this target
    #[arg(long, value_name = "TRIPLE")]
    target: Option<String>,
    /// Build with this cargo profile instead of bench
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// Fail if Cargo.lock would have to change
    #[arg(long)]
    locked: bool,
    /// The path to Cargo.toml
    #[arg(long, value_name = "PATH")]
    manifest_path: Option<PathBuf>,
}

impl From<Cargo> for CargoOptions {
    fn from(cargo: Cargo) -> Self {
        Self {
            packages: cargo.package,
            workspace: cargo.workspace,
            benches: cargo.bench,
            features: cargo.features,
            all_features: cargo.all_features,
            no_default_features: cargo.no_default_features,
            target: cargo.target,
            profile: cargo.profile,
            locked: cargo.locked,
            manifest_path: cargo.manifest_path,
        }
    }
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Format {
    #[default]
    Table,
    Json,
    Csv,
    Jmh,
    Junit,
    Markdown,
    Html,
}

impl Format {
    /// Gives the exit code that the report stands for.
    pub fn print(self, report: &Report) -> Result<Exit> {
        let format = match self {
            Self::Table => render::Format::Table { width: window_width() },
            Self::Json => render::Format::Json,
            Self::Csv => render::Format::Csv,
            Self::Jmh => render::Format::Jmh,
            Self::Junit => render::Format::Junit,
            Self::Markdown => render::Format::Markdown,
            Self::Html => render::Format::Html,
        };
        console::print(&render::render(report, format)?)?;
        Ok(report.verdict().into())
    }
}

/// Output that goes to a file or a pipe is not wrapped, unless `COLUMNS` asks for it.
fn window_width() -> Option<usize> {
    let asked = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let window = terminal_size::terminal_size().filter(|_| std::io::stdout().is_terminal());
    window.map(|(width, _)| width.0.into()).or(asked).filter(|&width| width > 0)
}
