//! Rules files.

mod bodies;
mod comments;
mod fields;
mod parse;
mod platforms;
pub mod policy;
mod scope;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use semver::VersionReq;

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
    includes: Vec<Include>,
}

/// A folder of Rust files whose comments hold more rules.
#[derive(Debug)]
struct Include {
    folder: String,
    /// For each of its rules, besides the rule's own.
    scope: Scope,
    place: String,
}

#[derive(Debug)]
pub struct Rule {
    pub kind: RuleKind,
    pub subject: Pattern,
    pub names: Names,
    /// The same kind of name as `subject`, in which `$1`… stand for what its wildcards matched.
    pub versus: Option<String>,
    pub limits: Vec<Limit>,
    pub scopes: Vec<Scope>,
    /// The compilers with which it is expected to be broken.
    pub known_broken: Vec<VersionReq>,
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

fn read(path: &Path) -> Result<RulesFile> {
    let mut file = parse::file(&read_file(path, SIZE_LIMIT_MIB)?, &files::shown(path))?;
    for include in std::mem::take(&mut file.includes) {
        let rules = included(&include, &path.with_file_name(&include.folder));
        file.rules.extend(rules.with_context(|| include.place.clone())?);
    }
    Ok(file)
}

fn included(include: &Include, folder: &Path) -> Result<Vec<Rule>> {
    let mut rules = Vec::new();
    for path in comments::files_in(folder)? {
        let name = files::shown(&path);
        let file = parse::file(&comments::rules_in(&read_file(&path, SIZE_LIMIT_MIB)?), &name)?;
        let others =
            file.builds.len() + file.policies.len() + file.acceptances.len() + file.includes.len();
        ensure!(others == 0, "{name}: a comment can hold only [[time]], [[code]] and [[count]]");
        rules.extend(file.rules);
    }
    ensure!(!rules.is_empty(), "no file in {} has a ```benchgate block", files::shown(folder));
    rules.iter_mut().for_each(|rule| rule.scopes.push(include.scope.clone()));
    Ok(rules)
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
