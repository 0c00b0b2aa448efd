//! The size of a sample: the one that Divan would choose once the benchmark is warm.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;

use crate::sys::files;

/// More would take an empty loop a millisecond.
const LARGEST: u32 = 1 << 20;
/// How far a remembered size may be from a sample's proper length. A machine's speed varies so.
const TOLERANCE: f64 = 1.6;

/// An iteration that a larger size makes this much slower is no longer the one that its author sees.
const DEARER: f64 = 1.5;

/// The next size to try, if a sample of `size` iterations is too short. It comes from below, as
/// Divan does, because a sample's inputs and outputs are all alive at once.
pub fn larger(size: u32, iteration_ns: f64, target_ns: f64) -> Option<u32> {
    let sample_ns = iteration_ns * f64::from(size);
    if sample_ns > target_ns || size >= LARGEST {
        return None;
    }
    // Leap only as far as would still be too short if each iteration got twice as slow.
    let leap = [16, 8, 4].into_iter().find(|&factor| sample_ns * f64::from(factor) <= target_ns);
    Some(LARGEST.min(size * leap.unwrap_or(2)))
}

pub fn is_dearer(iteration_ns: Option<f64>, smaller_sizes_ns: f64) -> bool {
    iteration_ns.is_some_and(|ns| ns > DEARER * smaller_sizes_ns)
}

/// The least size from `smaller` up to `larger` at which an iteration is dearer, on a second look.
///
/// A sample's outputs are all alive at once. Past some size, the allocator hands their memory back
/// after each sample, and page faults then dwarf the work.
pub fn jump(
    smaller: u32,
    larger: u32,
    mut time_at: impl FnMut(u32) -> Result<Option<f64>>,
) -> Result<Option<u32>> {
    let usual_ns = time_at(smaller)?.unwrap_or(f64::INFINITY);
    let (mut size, mut least_dearer) = (larger, None);
    while size > smaller && is_dearer(time_at(size)?, usual_ns) {
        least_dearer = Some(size);
        size /= 2;
    }
    Ok(least_dearer)
}

/// The sizes of earlier runs. A benchmark on the border between two sizes would otherwise get one
/// or the other by chance, and the size can decide what the allocator does.
pub struct Remembered {
    file: PathBuf,
    sizes: BTreeMap<String, u32>,
    has_changed: bool,
}

impl Remembered {
    pub fn load(file: PathBuf) -> Self {
        let sizes = std::fs::read(&file).ok().and_then(|json| serde_json::from_slice(&json).ok());
        Self { file, sizes: sizes.unwrap_or_default(), has_changed: false }
    }

    /// The earlier size if it still suits, and otherwise `size`, which is then remembered.
    pub fn settle(&mut self, name: &str, size: u32, iteration_ns: f64, target_ns: f64) -> u32 {
        let suits = |earlier: &u32| {
            let sample_ns = iteration_ns * f64::from(*earlier);
            [size / 2, size, size * 2].contains(earlier)
                && sample_ns > target_ns / TOLERANCE
                && (*earlier == 1 || sample_ns < 2.0 * target_ns * TOLERANCE)
        };
        let settled = self.sizes.get(name).copied().filter(suits).unwrap_or(size);
        self.has_changed |= self.sizes.insert(name.to_owned(), settled) != Some(settled);
        settled
    }
}

impl Drop for Remembered {
    fn drop(&mut self) {
        if let (true, Ok(json)) = (self.has_changed, serde_json::to_vec(&self.sizes)) {
            // Without the file, the next run only chooses afresh.
            _ = files::replace(&self.file, &json);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #![proptest_config(crate::model::seeded(1000))]
        #[test]
        fn leaping_ends_where_divans_doubling_does(power in -1.0..5.0) {
            let ns = 10f64.powf(power);
            let ours = std::iter::successors(Some(1), |&size| larger(size, ns, 2000.0)).last();
            assert_eq!(ours, (0..20).map(|n| 1 << n).find(|&size| ns * f64::from(size) > 2000.0));
        }
    }

    #[test]
    fn a_jump_is_found_and_a_passing_disturbance_is_none() {
        let jumping_at = |jump| move |size| Ok(Some(if size < jump { 100.0 } else { 1900.0 }));
        let sizes = [2, 8, 16, 32].map(|size| jump(1, 16, jumping_at(size)).unwrap());
        assert_eq!(sizes, [Some(2), Some(8), Some(16), None]);
    }

    #[test]
    fn a_size_on_the_border_stays_until_the_benchmark_changes() {
        let folder = tempfile::tempdir().unwrap();
        let settle =
            |size, ns| Remembered::load(folder.path().join("sizes")).settle("a", size, ns, 2000.0);
        assert_eq!([settle(2, 1990.0), settle(1, 2010.0), settle(1, 3900.0)], [2, 2, 1]);
        assert_eq!([settle(2, 1990.0), settle(4, 900.0)], [1, 4]);
    }
}
