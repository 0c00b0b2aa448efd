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

use crate::build::{Package, Project, Spec};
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
    let read = |path: &Path| parse::file(&read_file(path, SIZE_LIMIT_MIB)?, &files::shown(path));
    if let Some(path) = named {
        return Ok(vec![read(path)?]);
    }
    let (shared, mut all) = (project.root.join(FILE_NAME), Vec::new());
    let root_package = project.packages.iter().find(|package| package.dir == project.root);
    match root_package {
        _ if !is_there(&shared) => {}
        // Its rules are that package's, and its policy is the whole workspace's.
        Some(package) => {
            let mut file = read(&shared)?;
            let rules = std::mem::take(&mut file.rules);
            all.push(file);
            let own =
                RulesFile { package: Some(package.name.clone()), rules, ..RulesFile::default() };
            all.extend(package.selected.then_some(own));
        }
        None if whole_workspace => all.push(read(&shared)?),
        None => console::note(&format!(
            "left out: {} needs the whole workspace, or --rules",
            files::shown(&shared)
        )),
    }
    for package in
        project.packages.iter().filter(|package| package.selected && package.dir != project.root)
    {
        let path = package.dir.join(FILE_NAME);
        if is_there(&path) {
            all.push(RulesFile { package: Some(package.name.clone()), ..read(&path)? });
        }
    }
    Ok(all)
}

/// A broken link is an error to report, and not an absent file.
fn is_there(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// The file in which to write an entry for a package: its own, unless only the workspace has one.
pub fn file_for(package: Option<&Package>, project: &Project) -> PathBuf {
    let (own, shared) =
        (package.map(|package| package.dir.join(FILE_NAME)), project.root.join(FILE_NAME));
    own.filter(|own| is_there(own) || !is_there(&shared)).unwrap_or(shared)
}
