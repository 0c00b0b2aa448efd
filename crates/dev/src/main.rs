//! The project's own measurements. Keep the machine otherwise idle while they run.

mod calibrate;
mod findings;
mod gate;

use std::process::ExitCode;

use benchgate::Exit;
use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo")]
enum Command {
    Calibrate(calibrate::Arguments),
    Findings(findings::Arguments),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Calibrate(arguments) => calibrate::run(&arguments),
        Command::Findings(arguments) => findings::run(&arguments).map(|()| Exit::Holds),
    };
    let exit = outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        Exit::CouldNotJudge
    });
    exit.into()
}
