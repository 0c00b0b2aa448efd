//! What the results say of one build.

use std::time::SystemTime;

use super::compiler::Compiler;
use super::side::Side;
use crate::model::results::Environment;
use crate::sys::machine;

pub(super) fn of(side: &Side, compiler: &Compiler) -> Environment {
    let benchmarked = side
        .project
        .packages
        .iter()
        .filter(|package| package.selected && !package.benches.is_empty());
    Environment {
        packages: benchmarked.map(|package| package.name.clone()).collect(),
        rustc: compiler.version_line.clone(),
        llvm: compiler.llvm.clone(),
        target: compiler.target.clone(),
        rustflags: compiler.rustflags.clone(),
        features: side.options.feature_names(),
        dirty: side.source.as_ref().is_some_and(|source| source.dirty),
        commit: side.source.as_ref().map(|source| source.commit.clone()),
        cpu: machine::cpu_name(),
        os: machine::os_name(),
        pinned_cpu: None,
        date: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
        benchgate: env!("CARGO_PKG_VERSION").to_owned(),
    }
}
