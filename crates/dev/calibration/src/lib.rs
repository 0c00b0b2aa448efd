//! Work whose true ratios are known.

pub mod planted;

use std::hint::black_box;

use stores::Buffers;

/// The work of a build, in hundredths of the base's.
const PERCENT: usize = 100
    + 2 * cfg!(feature = "more-2") as usize
    + 5 * cfg!(feature = "more-5") as usize
    + 10 * cfg!(feature = "more-10") as usize;

/// The checked writer is bound by the core, not by a cache, so its time is in step with its values.
pub fn store_kernel() -> impl FnMut() -> usize {
    let values = 40 * PERCENT;
    let mut buffers = Buffers::<u32>::new(values, 4 * values);
    move || {
        let (src, dst) = buffers.split();
        stores::set_int::le_bytes::plain(black_box(src), black_box(dst))
    }
}

/// Parses one JSON record for each hundredth of the work, and allocates for every part of it.
pub fn parser() -> impl FnMut() -> serde_json::Value {
    let record = r#"{"id": 1234, "name": "a short name", "tags": ["one", "two"], "score": 12.5}"#;
    let text = format!("[{}]", vec![record; PERCENT].join(","));
    move || serde_json::from_str(black_box(&text)).expect("the text is JSON")
}

/// Formats one line for each hundredth of the work.
pub fn formatting() -> impl FnMut() {
    || {
        for _ in 0..PERCENT {
            black_box(format!(
                "{:>8} {:.2} {:#x}",
                black_box("name"),
                black_box(12.5),
                black_box(99)
            ));
        }
    }
}

/// Sorts the same few numbers once for each hundredth of the work.
pub fn sorting() -> impl FnMut() {
    let mut rng = fastrand::Rng::with_seed(1);
    let numbers: [u32; 40] = std::array::from_fn(|_| rng.u32(..));
    move || {
        for _ in 0..PERCENT {
            black_box(&mut { numbers }).sort_unstable();
        }
    }
}

/// Code that no benchmark times, and that only a new side has. It moves the code that is timed.
pub fn unrelated_code() {
    if cfg!(feature = "unrelated") && black_box(false) {
        let text = std::env::args().collect::<String>();
        let words: std::collections::BTreeSet<_> = text.split_whitespace().collect();
        println!("{words:#?} {:?}", text.to_uppercase().parse::<f32>());
    }
}
