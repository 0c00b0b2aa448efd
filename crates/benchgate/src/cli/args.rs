//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::model::units;

const AFTER_HELP: &str = "\
Examples:
  benchgate run -p stores set_int            time a group, with intervals
  benchgate check --counts                   hold each package to its benchgate.toml
  benchgate compare --base rev=main          did my change make anything slower?
  benchgate asm set_int::raw::Plain          show a kernel's machine code
  benchgate report a.json --format html      render saved results

Exit codes:
  0  everything asked for was measured, and holds
  1  a rule is broken, or a benchmark is slower than the threshold allows
  2  could not judge: bad input, a failed build, a crash, an unknown name, nothing selected
  3  nothing is broken, but the budget ended with an interval still astride its limit

Set NO_COLOR to turn colour off.";

const BUILD_HELP: &str = "\
A BUILD is `current` (the working tree), the name of a [build.NAME] table, or one setting:
  rev=main   toolchain=nightly   toolchain=DIR   rustflags=-Ctarget-cpu=native   features=mimalloc

Examples:
  benchgate compare --base rev=HEAD~1 set_int
  benchgate compare -p acmp --base current --new features=mimalloc --new features=jemalloc";

/// Threshold checks, comparisons and machine code for Divan benchmarks
#[derive(Parser)]
#[command(name = "benchgate", version, after_help = AFTER_HELP)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Measure: one row a benchmark, with its interval
    #[command(
        after_help = "Example:\n  benchgate run -p stores set_int --counts --save results.json"
    )]
    Run(MeasuringArgs),
    /// Hold each package to its benchgate.toml
    #[command(
        after_help = "Example:\n  benchgate check -p stores set_int --format junit > junit.xml"
    )]
    Check(CheckArgs),
    /// Pair two or more builds fork by fork, and judge each benchmark
    #[command(after_help = BUILD_HELP)]
    Compare(CompareArgs),
    /// Show the machine code of a benchmark's kernel, or of a function
    #[command(
        after_help = "Example:\n  benchgate asm set_int::raw::Plain --base toolchain=nightly"
    )]
    Asm(AsmArgs),
    /// Render saved results again; several files go side by side
    #[command(
        after_help = "Example:\n  benchgate report x86.json arm.json --format html > report.html"
    )]
    Report(ReportArgs),
    /// Remove the builds that `compare` has kept
    Clean {
        /// Path to Cargo.toml
        #[arg(long, value_name = "PATH")]
        manifest_path: Option<PathBuf>,
    },
    /// Print completions for a shell
    #[command(after_help = "Example:\n  source <(benchgate completions bash)")]
    Completions { shell: clap_complete::Shell },
    #[command(name = crate::build::launch::SUBCOMMAND, hide = true)]
    Launch {
        executable: PathBuf,
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
}

/// What `run`, `check` and `compare` share.
#[derive(Args)]
pub struct MeasuringArgs {
    #[command(flatten)]
    pub filter: FilterArgs,
    #[command(flatten)]
    pub cargo: CargoArgs,
    #[command(flatten)]
    pub measure: MeasureArgs,
    /// Also write the results to FILE, as JSON
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub save: Option<PathBuf>,
    /// What to print on stdout
    #[arg(long, value_enum, default_value_t, help_heading = "Output")]
    pub format: Format,
}

#[derive(Args)]
pub struct CheckArgs {
    /// Use this rules file instead of each package's
    #[arg(long, value_name = "FILE")]
    pub rules: Option<PathBuf>,
    #[command(flatten)]
    pub common: MeasuringArgs,
}

#[derive(Args)]
pub struct CompareArgs {
    /// The build to compare against
    #[arg(long, value_name = "BUILD")]
    pub base: String,
    /// A build to judge; repeat it for a column each
    #[arg(long, value_name = "BUILD", default_value = "current")]
    pub new: Vec<String>,
    /// The slowdown to allow
    #[arg(long, value_name = "PERCENT", default_value = "5%", value_parser = units::parse_percent)]
    pub threshold: f64,
    /// Take [build.NAME] tables from this file instead of each package's
    #[arg(long, value_name = "FILE")]
    pub rules: Option<PathBuf>,
    #[command(flatten)]
    pub common: MeasuringArgs,
}

