//! Which probes merge or fold in each build, read from their machine code.

use anyhow::{Context, Result};
use benchgate::results::{Answer, CodeSummary, Results, Side};

use super::markdown;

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
const ACMP: &[&str] =
    &["known_new::left", "known_new_rc::left", "known_new_stack::left", "both_new", "known_null"];

pub fn table(results: &Results) -> Result<String> {
    let mut sides = Vec::from_iter(&results.builds);
    sides.sort_by_key(|side| (side.label == super::NATIVE, heading(side)));
    let row = |probe: &str, name: String, answer: &dyn Fn(&CodeSummary) -> &'static str| {
        let cells = sides.iter().map(|side| {
            let found = results
                .benchmarks
                .iter()
                .find(|b| b.name == name && b.build.as_ref() == Some(&side.label));
            let code = found
                .and_then(|b| b.code.as_ref())
                .with_context(|| format!("no code for {name}"))?;
            Ok(answer(&code.summary).to_owned())
        });
        [Ok(format!("`{probe}`"))].into_iter().chain(cells).collect::<Result<Vec<_>>>()
    };
    let mut rows =
        vec![[String::new()].into_iter().chain(sides.iter().map(|side| heading(side))).collect()];
    for &(probe, bytes) in STORES {
        let answer = |code: &CodeSummary| merging(code, probe.starts_with("get_"), bytes);
        rows.push(row(probe, format!("stores::{probe}::Plain"), &answer)?);
    }
    for probe in ACMP {
        let answer =
            |code: &CodeSummary| if code.allocates == Answer::No { "folded" } else { "no" };
        rows.push(row(probe, format!("acmp::{probe}"), &answer)?);
    }
    Ok(markdown(&rows))
}

fn heading(side: &Side) -> String {
    let version = side.environment.rustc.split(' ').nth(1).unwrap_or_default();
    if side.label == super::NATIVE { format!("{version}, native") } else { version.to_owned() }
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
