//! The tables of times. Those of one package come from one run.

use anyhow::Result;

use super::page::{self, Table, row};
use super::timed::Timed;

/// A table's marker in the page, and what makes it.
type Maker = (&'static str, fn(&Timed) -> Result<Table>);

pub const TABLES: &[(&str, &[Maker])] = &[
    ("stores", &[("gap", gap), ("writes", writes), ("appends", appends), ("reads", reads)]),
    ("peers", &[("peers", peers)]),
    ("inline", &[("boxing", boxing), ("loops", loops), ("nullable", nullable), ("width", width)]),
    ("acmp", &[("acmp", acmp), ("pairs", pairs), ("elision", elision)]),
];

/// `cell` is given the names of a row and of a column.
fn grid(
    rows: &[&str],
    columns: &[&str],
    cell: impl Fn(&str, &str) -> Result<String>,
) -> Result<Table> {
    let mut table = vec![row("", columns.iter().copied())];
    for name in rows {
        let cells = columns.iter().map(|column| cell(name, column));
        table.push(row(format!("`{name}`"), cells.collect::<Result<Vec<_>>>()?));
    }
    Ok(table)
}

/// `template` is a benchmark's name, with `ROW` and `COLUMN` to fill in.
fn times(timed: &Timed, template: &str, rows: &[&str], columns: &[&str]) -> Result<Table> {
    grid(rows, columns, |row, column| {
        Ok(page::time(timed.ns(&template.replace("ROW", row).replace("COLUMN", column))?))
    })
}

fn gap(timed: &Timed) -> Result<Table> {
    let probes =
        ["set_int::le_bytes", "set_int::be_bytes", "set_long::le_bytes", "set_long::be_bytes"];
    let steps = ["bounds checks", "merging", "unrolling", "vectorisation", "in all"];
    grid(&probes, &steps, |probe, step| {
        let (before, after) = match step {
            "bounds checks" => ("::Fenced", "_unchecked::Fenced"),
            "merging" => ("_unchecked::Fenced", "_unchecked::Rolled"),
            "unrolling" => ("_unchecked::Rolled", "_unchecked::Scalar"),
            "vectorisation" => ("_unchecked::Scalar", "_unchecked::Plain"),
            _ => ("::Plain", "_unchecked::Plain"),
        };
        let name = |form| format!("stores::{probe}{form}");
        Ok(page::ratio(timed.ratio(&name(before), &name(after))?))
    })
}

fn writes(timed: &Timed) -> Result<Table> {
    let probes = [
        "le_bytes",
        "le_bytes_unchecked",
        "le_sliced",
        "le_copied",
        "be_bytes",
        "be_bytes_unchecked",
        "be_sliced",
        "be_copied",
    ];
    times(timed, "stores::set_int::ROW::COLUMN", &probes, &["Plain", "Scalar", "Rolled", "Fenced"])
}

fn appends(timed: &Timed) -> Result<Table> {
    let kinds = ["int_le", "int_be", "long_le", "long_be"];
    times(timed, "stores::append::COLUMN_ROW::Plain", &["push", "extend", "write_all"], &kinds)
}

fn reads(timed: &Timed) -> Result<Table> {
    let probes = ["le_bytes", "le_sliced", "le_copied", "be_bytes", "be_sliced", "be_copied"];
    times(timed, "stores::COLUMN::ROW::Plain", &probes, &["get_char", "get_int", "get_long"])
}

/// Each cell is the worst of the three widths.
fn peers(timed: &Timed) -> Result<Table> {
    let counts = ["1", "7", "29", "64", "101", "1001", "8192", "40001", "200001", "4000000"];
    grid(&counts, &["write_be", "write_be_misaligned", "write_le"], |count, work| {
        let worst = |others: &[&str]| -> Result<String> {
            let mut worst = 0.0;
            for word in ["u16", "u32", "u64"] {
                let name = |who| format!("peers::{work}::{word}::{who}::{count}");
                for &other in others {
                    worst = timed.ratio(&name("stores"), &name(other))?.max(worst);
                }
            }
            Ok(page::ratio(worst))
        };
        Ok(format!("{} / {}", worst(&["memcpy"])?, worst(&["byteorder", "bytes"])?))
    })
}

fn boxing(timed: &Timed) -> Result<Table> {
    let arrays = ["Contiguous::100", "Contiguous::1000000", "Heap::1000000", "Scattered::1000000"];
    grid(&arrays, &["behind a call", "one field in each pass", "in a plain loop"], |array, work| {
        let forms = match work {
            "behind a call" => ["q32int::ref_to_val", "q32int::val_to_val"],
            "one field in each pass" => ["sum::boxed_rolled", "sum::flattened_rolled"],
            _ => ["sum::boxed", "sum::flattened"],
        };
        let [boxed, flattened] = forms.map(|form| format!("inline::{form}::{array}"));
        let ratio = page::ratio(timed.ratio(&boxed, &flattened)?);
        Ok(format!("{ratio} of {}", page::time(timed.ns(&flattened)?)))
    })
}

fn loops(timed: &Timed) -> Result<Table> {
    let forms = [
        "set::flattened",
        "set::boxed",
        "set::new_box",
        "copy::flattened",
        "copy::shared",
        "copy::boxed",
    ];
    times(timed, "inline::ROW::COLUMN", &forms, &["100", "1000000"])
}

fn nullable(timed: &Timed) -> Result<Table> {
    let forms = ["non_zero", "tagged", "boxed"];
    times(timed, "inline::nullable::ROW::COLUMN::1000000", &forms, &["0", "50", "100"])
}

fn width(timed: &Timed) -> Result<Table> {
    let widths = ["8", "16", "32", "64", "128", "256", "512", "1024"];
    grid(&widths, &["scan", "sort"], |bytes, work| {
        let name = |form| format!("inline::width::{work}::{form}::{bytes}");
        Ok(page::ratio(timed.ratio(&name("flattened"), &name("boxed"))?))
    })
}

fn acmp(timed: &Timed) -> Result<Table> {
    let probes = [
        "control::call",
        "known_new_stack::left",
        "known_null",
        "known_new_static",
        "both_new",
        "known_new::left",
        "known_new_rc::left",
        "known_new_arc::left",
        "control::escaped",
    ];
    times(timed, "acmp::ROW", &probes, &["time"])
}

fn pairs(timed: &Timed) -> Result<Table> {
    let forms = [
        "identity::ptr",
        "identity::rc",
        "identity::dyn_addr_eq",
        "identity::dyn_eq",
        "value::small::derived",
        "value::small::bytes",
        "value::small::rc",
        "value::large::derived",
        "value::large::bytes",
        "value::large::rc",
    ];
    times(timed, "acmp::ROW::COLUMN", &forms, &["0", "50", "100"])
}

fn elision(timed: &Timed) -> Result<Table> {
    let kinds = ["boxed", "rc", "vec", "string"];
    times(timed, "acmp::elision::ROW::COLUMN", &kinds, &["temporary", "twin"])
}
