//! The times of one run.

use anyhow::{Context, Result, ensure};
use benchgate::results::{Benchmark, Results};

use crate::gate::{self, Gate};

pub struct Timed {
    pub results: Results,
    pub line: String,
}

impl Timed {
    pub fn measure(gate: &Gate, package: &str) -> Result<Self> {
        let line = format!("run -p {package} --skip reports --budget 10min");
        Ok(Self { results: gate.run(gate::workspace(), &line)?.results, line })
    }

    pub fn benchmark(&self, name: &str) -> Result<&Benchmark> {
        let found = self.results.benchmarks.iter().find(|benchmark| benchmark.name == name);
        found.with_context(|| format!("there is no benchmark `{name}`"))
    }

    pub fn ns(&self, name: &str) -> Result<f64> {
        let time = self.benchmark(name)?.time_ns;
        Ok(time.with_context(|| format!("`{name}` was not timed"))?.median)
    }

    /// The time of `name` over that of `versus`, from their paired rounds.
    pub fn ratio(&self, name: &str, versus: &str) -> Result<f64> {
        let (own, other) = (self.benchmark(name)?, self.benchmark(versus)?);
        ensure!(own.group == other.group, "`{name}` is not timed beside `{versus}`");
        let ranked = |benchmark: &Benchmark| {
            let rank = benchmark.versus_fastest.map(|ratio| ratio.median);
            rank.with_context(|| format!("`{}` was not ranked", benchmark.name))
        };
        Ok(ranked(own)? / ranked(other)?)
    }

    pub fn method(&self) -> String {
        format!("From `cargo benchgate {}`; {}.\n", self.line, self.machine())
    }

    /// The compiler and the CPU.
    pub fn machine(&self) -> String {
        let environment = &self.results.environment;
        let compiler = environment.rustc.split(" (").next().unwrap_or_default();
        format!("{compiler}, {}", environment.cpu)
    }
}
