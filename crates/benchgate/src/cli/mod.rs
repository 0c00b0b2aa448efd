//! The command line: arguments to options, and the exit code.

mod asm;
mod check;
mod clean;
mod compare;
mod exit;
#[cfg(test)]
mod reference;
mod report;
mod run;
mod shared;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

pub use exit::Exit;

use crate::build::launch::{self, Launch};
use crate::build::wrapper;
use crate::sys::{console, process};

const AFTER_HELP: &str = "\
Examples:
  benchgate run -p stores set_int            time a group of benchmarks
  benchgate check                            check the rules in each benchgate.toml
  benchgate compare --base main              did my change make anything slower, and why?
  benchgate asm set_int::raw::Plain          show a benchmark's machine code
  benchgate report a.json --format html      show saved results again

Exit codes:
  0  Everything that was asked for was measured, and holds.
  1  A rule is broken, or a benchmark is slower than its limit allows, or was removed.
  2  Something could not be judged: bad input, a failed build, a crash, or nothing selected.
  3  Nothing is broken, but a result was too close to its limit to decide in the time allowed.

Set NO_COLOR to turn colour off.";

/// Checks, compares and explains Divan benchmarks
#[derive(Parser)]
#[command(name = "benchgate", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Log each plan, process and decision, and the time of each phase, on stderr
    #[arg(short, long, global = true, help_heading = "Logging")]
    verbose: bool,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Arguments),
    Check(check::Arguments),
    Compare(compare::Arguments),
    Asm(asm::Arguments),
    Report(report::Arguments),
    Clean(clean::Arguments),
    /// Print completions for a shell
    #[command(after_help = "Example:\n  source <(benchgate completions bash)")]
    Completions {
        /// The shell to print them for
        shell: clap_complete::Shell,
    },
    #[command(name = launch::SUBCOMMAND, hide = true)]
    Launch {
        executable: PathBuf,
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
}

/// Runs a command line, whose first word is the program's name.
pub fn run(arguments: Vec<OsString>) -> Exit {
    let outcome = match wrapper_settings(&arguments) {
        Some(settings) => wrapper::run(&settings, &arguments[1..]).map(Exit::from),
        None => match Cli::try_parse_from(arguments) {
            Ok(cli) => {
                if cli.verbose {
                    console::be_verbose();
                }
                dispatch(cli.command)
            }
            Err(usage) => {
                _ = usage.print();
                return if usage.use_stderr() { Exit::CouldNotJudge } else { Exit::Holds };
            }
        },
    };
    match outcome {
        _ if process::interrupted() => {
            console::note("interrupted");
            Exit::Interrupted
        }
        Ok(exit) => exit,
        Err(error) => {
            console::note(&format!("error: {error:#}"));
            Exit::CouldNotJudge
        }
    }
}

/// Set if cargo has started us in place of rustc. It also starts us as a runner, with the same variables.
fn wrapper_settings(arguments: &[OsString]) -> Option<String> {
    let is_runner = arguments.get(1).is_none_or(|first| first == launch::SUBCOMMAND);
    std::env::var(wrapper::VARIABLE).ok().filter(|_| !is_runner)
}

fn dispatch(command: Command) -> Result<Exit> {
    match command {
        Command::Run(arguments) => arguments.run(),
        Command::Check(arguments) => arguments.run(),
        Command::Compare(arguments) => arguments.run(),
        Command::Asm(arguments) => arguments.run(),
        Command::Report(arguments) => arguments.run(),
        Command::Clean(arguments) => arguments.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut public_commands(), "benchgate", &mut script);
            console::print(&String::from_utf8(script)?).map(|()| Exit::Holds)
        }
        Command::Launch { executable, .. } => {
            console::print(&Launch::describe(&executable)?).map(|()| Exit::Holds)
        }
    }
}

/// Completion scripts would offer hidden subcommands too.
fn public_commands() -> clap::Command {
    let all = Cli::command();
    let public = all.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
    clap::Command::new("benchgate")
        .version(env!("CARGO_PKG_VERSION"))
        .args(all.get_arguments().cloned())
        .subcommands(public)
}
