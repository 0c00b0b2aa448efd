//! Trials on whole suites.

use std::process::Stdio;
use std::time::Duration;

use anyhow::Result;
use benchgate::Exit;

use super::setting::{Row, Setting, known_work};
use super::tally::{Tally, quantile};
use crate::gate;

pub fn compare_stores(setting: &Setting) -> Result<Vec<Row>> {
    // A flag that changes nothing, so that the sides are two builds and not one.
    let line = "compare -p stores --base current --new rustflags=--cfg=other";
    let gates = [&setting.gate, setting.previous()?];
    let mut benchmarks = 0;
    for gate in gates {
        benchmarks = gate.build_for(gate::workspace(), line)?.comparisons.len();
    }
    let mut tallies = [Tally::default(), Tally::default()];
    for _ in 0..setting.runs(3) {
        for (gate, tally) in gates.iter().zip(&mut tallies) {
            gate.forget_layouts(gate::workspace())?;
            let outcome = gate.run(gate::workspace(), line)?;
            tally.add(outcome.exit, Exit::Holds, outcome.took);
        }
    }
    let [ours, previous] = tallies;
    Ok(vec![Row {
        trial: format!("`compare` of all {benchmarks} benchmarks of `stores`, equal builds"),
        result: format!("{ours}. 0.2.0: {previous}"),
        target: "all pass, in half of 0.2.0's time",
        is_met: ours.is_right_in(100) && 2.0 * ours.median_seconds() <= previous.median_seconds(),
    }])
}

pub fn run_stores(setting: &Setting) -> Result<Vec<Row>> {
    let line = "run -p stores";
    setting.gate.build_for(gate::workspace(), line)?;
    let (first, second) =
        (setting.gate.run(gate::workspace(), line)?, setting.gate.run(gate::workspace(), line)?);
    let mut gaps = Vec::new();
    for (a, b) in first.results.benchmarks.iter().zip(&second.results.benchmarks) {
        gaps.extend(
            a.versus_fastest
                .zip(b.versus_fastest)
                .map(|(a, b)| (a.median / b.median).ln().abs().exp_m1()),
        );
    }
    let (gap, seconds) = (quantile(&gaps, 0.9), first.took.max(second.took).as_secs_f64());
    Ok(vec![Row {
        trial: "two `run`s of `stores`".to_owned(),
        result: format!("nine ratios in ten agree within {:.1}%; {seconds:.1} s each", 100.0 * gap),
        target: "within 2%, in 20 s",
        is_met: gap <= 0.02 && seconds <= 20.0,
    }])
}

pub fn many(setting: &Setting) -> Result<Vec<Row>> {
    let line = |features| {
        format!("compare --bench many --base current --new features=more-0 --features {features}")
    };
    let (few, many) = (watched(setting, &line("more-2"))?, watched(setting, &line("thousands"))?);
    let is_in_step = many.seconds <= 12.0 * few.seconds && many.megabytes <= 12.0 * few.megabytes;
    let shown = |run: &Watched| format!("{:.0} s and {:.0} MB", run.seconds, run.megabytes);
    Ok(vec![Row {
        trial: "`compare` of 2,000 quick benchmarks".to_owned(),
        result: format!("exit {}, {}; 200 take {}", many.exit as u8, shown(&many), shown(&few)),
        target: "passes in 4 minutes; time and memory in step with 200",
        is_met: many.exit == Exit::Holds && many.seconds <= 240.0 && is_in_step,
    }])
}

struct Watched {
    exit: Exit,
    seconds: f64,
    /// The most memory that `benchgate` itself held, as Linux reports it.
    megabytes: f64,
}

fn watched(setting: &Setting, line: &str) -> Result<Watched> {
    setting.gate.build_for(&known_work(), line)?;
    let start = std::time::Instant::now();
    let mut child = setting
        .gate
        .command(&known_work(), line)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    let mut megabytes = f64::NAN;
    loop {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let peak = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB")?.trim().parse().ok());
        megabytes = peak.map_or(megabytes, |kilobytes: f64| kilobytes / 1000.0);
        if let Some(status) = child.try_wait()? {
            return Ok(Watched {
                exit: status.into(),
                seconds: start.elapsed().as_secs_f64(),
                megabytes,
            });
        }
        std::thread::sleep(Duration::from_millis(100));
    }
}
