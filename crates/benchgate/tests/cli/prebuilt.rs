//! Compiles Divan once, for all the fixtures that use the default compiler and flags.

use std::fs;
use std::path::Path;
use std::sync::Once;

use walkdir::{DirEntry, WalkDir};

use crate::support::{Exits, FIXTURES, program, target_dir};

/// Fills a new target directory with the zoo's dependencies. Every fixture has the same profile for them.
pub fn share_dependencies(target: &Path) {
    static BUILT: Once = Once::new();
    BUILT.call_once(|| {
        program(
            env!("CARGO"),
            format!("{FIXTURES}/zoo"),
            "shared",
            "build --profile bench --bench foreign",
        )
        .exits(0);
    });
    let shared = target_dir("shared");
    let is_dependency = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        !name.contains("zoo") && !name.contains("foreign")
    };
    for entry in WalkDir::new(&shared).into_iter().filter_entry(is_dependency) {
        let from = entry.unwrap().into_path();
        let to = target.join(from.strip_prefix(&shared).unwrap());
        if from.is_dir() {
            fs::create_dir_all(to).unwrap();
        } else if from.extension().is_some_and(|end| end == "rlib" || end == "rmeta" || end == "so")
        {
            fs::hard_link(from, to).unwrap();
        } else {
            // Cargo writes its small files in place, and goes by their times.
            fs::copy(&from, &to).unwrap();
            let time = fs::metadata(from).unwrap().modified().unwrap();
            fs::File::open(to).unwrap().set_modified(time).unwrap();
        }
    }
}

/// [`share_dependencies`], for a target directory that many tests use and that is kept between runs.
pub fn share_dependencies_once(once: &Once, name: &str) {
    once.call_once(|| {
        if !target_dir(name).exists() {
            share_dependencies(&target_dir(name));
        }
    });
}
