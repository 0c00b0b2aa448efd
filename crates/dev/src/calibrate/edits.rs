//! Edits that only add unrelated code, and so move the code that is timed.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use benchgate::Exit;

use super::setting::{Row, Setting};
use super::tally::Tally;
use crate::gate;

/// The kernel is one of `stores`' `set_int` probes, so both libraries are edited.
const LIBRARIES: [(&str, &str); 2] =
    [("stores", "crates/stores/src/lib.rs"), ("calibration", "crates/dev/calibration/src/lib.rs")];
const BENCHES: &str = "crates/dev/calibration/benches/known_work.rs";
const LINE: &str = "compare --bench known_work store_kernel parser --base rev=HEAD --threshold 2%";

pub fn unrelated_code(setting: &Setting) -> Result<Vec<Row>> {
    let clone = setting.gate.scratch("edits")?;
    if clone.exists() {
        fs::remove_dir_all(&clone)?;
    }
    gate::output(Command::new("git").args(["clone", "--quiet"]).args([gate::workspace(), &clone]))?;
    let mut tally = Tally::default();
    for seed in 0..setting.runs(50) {
        edit(&clone, seed.into())?;
        setting.gate.build_for(&clone.join("crates/dev/calibration"), LINE)?;
        let outcome = setting.gate.run(&clone.join("crates/dev/calibration"), LINE)?;
        tally.add(outcome.exit, Exit::Holds, outcome.took);
    }
    let trial = "edits that only add unrelated code, 2% limit, on `set_int` and the parser at once"
        .to_owned();
    Ok(vec![Row {
        trial,
        result: tally.to_string(),
        target: "none fails",
        is_met: tally.wrong == 0,
    }])
}

/// Replaces the last edit with functions of random sizes, and a benchmark that links them in.
fn edit(clone: &Path, seed: u64) -> Result<()> {
    gate::output(Command::new("git").current_dir(clone).args(["checkout", "--quiet", "--", "."]))?;
    let append = |file: &str, text: &str| {
        fs::write(clone.join(file), fs::read_to_string(clone.join(file))? + text)
    };
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut calls = String::new();
    for (library, file) in LIBRARIES {
        for index in 0..rng.usize(1..4) {
            // Functions are laid out by name, and these names sort on both sides of the timed ones.
            let name = format!("{}{}{index}", rng.lowercase(), "x".repeat(rng.usize(..12)));
            let length = rng.usize(1..60);
            let step = |_| format!("x = std::hint::black_box(x ^ {});", rng.u32(..));
            let steps: String = (0..length).map(step).collect();
            append(
                file,
                &format!(
                    "/// Unrelated.\n#[inline(never)] pub fn {name}(mut x: u32) -> u32 {{ {steps} x }}\n"
                ),
            )?;
            calls += &format!("{library}::{name}(black_box(1));");
        }
    }
    Ok(append(BENCHES, &format!("#[divan::bench] fn unrelated() {{ {calls} }}\n"))?)
}
