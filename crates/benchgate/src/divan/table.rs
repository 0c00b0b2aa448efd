//! Reads Divan's table, which is its only output, for a process that ran one benchmark.
//!
//! Divan prints a benchmark's label, runs it, and then prints its figures, so whatever the
//! benchmark prints lands between the two. Figures are therefore read from the end of a line.

use super::extras::{self, Extras};
use super::tree;
use crate::model::units::parse_ns;

/// What Divan warns when a benchmark's function returns without running anything.
pub const SKIP_WARNING: &str = "No benchmark function registered";
/// What Divan prints before it runs benchmarks, followed by a time.
pub const PRECISION_HEADING: &str = "Timer precision: ";

/// Times are those of one iteration, cut to four digits.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// The row's `t=N`, where the benchmark ran at several thread counts.
    pub threads: Option<u32>,
    pub slowest_ns: f64,
    pub median_ns: f64,
    pub mean_ns: f64,
    /// Each thread's count.
    pub samples: u32,
    /// Iterations in a sample.
    pub size: u32,
    pub extras: Extras,
}

pub fn parse(output: &str) -> Vec<Row> {
    let mut rows = Vec::new();
    let mut threads = None;
    let mut lines = output.lines();
    while let Some(line) = lines.next() {
        if let Some(count) = tree::branch(line).and_then(|(_, label)| label.strip_prefix("t=")) {
            threads = count.split(' ').next().and_then(|count| count.parse().ok());
        }
        if let Some(row) = figures(line, threads) {
            rows.push(Row { extras: extras::parse(lines.clone(), row.mean_ns), ..row });
        }
    }
    // A lone `t=1` is an argument's name.
    if let [only] = &mut rows[..] {
        only.threads = None;
    }
    rows
}

/// Lines for counters and allocations leave the last two columns empty, so they give `None`.
fn figures(line: &str, threads: Option<u32>) -> Option<Row> {
    let mut columns = line.rsplit('│').map(str::trim);
    let iterations: u64 = columns.next()?.parse().ok()?;
    let samples: u32 = columns.next()?.parse().ok()?;
    let mut time = || parse_ns(columns.next()?).ok();
    let (mean_ns, median_ns, slowest_ns) = (time()?, time()?, time()?);
    let size = (iterations / u64::from(samples.max(1))).try_into().ok()?;
    Some(Row { threads, slowest_ns, median_ns, mean_ns, samples, size, extras: Extras::default() })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;

    const CHATTER: &[&str] =
        &["", "7", "hi\n", "a │ b │ 3\n", "1 ns │ 2 │ 3\n\n", "é\r\nx", "\n├─ b\n"];
    const UNITS: &[(&str, f64)] = &[("ns", 1.0), ("µs", 1e3), ("ms", 1e6), ("s", 1e9)];

    /// A benchmark with a row for each thread count, as Divan paints it, and the rows to expect.
    fn painted() -> impl Strategy<Value = (String, Vec<Row>)> {
        let row = (select(CHATTER), select(UNITS), 0..4000u32, 1..100u32, 1..u32::MAX, 0..4usize);
        proptest::collection::vec(row, 2..5).prop_map(|drawn| {
            let mut out = "a banner\nroot  fastest │ slowest │ median │ mean │ samples │ iters\n\
                           ╰─ name   │ │ │ │ │\n"
                .to_owned();
            let mut rows = Vec::new();
            for ((chatter, (unit, scale), quarters, samples, size, extras), t) in
                drawn.into_iter().zip(1..)
            {
                let (median, iterations) =
                    (f64::from(quarters) / 4.0, u64::from(samples) * u64::from(size));
                out += &format!("   ├─ t={t}  {chatter}1 ns │ 9 s │ {median} {unit}  │ 2.5 µs │ ");
                out += &format!("{samples}  │ {iterations}\n");
                for extra in &["3 GB/s", "3 Hz", "3 item/s"][..extras] {
                    out += &format!("   │    {extra} │ 4 │ 4 │ 4 │    │\n");
                }
                let median_ns = median * scale;
                rows.push(Row {
                    threads: Some(t),
                    slowest_ns: 9e9,
                    median_ns,
                    mean_ns: 2500.0,
                    samples,
                    size,
                    extras: Extras::default(),
                });
            }
            (out, rows)
        })
    }

    proptest! {
        #![proptest_config(crate::model::seeded(300))]

        #[test]
        fn any_table_reads_back_through_chatter((out, rows) in painted()) {
            assert_eq!(parse(&out), rows);
        }

        #[test]
        fn a_table_cut_anywhere_never_gives_another_time((out, rows) in painted(), at in 0..600usize) {
            let read = parse(&out.chars().take(at).collect::<String>());
            assert!(read.len() <= rows.len());
            assert!(read.iter().zip(&rows).all(|(read, row)| read.median_ns == row.median_ns));
        }
    }

    #[test]
    fn a_figure_that_is_not_a_time_gives_no_row() {
        for median in ["NaN ns", "-1 ns", "3", "3 GB/s", ""] {
            let line = format!("╰─ a  1 ns │ 1 ns │ {median} │ 1 ns │ 1 │ 1");
            assert_eq!(parse(&line), [], "{median}");
        }
    }
}
