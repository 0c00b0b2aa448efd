//! Which Divan a project uses.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};
use semver::Version;

use crate::build::{Build, CargoOptions, Package, Project};

/// CodSpeed's drop-in is a fork of Divan 0.1.17, which projects rename to `divan`.
const PACKAGES: [&str; 2] = ["divan", "codspeed-divan-compat"];
const OLDEST: Version = Version::new(0, 1, 14);
/// The first whose list for nextest has the values of `args`.
const FULL_LIST: Version = Version::new(0, 1, 19);
/// The newest versions whose source we have read, to see that the statics of `time/timer.rs` hold
/// only durations. Read it again before raising one.
const CHECKED: [(&str, Version); 2] =
    [("divan", Version::new(0, 1, 21)), ("codspeed-divan-compat-walltime", Version::new(6, 1, 0))];

/// How an executable can be asked for its benchmarks.
#[derive(Clone, Copy, PartialEq)]
pub enum Listing {
    /// One line for each.
    Terse,
    /// As a tree without arguments. Every version has this.
    Tree,
}

pub fn listing(build: &Build) -> Result<Listing> {
    let mut listing = Listing::Terse;
    for (name, version) in build.packages.iter().filter(|(name, _)| PACKAGES.contains(&&**name)) {
        if name == "divan" && *version < OLDEST {
            bail!(
                "this project uses Divan {version}, and benchgate needs {OLDEST} or later; \
                 run `cargo update -p divan`, and raise the version in Cargo.toml if it is pinned"
            );
        }
        if name != "divan" || *version < FULL_LIST {
            listing = Listing::Tree;
        }
    }
    Ok(listing)
}

/// Whether the hook may copy the calibration of a build with these packages between processes.
pub fn is_checked(packages: &BTreeSet<(String, Version)>) -> bool {
    let verdicts = packages.iter().filter_map(|(name, version)| {
        CHECKED.iter().find(|(known, _)| known == name).map(|(_, newest)| version <= newest)
    });
    verdicts.reduce(|a, b| a && b).unwrap_or(false)
}

/// Whether a package depends on Divan, itself or through a member that does.
pub fn is_used_by(package: &Package, project: &Project) -> bool {
    let is_divan = |name: &String| PACKAGES.contains(&name.as_str());
    package.dependencies.iter().chain(&package.dev_dependencies).any(|name| {
        is_divan(name)
            || project.package(name).is_some_and(|member| member.dependencies.iter().any(is_divan))
    })
}

/// Fails, before anything is built, if there is no Divan, or only in other members than those selected.
pub fn ensure_selected_packages_use_divan(project: &Project, options: &CargoOptions) -> Result<()> {
    let users: Vec<_> = project.packages.iter().filter(|p| is_used_by(p, project)).collect();
    if users.is_empty() {
        // It can still come through a crate from elsewhere.
        let all = project.all_dependencies(options)?;
        let has = |name: &str| all.iter().any(|other| other == name);
        let hint = if has("criterion") { "; Criterion's cannot be measured" } else { "" };
        ensure!(
            PACKAGES.into_iter().any(has),
            "this project does not depend on Divan, so it has no Divan benchmarks{hint}"
        );
        return Ok(());
    }
    if users.iter().any(|package| package.selected) {
        return Ok(());
    }
    let flags: Vec<_> = users.iter().map(|package| format!("-p {}", package.name)).collect();
    bail!(
        "the selected packages have no Divan benchmarks, but other members of the workspace do; \
         add --workspace, or {}",
        flags.join(" ")
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_statics_of_a_known_divan_are_copied() {
        let checked = |packages: &[(&str, &str)]| {
            let parse =
                |(name, version): &(&str, &str)| (name.to_string(), version.parse().unwrap());
            is_checked(&packages.iter().map(parse).collect())
        };
        assert!(checked(&[("divan", "0.1.21"), ("clap", "4.0.0")]));
        assert!(!checked(&[("divan", "0.1.22")]));
        assert!(!checked(&[("divan", "0.1.21"), ("codspeed-divan-compat-walltime", "7.0.0")]));
        assert!(!checked(&[("a-fork-of-divan", "0.1.0")]));
    }
}
