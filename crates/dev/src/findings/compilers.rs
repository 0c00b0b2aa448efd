//! Other compilers, and which probes merge or fold with each, read from their machine code.

use std::env;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use benchgate::results::{Answer, CodeSummary};

use super::page::{Table, row};
use super::timed::Timed;
use crate::gate::{self, Gate};

/// A probe, and the bytes of one value.
const STORES: &[(&str, u32)] = &[
    ("set_char::le_bytes", 2),
    ("set_int::le_bytes", 4),
    ("set_int::le_bytes_unchecked", 4),
    ("set_int::be_bytes_unchecked", 4),
    ("set_int::le_sliced", 4),
    ("set_int::be_copied", 4),
    ("set_long::le_bytes", 8),
    ("set_long::le_bytes_unchecked", 8),
    ("put_bytes4::indexed", 4),
    ("put_bytes4::unchecked", 4),
    ("put_chars4::le_view", 8),
    ("append::int_be_push", 4),
    ("append::int_be_extend", 4),
    ("get_char::be_sliced", 2),
    ("get_int::le_bytes", 4),
    ("get_int::be_sliced", 4),
    ("get_long::be_bytes", 8),
];
const ACMP: &[&str] = &[
    "known_new::left",
    "known_new_rc::left",
    "known_new_stack::left",
    "known_new_static",
    "both_new",
    "known_null",
];

#[derive(Clone, PartialEq)]
pub enum Compiler {
    Default,
    /// The default one, with `-Ctarget-cpu=native`.
    Native,
    /// A name that rustup knows, or a folder that holds `bin/cargo`.
    Other(String),
}

impl Compiler {
    pub fn parse(text: &str) -> Result<Self> {
        let name =
            text.strip_prefix("toolchain=").context("write toolchain=NAME or toolchain=DIR")?;
        Ok(Self::Other(name.to_owned()))
    }

    /// `benchgate COMMAND` on the suites with each compiler, under a heading, and the oldest first.
    pub fn run_each(all: &[Self], gate: &Gate, command: &str) -> Result<Vec<(String, Timed)>> {
        let mut runs = Vec::new();
        for compiler in all {
            let line = format!("{command} -p stores -p inline -p acmp");
            let mut command = gate.command(gate::workspace(), &line);
            let results = gate::verdict_of(compiler.chosen_for(&mut command)?)?.results;
            let version = results.environment.rustc.split(' ').nth(1).unwrap_or_default();
            let flag = if *compiler == Self::Native { ", native" } else { "" };
            runs.push((format!("{version}{flag}"), Timed { results, line }));
        }
        runs.sort_by_key(|(heading, _)| {
            let minor = heading.split('.').nth(1).and_then(|minor| minor.parse::<u32>().ok());
            (heading.ends_with("native"), minor)
        });
        Ok(runs)
    }

    pub fn chosen_for<'a>(&self, command: &'a mut Command) -> Result<&'a mut Command> {
        Ok(match self {
            Self::Default => command,
            Self::Native => command.env("RUSTFLAGS", "-Ctarget-cpu=native"),
            Self::Other(folder) if Path::new(folder).is_dir() => {
                let programs = std::path::absolute(folder)?.join("bin");
                let others = env::var_os("PATH").unwrap_or_default();
                let path = [programs].into_iter().chain(env::split_paths(&others));
                command.env("PATH", env::join_paths(path)?).env_remove("CARGO")
            }
            Self::Other(name) => command.env("RUSTUP_TOOLCHAIN", name).env_remove("CARGO"),
        })
    }
}

pub fn table(gate: &Gate, compilers: &[Compiler]) -> Result<Table> {
    let runs = Compiler::run_each(compilers, gate, "run --budget 1ns")?;
    let summaries = |name: String| -> Result<Vec<&CodeSummary>> {
        let code = |timed| Timed::benchmark(timed, &name).ok()?.code.as_ref();
        let summaries = runs.iter().map(|(_, timed)| Some(&code(timed)?.summary));
        summaries.collect::<Option<_>>().with_context(|| format!("`{name}` has no code"))
    };
    let mut table = vec![row("", runs.iter().map(|(heading, _)| heading))];
    for &(probe, bytes) in STORES {
        let answer = |code| merging(code, probe.starts_with("get_"), bytes);
        let answers = summaries(format!("stores::{probe}::Plain"))?.into_iter().map(answer);
        table.push(row(format!("`{probe}`"), answers));
    }
    for probe in ACMP {
        let answer =
            |code: &CodeSummary| if code.allocates == Answer::No { "folded" } else { "no" };
        let answers = summaries(format!("acmp::{probe}"))?.into_iter().map(answer);
        table.push(row(format!("`{probe}`"), answers));
    }
    Ok(table)
}

fn merging(code: &CodeSummary, reads: bool, bytes: u32) -> &'static str {
    let widths = if reads { &code.loads } else { &code.stores };
    let whole = widths.keys().all(|&width| width >= bytes);
    match (whole, widths.keys().any(|&width| width >= 16)) {
        (true, true) => "merged, vector",
        (true, false) => "merged",
        (false, true) => "vector",
        (false, false) if reads && widths.contains_key(&bytes) => "in part",
        (false, false) => "no",
    }
}
