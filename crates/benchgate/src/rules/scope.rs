//! Where a rule applies.

use anyhow::{Context, Result};
use cargo_platform::Platform;
use semver::VersionReq;

use super::platforms;
use crate::build::Compiler;
use crate::model::results::Note;

#[derive(Clone, Debug, Default)]
pub struct Scope {
    target: Option<Platform>,
    rustc: Option<VersionReq>,
}

impl Scope {
    pub fn new(target: Option<String>, rustc: Option<String>) -> Result<Self> {
        let rustc = rustc
            .map(|text| text.parse().context("`rustc` is not a requirement such as \">=1.89\""));
        Ok(Self {
            target: target.as_deref().map(platforms::parse).transpose()?,
            rustc: rustc.transpose()?,
        })
    }

    /// Why the rule does not apply to this build, if it does not.
    pub fn excludes(&self, compiler: &Compiler) -> Option<Note> {
        if let Some(target) = &self.target
            && !target.matches(&compiler.target, &compiler.cfgs)
        {
            return Some(Note::OtherTarget { wanted: target.to_string() });
        }
        let wanted = self.rustc.as_ref().filter(|wanted| !wanted.matches(&compiler.version))?;
        Some(Note::OtherCompiler {
            wanted: wanted.to_string(),
            found: compiler.version.to_string(),
        })
    }
}
