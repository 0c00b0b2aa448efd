//! `cargo calibrate`: runs `benchgate` many times where the right verdict is known.

mod conditions;
mod edits;
mod explanations;
mod generated;
mod outside;
mod plain;
mod scale;
mod score;
mod setting;
mod tally;
mod tango;
mod traps;
mod verdicts;

use std::path::PathBuf;

use anyhow::Result;
use benchgate::Exit;
use clap::ValueEnum;

use setting::{Row, Setting};

/// Print a table of trials and their targets, and exit with 1 if a target is missed
#[derive(clap::Args)]
pub struct Arguments {
    /// The trials to run [default: all]
    #[arg(value_enum)]
    trials: Vec<Trial>,
    /// Make only this percentage of each trial's runs, for a quick look
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=100))]
    percent: u32,
    /// A Divan package to try in the `unchanged` and `outside` trials; repeat it for several
    #[arg(long, value_name = "DIR")]
    project: Vec<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Trial {
    Traps,
    Generated,
    GeneratedQuick,
    Unchanged,
    Outside,
    SameFunction,
    TenPercent,
    TwoPercent,
    NearLimit,
    Edits,
    CompareStores,
    RunStores,
    Many,
    Explanations,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let setting = Setting::new(arguments.percent)?;
    println!("| Trial | Result | Target | Met |\n|---|---|---|---|");
    let mut exit = Exit::Holds;
    for trial in
        if arguments.trials.is_empty() { Trial::value_variants() } else { &arguments.trials }
    {
        let rows = match trial {
            Trial::Traps => traps::in_all_conditions(&setting),
            Trial::Generated => generated::thorough(&setting),
            Trial::GeneratedQuick => generated::quick(&setting),
            Trial::Unchanged => outside::unchanged(&setting, &arguments.project),
            Trial::Outside => outside::against_cargo_bench(&setting, &arguments.project),
            Trial::SameFunction => verdicts::same_function(&setting),
            Trial::TenPercent => verdicts::ten_percent(&setting),
            Trial::TwoPercent => verdicts::two_percent(&setting),
            Trial::NearLimit => verdicts::near_limit(&setting),
            Trial::Edits => edits::unrelated_code(&setting),
            Trial::CompareStores => scale::compare_stores(&setting),
            Trial::RunStores => scale::run_stores(&setting),
            Trial::Many => scale::many(&setting),
            Trial::Explanations => explanations::planted(&setting),
        };
        for Row { trial, result, target, is_met } in rows? {
            println!(
                "| {trial} | {result} | {target} | {} |",
                if is_met { "yes" } else { "**no**" }
            );
            exit = if is_met { exit } else { Exit::Broken };
        }
    }
    Ok(exit)
}
