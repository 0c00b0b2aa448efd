//! Finds the two reads of the clock that bound a sample, among all that a process makes.

#![cfg_attr(not(has_hook), allow(dead_code))]

use crate::divan::Row;

/// How far the code that ends a sample lies from the code that starts it: on the main thread, and
/// on the others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spans(pub(super) [i64; 2]);

/// A place that read the clock, in one stack frame.
#[derive(Clone, Copy)]
pub struct Read {
    pub frame: u64,
    pub site: u64,
    pub on_main_thread: bool,
    pub count: u32,
    pub latest_ns: u64,
}

impl Spans {
    #[cfg(test)]
    pub const FAKE: Self = Self([1, 1]);

    /// `reads` and `row` are those of a process that took one sample on each thread.
    pub fn find(reads: &[Read], row: &Row) -> Option<Self> {
        let main = closest(reads, row, true)?;
        let others = if row.samples > 1 { closest(reads, row, false)? } else { main };
        Some(Self([main, others]))
    }
}

/// The span of the pair of reads whose distance in time best fits the row. Divan's calibration
/// reads the clock many times from each place, so only places that were used once are tried.
fn closest(reads: &[Read], row: &Row, on_main_thread: bool) -> Option<i64> {
    let once: Vec<_> =
        reads.iter().filter(|r| r.count == 1 && r.on_main_thread == on_main_thread).collect();
    let mut best: Option<(f64, i64)> = None;
    for start in &once {
        for end in
            once.iter().filter(|end| end.frame == start.frame && end.latest_ns > start.latest_ns)
        {
            let ns = (end.latest_ns - start.latest_ns) as f64 / f64::from(row.size);
            let misfit = [row.slowest_ns, row.median_ns, 2.0 * row.median_ns - row.slowest_ns]
                .map(|shown| (ns - shown).abs())
                .into_iter()
                .fold(f64::INFINITY, f64::min);
            if best.is_none_or(|(least, _)| misfit < least) {
                best = Some((misfit, end.site.wrapping_sub(start.site) as i64));
            }
        }
    }
    best.map(|(_, span)| span)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_benchmarks_own_reads_and_a_wrappers_are_passed_over() {
        let read = |frame, site, count, latest_ns| Read {
            frame,
            site,
            on_main_thread: true,
            count,
            latest_ns,
        };
        let reads = [
            read(9, 500, 100, 0), // Divan's calibration
            read(9, 520, 100, 1000),
            read(7, 100, 1, 2000), // a wrapper around the sample
            read(7, 110, 1, 2050), // the start
            read(7, 120, 1, 2080), // the benchmark, inlined
            read(7, 130, 1, 3020),
            read(7, 147, 1, 3050), // the end
            read(7, 160, 1, 3100),
        ];
        let ns = 999.7;
        let row = Row {
            threads: None,
            slowest_ns: ns,
            median_ns: ns,
            mean_ns: ns,
            samples: 1,
            size: 1,
            extras: Default::default(),
        };
        assert_eq!(Spans::find(&reads, &row), Some(Spans([37, 37])));
        assert_eq!(Spans::find(&reads[..2], &row), None);
    }
}
