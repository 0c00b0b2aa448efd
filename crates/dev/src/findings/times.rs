//! The tables of times. Each comes from one run, so its cells compare.

use anyhow::{Context, Result};
use benchgate::results::Results;

use super::markdown;

pub struct Grid {
    /// Its marker in the page.
    pub name: &'static str,
    pub command: &'static str,
    /// A benchmark's name, with `ROW` and `COLUMN` to fill in.
    template: &'static str,
    rows: &'static [&'static str],
    columns: &'static [&'static str],
}

pub const GRIDS: &[Grid] = &[
    Grid {
        name: "writes",
        command: "run -p stores set_int",
        template: "stores::set_int::ROWCOLUMN",
        rows: &[
            "le_bytes",
            "le_bytes_unchecked",
            "le_sliced",
            "le_copied",
            "be_bytes",
            "be_bytes_unchecked",
            "be_sliced",
            "be_copied",
        ],
        columns: &["::Plain", "::Fenced"],
    },
    Grid {
        name: "appends",
        command: "run -p stores append",
        template: "stores::append::COLUMN_ROW::Plain",
        rows: &["push", "extend", "write_all"],
        columns: &["int_le", "int_be", "long_le", "long_be"],
    },
    Grid {
        name: "reads",
        command: "run -p stores get_",
        template: "stores::COLUMN::ROW::Plain",
        rows: &["le_bytes", "le_sliced", "le_copied", "be_bytes", "be_sliced", "be_copied"],
        columns: &["get_char", "get_int", "get_long"],
    },
    Grid {
        name: "peers",
        command: "run -p peers",
        template: "peers::write_be::ROW",
        rows: &[
            "u16::COLUMN::64",
            "u16::COLUMN::8192",
            "u16::COLUMN::4000000",
            "u32::COLUMN::64",
            "u32::COLUMN::8192",
            "u32::COLUMN::4000000",
            "u64::COLUMN::64",
            "u64::COLUMN::8192",
            "u64::COLUMN::4000000",
        ],
        columns: &["stores", "byteorder", "bytes", "memcpy"],
    },
    Grid {
        name: "inline",
        command: "run -p inline q32int::(val|ref)_to_val q32int::val_to_box",
        template: "inline::q32int::ROW::COLUMN",
        rows: &["val_to_val", "ref_to_val", "val_to_box"],
        columns: &["Heap::100", "Contiguous::1000000", "Heap::1000000", "Scattered::1000000"],
    },
    Grid {
        name: "acmp",
        command: "run -p acmp",
        template: "acmp::ROW",
        rows: &[
            "control::call",
            "known_new_stack::left",
            "known_null",
            "both_new",
            "known_new::left",
            "known_new_rc::left",
            "known_new_arc::left",
            "control::escaped",
        ],
        columns: &["time"],
    },
];

impl Grid {
    pub fn table(&self, results: &Results) -> Result<String> {
        let headers = self.columns.iter().map(|column| column.trim_start_matches(':').to_owned());
        let mut rows = vec![[String::new()].into_iter().chain(headers).collect()];
        for row in self.rows {
            let mut cells = vec![format!("`{}`", row.replace("::COLUMN::", " × "))];
            for column in self.columns {
                let name = self.template.replace("ROW", row).replace("COLUMN", column);
                let time =
                    results.benchmarks.iter().find(|b| b.name == name).and_then(|b| b.time_ns);
                cells.push(shown(time.with_context(|| format!("{name} was not measured"))?.median));
            }
            rows.push(cells);
        }
        Ok(markdown(&rows) + &caption(self.command, results))
    }
}

pub fn ratios(command: &str, results: &Results) -> Result<String> {
    let mut rows = vec![["", "native over default"].map(str::to_owned).to_vec()];
    for row in &results.comparisons {
        let ratio = row.ratio.with_context(|| format!("{} was not measured", row.name))?;
        rows.push(vec![format!("`{}`", row.name), format!("{:.2}×", ratio.median)]);
    }
    Ok(markdown(&rows) + &caption(command, results))
}

/// Three significant digits.
fn shown(ns: f64) -> String {
    let (value, unit) = [(1e6, "ms"), (1e3, "µs")]
        .into_iter()
        .find(|(scale, _)| ns >= *scale)
        .map_or((ns, "ns"), |(scale, unit)| (ns / scale, unit));
    format!("{value:.*} {unit}", usize::from(value < 100.0) + usize::from(value < 10.0))
}

fn caption(command: &str, results: &Results) -> String {
    let quoted = command
        .split(' ')
        .map(|word| if word.contains('(') { format!("'{word}'") } else { word.to_owned() });
    let environment = &results.environment;
    let compiler = environment.rustc.split(" (").next().unwrap_or_default();
    format!(
        "\n`cargo benchgate {}`; {compiler}, {}.\n",
        quoted.collect::<Vec<_>>().join(" "),
        environment.cpu
    )
}
