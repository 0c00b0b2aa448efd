//! Whether a failure names the function that caused it.

use anyhow::Result;

use super::setting::{Row, Setting, known_work};

/// Ten failures are explained in one command, so each kind of regression gets its own.
const KINDS: [&str; 5] =
    ["extra_allocation", "lost_inline", "slower_callee", "more_calls", "memcpy"];

pub fn planted(setting: &Setting) -> Result<Vec<Row>> {
    let (mut ranks, mut ratios) = (Vec::new(), Vec::new());
    for kind in KINDS {
        let line = format!("compare --bench planted {kind} --base current --new features=planted");
        for row in setting.gate.run(&known_work(), &line)?.results.comparisons {
            ranks.push(row.causes.iter().position(|cause| cause.function.ends_with("_guilty")));
            ratios.extend(row.ratio.map(|ratio| ratio.median));
        }
    }
    let within = |places| ranks.iter().flatten().filter(|&&rank| rank < places).count();
    ratios.sort_by(f64::total_cmp);
    Ok(vec![Row {
        trial: format!(
            "{} planted regressions, of {:.2}× to {:.2}×",
            ranks.len(),
            ratios[0],
            ratios[ratios.len() - 1]
        ),
        result: format!(
            "the guilty function is first in {}, and in the first three in {}",
            within(1),
            within(3)
        ),
        target: "first in 18, and in the first three in all 20",
        is_met: within(1) >= 18 && within(3) == 20,
    }])
}
