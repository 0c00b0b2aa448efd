//! The compiler, target and flags that cargo really used.

use anyhow::{Context, Result};
use cargo_platform::Cfg;
use semver::Version;

use super::record::Record;

#[derive(Clone)]
pub struct Compiler {
    pub version_line: String,
    /// Without `-nightly` or `-beta`, which no version requirement would match.
    pub version: Version,
    pub llvm: Option<String>,
    pub target: String,
    pub rustflags: Vec<String>,
    /// What `cfg(…)` sees in this build, target features included.
    pub cfgs: Vec<Cfg>,
}

impl Compiler {
    pub(super) fn read(record: &Record, target: String) -> Result<Self> {
        let field = |name: &str| record.version.lines().find_map(|line| line.strip_prefix(name));
        let release = Version::parse(field("release: ").context("`rustc -vV` names no release")?)?;
        Ok(Self {
            version_line: record.version.lines().next().unwrap_or_default().to_owned(),
            version: Version::new(release.major, release.minor, release.patch),
            llvm: field("LLVM version: ").map(str::to_owned),
            target,
            rustflags: record.flags.clone(),
            // A build script can set a value that cargo's own syntax has no way to write.
            cfgs: record.cfgs.lines().filter_map(|line| line.parse().ok()).collect(),
        })
    }
}
