//! Rules files.

mod bodies;
mod fields;
mod parse;
mod platforms;
pub mod policy;
mod scope;

use std::path::{Path, PathBuf};

use anyhow::Result;

#[cfg(test)]
pub use parse::file as parse;
pub use scope::Scope;

use crate::build::{Project, Spec};
use crate::model::pattern::Pattern;
use crate::model::results::{Limit, RuleKind};
use crate::sys::text::read_file;
use crate::sys::{console, files};

pub const FILE_NAME: &str = "benchgate.toml";
const SIZE_LIMIT_MIB: u64 = 1;

#[derive(Debug, Default)]
pub struct RulesFile {
    /// The package that its names are looked up in; `None` for all that are selected.
    pub package: Option<String>,
    pub rules: Vec<Rule>,
    pub builds: Vec<Spec>,
    pub policies: Vec<policy::Policy>,
    pub acceptances: Vec<policy::Acceptance>,
}

#[derive(Debug)]
pub struct Rule {
    pub kind: RuleKind,
    pub subject: Pattern,
    pub names: Names,
    /// The same kind of name as `subject`, in which `$1`… stand for what its wildcards matched.
    pub versus: Option<String>,
    pub limits: Vec<Limit>,
    pub scope: Scope,
    pub why: Option<String>,
    pub file: String,
    pub line: usize,
}

impl Rule {
    pub fn place(&self) -> String {
        format!("{}:{}", self.file, self.line)
    }
}

/// What a rule's subject names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Names {
    Functions,
    /// In a code rule, a benchmark stands for its kernel.
    Benchmarks,
}

/// The file that the user named, or else those of the selected packages and of the workspace.
pub fn load(
    named: Option<&Path>,
    project: &Project,
    whole_workspace: bool,
) -> Result<Vec<RulesFile>> {
    let mut sources: Vec<(PathBuf, Option<String>)> = Vec::new();
    if let Some(path) = named {
        sources.push((path.to_owned(), None));
    } else {
        let selected = project.packages.iter().filter(|package| package.selected);
        sources.extend(
            selected.map(|package| (package.dir.join(FILE_NAME), Some(package.name.clone()))),
        );
        let shared = project.root.join(FILE_NAME);
        if !project.packages.iter().any(|package| package.dir == project.root) {
            if whole_workspace {
                sources.push((shared, None));
            } else if shared.exists() {
                let shown = files::shown(&shared);
                console::note(&format!("left out: {shown} needs the whole workspace, or --rules"));
            }
        }
        // A broken link is an error to report, not an absent file.
        sources.retain(|(path, _)| path.symlink_metadata().is_ok());
    }
    let read = |(path, package): (PathBuf, _)| {
        let file = parse::file(&read_file(&path, SIZE_LIMIT_MIB)?, &files::shown(&path))?;
        Ok(RulesFile { package, ..file })
    };
    sources.into_iter().map(read).collect()
}
