//! Our stores and loads on the real kernels, against objdump's and Callgrind's.
#![cfg(all(target_arch = "x86_64", target_os = "linux"))]

use std::collections::{BTreeMap, HashMap};
use std::process::Command;

use benchgate::results::Code;

use crate::support::{Exits, newest_executable, suites, target_dir};

/// The stores and loads by width in objdump's Intel syntax, where a destination comes first.
fn accesses(listing: &str) -> [BTreeMap<u32, usize>; 2] {
    let widths = [("BYTE", 1), ("WORD", 2), ("DWORD", 4), ("QWORD", 8), ("XMMWORD", 16)];
    let mut found = [BTreeMap::new(), BTreeMap::new()];
    for line in listing
        .lines()
        .filter(|line| !["nop", "[rsp", "[rip"].iter().any(|skip| line.contains(skip)))
    {
        let Some((before, _)) = line.split_once(" PTR [") else { continue };
        let width = widths
            .iter()
            .find(|(name, _)| before.rsplit([' ', ',']).next() == Some(name))
            .expect(line)
            .1;
        let mnemonic = before.split_whitespace().next().unwrap();
        let stores = !before.contains(',') && !["cmp", "test"].contains(&mnemonic);
        let loads =
            !stores || !["mov", "pextr", "set"].iter().any(|prefix| mnemonic.starts_with(prefix));
        for (tally, counts) in found.iter_mut().zip([stores, loads]) {
            if counts {
                *tally.entry(width).or_default() += 1;
            }
        }
    }
    found
}

#[test]
#[ignore = "needs objdump"]
fn the_classification_agrees_with_objdump_on_every_stores_kernel() {
    let printed = suites("run -p stores --budget 1ns --format json").exits(3);
    let executable = newest_executable(&target_dir("suites").join("release"), "stores");
    let flags = ["-dC", "-Mintel", "--no-show-raw-insn", "--no-addresses"];
    let dump = Command::new("objdump").args(flags).arg(executable).exits(0).stdout;
    let functions: HashMap<_, _> =
        dump.split("\n\n<").filter_map(|function| function.split_once(">:\n")).collect();

    let benchmarks = printed.results().benchmarks.into_iter();
    let kernels: Vec<Code> = benchmarks.map(|row| row.code.expect(&row.name)).collect();
    assert!(kernels.len() > 300, "{}", kernels.len());
    // It reads a static through a register, which `accesses` would take for a load of data.
    let detects_features =
        |code: &Code| code.summary.calls.iter().any(|name| name.contains("std_detect"));
    for code in kernels.into_iter().filter(|code| !detects_features(code)) {
        let listing = code
            .same_code_as
            .iter()
            .chain([&code.function])
            .find_map(|name| functions.get(&**name));
        assert_eq!(
            [code.summary.stores, code.summary.loads],
            accesses(listing.expect(&code.function)),
            "{}",
            code.function
        );
    }
}

/// Per value written, the loop's accesses as `asm` classes them must be what Callgrind counted.
#[test]
#[ignore = "needs Valgrind"]
fn the_classification_agrees_with_callgrind() {
    let words = "run -p stores --counts --budget 1ns --format json set_(int|long)::.*(bytes|sliced|unchecked)::Fenced";
    let results = suites(words).exits(3).results();
    assert_eq!(results.benchmarks.len(), 20);
    for benchmark in results.benchmarks {
        let (counts, summary) = (benchmark.counts.unwrap(), benchmark.code.unwrap().summary);
        let [stores, loads] =
            [summary.stores, summary.loads].map(|tally| tally.values().sum::<usize>() as f64);
        // An unrolled loop has more of both in its code, in the same proportion.
        assert!(
            (counts.stores / counts.loads / (stores / loads) - 1.0).abs() < 0.01,
            "{}",
            benchmark.name
        );
        assert!((counts.loads - 8192.0).abs() < 40.0, "{}", benchmark.name);
    }
}
