//! `asm --base` with no name: the functions of the selected packages whose code differs.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};

use crate::build::{Build, Target};
use crate::code::{Binary, changes, paths};
use crate::model::Pair;
use crate::model::assembly::{Assembly, ChangedFunction};
use crate::sys::{console, threads};

pub fn between(labels: &Pair<String>, builds: Pair<&Build>) -> Result<Assembly> {
    let _phase = console::phase("comparing the machine code");
    let mut crates = BTreeSet::new();
    for package in builds.new.project.packages.iter().filter(|package| package.selected) {
        crates.extend(package.library.clone());
        crates.extend(package.benches.iter().map(|target| target.replace('-', "_")));
    }
    let mut targets = BTreeMap::<_, Pair<Option<&Target>>>::new();
    for target in &builds.base.targets {
        targets.entry((&target.package, &target.name)).or_default().base = Some(target);
    }
    for target in &builds.new.targets {
        targets.entry((&target.package, &target.name)).or_default().new = Some(target);
    }
    for ((_, name), _) in targets.iter().filter(|(_, sides)| sides.both().is_none()) {
        console::note(&format!("left out: only one build has the target `{name}`"));
    }
    let shared: Vec<_> = targets.into_values().filter_map(Pair::both).collect();
    ensure!(!shared.is_empty(), "the builds have no bench target in common");

    let of_target = |targets: &Pair<&Target>| {
        let open = |target: &Target| Binary::open(target.executable.path());
        let is_wanted = |path: &str| paths::crates_in(path).any(|name| crates.contains(name));
        let compare = || {
            changes::between(
                Pair { base: &open(targets.base)?, new: &open(targets.new)? },
                is_wanted,
            )
        };
        compare().with_context(|| format!("cannot read the machine code of `{}`", targets.new.name))
    };
    let (mut functions, mut others) = (Vec::<ChangedFunction>::new(), BTreeSet::new());
    for found in threads::on_every_cpu(&shared, of_target) {
        let found = found?;
        functions.extend(found.functions);
        others.extend(found.others);
    }
    functions.sort_by(|a, b| b.lines.cmp(&a.lines).then(a.function.cmp(&b.function)));
    // A library's function is linked into each executable that uses it.
    functions.dedup();
    Ok(Assembly::Changes { labels: labels.clone(), functions, others: others.len() })
}
