//! Reads a rule's `target`. One that no platform matches would put the rule out of scope for good.

use std::collections::BTreeSet;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use cargo_platform::{Cfg, CfgExpr, Platform};
use cfg_expr::targets::{ALL_BUILTINS, TargetInfo};

use crate::sys::process;
use crate::sys::text::suggestion;

/// What rustc sets from the target or from the build's flags.
const CFG_NAMES: [&str; 14] = [
    "target_arch",
    "target_feature",
    "target_os",
    "target_family",
    "target_env",
    "target_abi",
    "target_endian",
    "target_pointer_width",
    "target_vendor",
    "target_has_atomic",
    "unix",
    "windows",
    "panic",
    "debug_assertions",
];
/// The parser of `cfg(…)` recurses.
const LENGTH_LIMIT: usize = 1000;

pub fn parse(text: &str) -> Result<Platform> {
    ensure!(text.len() <= LENGTH_LIMIT, "`target` is longer than {LENGTH_LIMIT} bytes");
    let platform = text.parse().context("`target` is neither a triple nor a cfg(…)")?;
    match &platform {
        Platform::Name(name) => {
            ensure!(
                name.contains('-'),
                "`{name}` is not a target triple; for an architecture, write cfg(target_arch = \"…\")"
            );
            let triples = ALL_BUILTINS.iter().map(|target| target.triple.as_str());
            ensure!(
                triples.clone().any(|triple| triple == name),
                "no known platform is named `{name}`{}",
                suggestion(name, triples)
            );
        }
        Platform::Cfg(expression) => {
            check_terms(expression)?;
            ensure!(
                ALL_BUILTINS.iter().any(|target| holds(expression, target) != Some(false)),
                "no known platform matches `{text}`; its terms contradict each other"
            );
        }
    }
    Ok(platform)
}

fn check_terms(expression: &CfgExpr) -> Result<()> {
    let (name, value) = match expression {
        CfgExpr::Not(inner) => return check_terms(inner),
        CfgExpr::All(each) | CfgExpr::Any(each) => return each.iter().try_for_each(check_terms),
        CfgExpr::True | CfgExpr::False => return Ok(()),
        CfgExpr::Value(Cfg::Name(name)) => (name.as_str(), None),
        CfgExpr::Value(Cfg::KeyPair(name, value)) => (name.as_str(), Some(value.as_str())),
    };
    ensure!(
        CFG_NAMES.contains(&name),
        "`{name}` is not a cfg of targets{}",
        suggestion(name, CFG_NAMES)
    );
    let (value, known) = match (name, value) {
        ("unix" | "windows" | "debug_assertions", None) => return Ok(()),
        ("unix" | "windows" | "debug_assertions", Some(_)) => bail!("`{name}` takes no value"),
        (_, None) => bail!("`{name}` needs a value, as in {name} = \"…\""),
        ("panic", Some(value)) => (value, ["abort", "unwind"].map(str::to_owned).into()),
        ("target_feature", Some(value)) => (value, features_until(value)?),
        (_, Some(value)) => {
            (value, ALL_BUILTINS.iter().flat_map(|t| values(name, t)).flatten().collect())
        }
    };
    ensure!(
        known.contains(value),
        "no known platform has {name} = \"{value}\"{}",
        suggestion(value, known.iter().map(String::as_str))
    );
    Ok(())
}

/// The features that rustc knows for one architecture after another, until one has `wanted`.
fn features_until(wanted: &str) -> Result<BTreeSet<String>> {
    let mut one_of_each = Vec::from_iter(ALL_BUILTINS);
    one_of_each
        .sort_by_key(|t| (!matches!(t.arch.as_str(), "x86_64" | "aarch64"), t.arch.as_str()));
    one_of_each.dedup_by_key(|target| target.arch.as_str());
    let mut features = BTreeSet::new();
    for target in one_of_each {
        let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
        rustc.args(["--print=target-features", "--target", target.triple.as_str()]);
        // This rustc may not know the target.
        let listed = process::run(&mut rustc, process::Options::default())?.stdout;
        let rows = listed.lines().filter(|line| line.starts_with(' '));
        features.extend(rows.filter_map(|row| row.split_whitespace().next()).map(str::to_owned));
        if features.contains(wanted) {
            break;
        }
    }
    Ok(features)
}

/// The values that `target` gives `name`; `None` if the build's flags decide them.
fn values(name: &str, target: &TargetInfo) -> Option<Vec<String>> {
    let one = |value: &str| Some(vec![value.to_owned()]);
    match name {
        "target_arch" => one(target.arch.as_str()),
        "target_os" => one(target.os.as_ref().map_or("none", |os| os.as_str())),
        "target_env" => one(target.env.as_ref().map_or("", |env| env.as_str())),
        "target_abi" => one(target.abi.as_ref().map_or("", |abi| abi.as_str())),
        "target_vendor" => one(target.vendor.as_ref().map_or("unknown", |vendor| vendor.as_str())),
        "target_endian" => one(&format!("{:?}", target.endian)),
        "target_pointer_width" => one(&target.pointer_width.to_string()),
        "target_family" => Some(target.families.iter().map(ToString::to_string).collect()),
        "target_has_atomic" => Some(target.has_atomics.iter().map(ToString::to_string).collect()),
        _ => None,
    }
}

/// `None` if it depends on the build's flags.
fn holds(expression: &CfgExpr, target: &TargetInfo) -> Option<bool> {
    let has =
        |name: &str, value: &str| Some(values(name, target)?.iter().any(|known| known == value));
    // One term that is `decisive` settles an `all` or an `any`.
    let combine = |terms: &[CfgExpr], decisive: bool| {
        let answers: Vec<_> = terms.iter().map(|term| holds(term, target)).collect();
        if answers.contains(&Some(decisive)) {
            return Some(decisive);
        }
        (!answers.contains(&None)).then_some(!decisive)
    };
    match expression {
        CfgExpr::Not(inner) => holds(inner, target).map(|holds| !holds),
        CfgExpr::All(terms) => combine(terms, false),
        CfgExpr::Any(terms) => combine(terms, true),
        CfgExpr::True => Some(true),
        CfgExpr::False => Some(false),
        CfgExpr::Value(Cfg::Name(name)) if name.as_str() == "debug_assertions" => None,
        CfgExpr::Value(Cfg::Name(family)) => has("target_family", family.as_str()),
        CfgExpr::Value(Cfg::KeyPair(name, value)) => has(name.as_str(), value),
    }
}
