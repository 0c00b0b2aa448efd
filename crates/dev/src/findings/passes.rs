//! The LLVM pass that makes each optimisation on each target, from `benchgate asm --passes`.

use anyhow::{Context, Result};

use super::compilers::Compiler;
use super::page::{Table, row};
use crate::gate::{self, Gate};

const TARGETS: [(&str, &str); 4] = [
    ("x86-64", "x86_64-unknown-linux-gnu"),
    ("aarch64", "aarch64-unknown-linux-gnu"),
    ("powerpc64le", "powerpc64le-unknown-linux-gnu"),
    ("wasm32", "wasm32-unknown-unknown"),
];

#[derive(Clone, Copy)]
enum Question {
    StoresMerged,
    LoadsMerged,
    Vectorised,
    Folded,
}

const KERNELS: [(&str, Question); 11] = [
    ("stores::set_int::le_bytes::plain", Question::StoresMerged),
    ("stores::set_int::le_bytes_unchecked::plain", Question::StoresMerged),
    ("stores::set_int::be_bytes_unchecked::plain", Question::StoresMerged),
    ("stores::set_long::le_bytes_unchecked::plain", Question::StoresMerged),
    ("stores::get_int::le_bytes::plain", Question::LoadsMerged),
    ("stores::get_int::le_sliced::plain", Question::LoadsMerged),
    ("inline::loops::sum::flattened::contiguous", Question::Vectorised),
    ("inline::loops::sum::boxed::contiguous", Question::Vectorised),
    ("acmp::probes::known_new::left", Question::Folded),
    ("acmp::probes::known_new_static", Question::Folded),
    ("acmp::probes::both_new", Question::Folded),
];

/// A column for the default compiler, and one for each target of `cross`.
pub fn table(gate: &Gate, cross: &Compiler) -> Result<Table> {
    let default = [(&Compiler::Default, TARGETS[0])];
    let columns: Vec<_> =
        default.into_iter().chain(TARGETS.map(|target| (cross, target))).collect();
    let mut table = vec![vec![String::new(); 1 + columns.len()]];
    for (kernel, question) in KERNELS {
        let (suite, _) = kernel.split_once("::").unwrap_or_default();
        let mut cells = Vec::new();
        for (index, (compiler, (name, triple))) in columns.iter().enumerate() {
            let line = format!("asm -p {suite} {kernel} --passes --target {triple}");
            let mut command = gate.plain_command(gate::workspace(), &line);
            let shown = gate::output(compiler.chosen_for(&mut command)?)?;
            let version = shown.split([' ', ',']).nth(2).context("`asm` named no compiler")?;
            table[0][1 + index] = format!("{name}, {version}");
            cells.push(answer(&changes(&shown), question));
        }
        table.push(row(format!("`{}`", kernel.trim_end_matches("::plain")), cells));
    }
    Ok(table)
}

/// Each pass with one thing that it changed, such as `stores 4 × 1-byte → 1 × 4-byte`.
fn changes(shown: &str) -> Vec<(&str, &str)> {
    let mut pass = "";
    let mut all = Vec::new();
    for (name, change) in shown.lines().filter_map(|line| line.split_once("  ")) {
        pass = if name.is_empty() { pass } else { name };
        all.push((pass, change.trim()));
    }
    all
}

fn answer(changes: &[(&str, &str)], question: Question) -> String {
    // The pass after which no `sign` of the figure is left, if there is none at the end.
    let removed = |figure: &str, sign: &str| {
        let steps = changes.iter().filter(|(_, change)| change.starts_with(figure));
        let mut steps = steps.filter_map(|(pass, change)| Some((*pass, change.split_once('→')?)));
        let (pass, (_, after)) =
            steps.rfind(|(_, (old, new))| old.contains(sign) || new.contains(sign))?;
        (!after.contains(sign)).then_some(pass)
    };
    let by = |done: &str, pass: Option<&str>| {
        pass.map_or(format!("not {done}"), |pass| format!("{done} by {pass}"))
    };
    let stays_vector =
        changes.iter().any(|&(pass, change)| pass == "at the end" && change.starts_with("vector"));
    let vectoriser = changes.iter().find(|(_, change)| change.starts_with("vector operations 0 →"));
    let vectoriser = vectoriser.map(|&(pass, _)| pass).filter(|_| stays_vector);
    let merged = |figure| {
        let merger = removed(figure, "× 1-byte");
        let place = |pass| changes.iter().position(|&(each, _)| Some(each) == pass);
        match vectoriser {
            None => by("merged", merger),
            Some(pass) if merger.is_some() && place(merger) < place(vectoriser) => {
                format!("{}, then vectorised by {pass}", by("merged", merger))
            }
            Some(pass) => format!("vectorised as bytes by {pass}"),
        }
    };
    match question {
        Question::StoresMerged => merged("stores"),
        Question::LoadsMerged => merged("loads"),
        Question::Vectorised => by("vectorised", vectoriser),
        Question::Folded => {
            let fold = changes.iter().rfind(|(_, change)| change.starts_with("allocations"));
            by("folded", fold.filter(|(_, change)| change.ends_with("→ 0")).map(|&(pass, _)| pass))
        }
    }
}

#[test]
fn the_pass_is_named_only_if_its_work_lasts() {
    let merged = "Inliner  stores none → 4 × 1-byte\n         allocations 0 → 1\n\
        Combine  stores 4 × 1-byte → 1 × 4-byte\nUnroll   stores 1 × 4-byte → 5 × 4-byte\n";
    assert_eq!(answer(&changes(merged), Question::StoresMerged), "merged by Combine");
    assert_eq!(answer(&changes(merged), Question::Folded), "not folded");
    let split = format!("{merged}Split    stores 5 × 4-byte → 20 × 1-byte\n");
    assert_eq!(answer(&changes(&split), Question::StoresMerged), "not merged");
}
