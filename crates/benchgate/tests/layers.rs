//! The library's modules import one way: each layer only from those below it, and no two modules
//! of a folder from each other.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex_lite::Regex;

const LAYERS: [&str; 11] = [
    "cli", "render", "workflow", "judge", "rules", "measure", "divan", "build", "code", "model",
    "sys",
];

/// Each file's text, by the path of its module.
type Sources = BTreeMap<Vec<String>, String>;

fn sources() -> Sources {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut sources = Sources::new();
    for entry in walkdir::WalkDir::new(&root).into_iter().flatten() {
        if let Some(path) =
            entry.path().strip_prefix(&root).unwrap().to_str().unwrap().strip_suffix(".rs")
        {
            let module = path
                .split(std::path::is_separator)
                .filter(|part| *part != "mod")
                .map(str::to_owned);
            sources.insert(module.collect(), std::fs::read_to_string(entry.path()).unwrap());
        }
    }
    sources
}

/// The first name after each `prefix::`, or each name in the braces there.
fn named_after(prefix: &str, text: &str) -> BTreeSet<String> {
    let mention = Regex::new(&format!(r"\b{prefix}::(\w+|\{{[^;]*)")).unwrap();
    let first_names = Regex::new(r"(?:^|[{,]\s*)(\w+)").unwrap();
    let lists = mention.captures_iter(text).map(|found| found[1].to_owned());
    lists
        .flat_map(|list| {
            Vec::from_iter(first_names.captures_iter(&list).map(|name| name[1].to_owned()))
        })
        .collect()
}

fn faults(sources: &Sources) -> Vec<String> {
    let mut faults = Vec::new();
    let mut siblings = BTreeMap::new();
    for (module, text) in
        sources.iter().filter(|(module, _)| !matches!(&*module[0], "lib" | "main"))
    {
        let (name, layer) = (module.join("::"), &*module[0]);
        let Some(rank) = LAYERS.iter().position(|known| *known == layer) else {
            faults.push(format!("{name} is in no layer"));
            continue;
        };
        let may_use = |used: &str| match layer {
            "render" => ["render", "model", "sys"].contains(&used),
            _ => LAYERS[rank..].contains(&used),
        };
        let layers =
            named_after("crate", text).into_iter().filter(|used| LAYERS.contains(&&**used));
        faults.extend(
            layers.filter(|used| !may_use(used)).map(|used| format!("{name} imports {used}")),
        );
        faults.extend(
            (layer != "cli" && text.contains("clap::")).then(|| format!("{name} imports clap")),
        );
        let own_code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let folder = &module[..module.len() - 1];
        siblings.insert(
            module.clone(),
            Vec::from_iter(
                named_after("super", own_code).into_iter().map(|name| [folder, &[name]].concat()),
            ),
        );
    }
    for start in siblings.keys() {
        let (mut pending, mut reached) = (siblings[start].clone(), BTreeSet::new());
        while let Some(module) = pending.pop() {
            if reached.insert(module.clone()) {
                pending.extend(siblings.get(&module).into_iter().flatten().cloned());
            }
        }
        faults.extend(
            reached
                .contains(start)
                .then(|| format!("{} is in a circle of imports", start.join("::"))),
        );
    }
    faults
}

#[test]
fn imports_go_one_way() {
    assert_eq!(faults(&sources()), Vec::<String>::new());
}

#[test]
fn each_kind_of_wrong_import_is_found() {
    for (module, line, fault) in [
        ("build::git", "use crate::{sys::text, divan::Bench};", "build::git imports divan"),
        ("render::csv", "use crate::code::Listing;", "render::csv imports code"),
        ("measure::plan", "use clap::Args;", "measure::plan imports clap"),
        ("code::image", "use super::listing::Listing;", "code::image is in a circle of imports"),
    ] {
        let mut sources = sources();
        sources
            .get_mut(&Vec::from_iter(module.split("::").map(str::to_owned)))
            .unwrap()
            .insert_str(0, line);
        assert!(faults(&sources).contains(&fault.to_owned()), "{line}");
    }
}