#[derive(Args)]
pub struct AsmArgs {
    /// A benchmark or a function's path, whole or in part
    pub name: String,
    /// Show how the code differs from that of this build
    #[arg(long, value_name = "BUILD")]
    pub base: Option<String>,
    /// The build to set against --base [default: current]
    #[arg(long, value_name = "BUILD", requires = "base")]
    pub new: Option<String>,
    /// Take [build.NAME] tables from this file instead of each package's
    #[arg(long, value_name = "FILE", requires = "base")]
    pub rules: Option<PathBuf>,
    /// Mark each instruction with its share of the executions (needs Valgrind)
    #[arg(long, conflicts_with = "base")]
    pub counts: bool,
    /// The benchmark to count a function in
    #[arg(long, value_name = "BENCHMARK", requires = "counts")]
    pub during: Option<String>,
    /// Read this ELF or Mach-O file instead of building
    #[arg(long, value_name = "FILE", conflicts_with_all = ["base", "counts"])]
    pub executable: Option<PathBuf>,
    #[command(flatten)]
    pub cargo: CargoArgs,
}

#[derive(Args)]
pub struct ReportArgs {
    /// Files that --save wrote
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// What to print on stdout
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Selecting benchmarks, as Divan does")]
pub struct FilterArgs {
    /// Take only benchmarks whose names match one of these regular expressions
    #[arg(value_name = "FILTER")]
    pub filters: Vec<String>,
    /// Leave out benchmarks whose names match
    #[arg(long, value_name = "FILTER")]
    pub skip: Vec<String>,
    /// Filters are whole names, not expressions
    #[arg(long)]
    pub exact: bool,
    /// Take only ignored benchmarks
    #[arg(long, conflicts_with = "include_ignored")]
    pub ignored: bool,
    /// Take ignored benchmarks too
    #[arg(long)]
    pub include_ignored: bool,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Building, as cargo does")]
pub struct CargoArgs {
    /// A package to take
    #[arg(short, long, value_name = "SPEC")]
    pub package: Vec<String>,
    /// Take every package
    #[arg(long)]
    pub workspace: bool,
    /// A bench target to take
    #[arg(long, value_name = "NAME")]
    pub bench: Vec<String>,
    /// Features to turn on
    #[arg(short = 'F', long)]
    pub features: Vec<String>,
    /// Turn on every feature
    #[arg(long)]
    pub all_features: bool,
    /// Leave the default features off
    #[arg(long)]
    pub no_default_features: bool,
    /// Build for this target
    #[arg(long, value_name = "TRIPLE")]
    pub target: Option<String>,
    /// Require Cargo.lock to stay as it is
    #[arg(long)]
    pub locked: bool,
    /// Path to Cargo.toml
    #[arg(long, value_name = "PATH")]
    pub manifest_path: Option<PathBuf>,
}

impl CargoArgs {
    /// The flags for `cargo bench`, but for the manifest.
    pub fn flags(&self) -> Vec<String> {
        let mut flags = self.feature_switches();
        flags.extend(self.features.iter().map(|features| format!("--features={features}")));
        flags.extend(self.package.iter().map(|package| format!("--package={package}")));
        flags.extend(self.bench.iter().map(|bench| format!("--bench={bench}")));
        flags.extend(self.target.iter().map(|target| format!("--target={target}")));
        flags.extend(self.workspace.then(|| "--workspace".to_owned()));
        flags.extend(self.locked.then(|| "--locked".to_owned()));
        flags
    }

    pub fn feature_names(&self) -> Vec<String> {
        let names = self.features.iter().flat_map(|list| list.split([',', ' ']));
        let names = names.filter(|name| !name.is_empty()).map(str::to_owned);
        names.chain(self.feature_switches()).collect()
    }

    fn feature_switches(&self) -> Vec<String> {
        let switches = [
            (self.all_features, "--all-features"),
            (self.no_default_features, "--no-default-features"),
        ];
        switches.into_iter().filter(|(on, _)| *on).map(|(_, flag)| flag.to_owned()).collect()
    }
}

#[derive(Args)]
#[command(next_help_heading = "Measuring")]
pub struct MeasureArgs {
    /// The most time to spend timing [default: 30s, or 128 rounds if those take longer]
    #[arg(long, value_name = "TIME", value_parser = units::parse_duration)]
    pub budget: Option<Duration>,
    /// Cut off a benchmark process after this long
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = units::parse_duration)]
    pub timeout: Duration,
    /// Also count instructions, loads, stores, cache misses and allocations (needs Valgrind)
    #[arg(long)]
    pub counts: bool,
}

impl Default for MeasureArgs {
    fn default() -> Self {
        Self { budget: None, timeout: Duration::from_secs(60), counts: false }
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
