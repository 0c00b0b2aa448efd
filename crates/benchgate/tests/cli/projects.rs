//! Projects that are set up in other ways than ours.

use std::fs;

use crate::repository::{BENCHES, MANIFEST, Repository, library};
use crate::support::{Exits, FIXTURES, WORKSPACE, benchgate};

#[test]
fn a_main_that_runs_its_benchmarks_itself_is_measured_and_one_that_reads_no_arguments_is_named() {
    let repository = Repository::new("mains");
    repository.write("Cargo.toml", &MANIFEST.replace("bench = false\n", ""));
    let more = "#[divan::bench(args = [1, 2], items_count = 3u8)] fn each(_: u8) { tiny::work() }
                #[divan::bench(ignore)] fn ignored() { tiny::work() }";
    let run = |main: &str| {
        repository.write("benches/tiny.rs", &(BENCHES.replace("divan::main()", main) + more));
        repository.benchgate("run --format json")
    };
    let printed = run("divan::Divan::from_args().run_benches()").exits(0);
    let names: Vec<_> = printed.results().benchmarks.into_iter().map(|row| row.name).collect();
    assert_eq!(names, ["tiny::work", "tiny::each::1", "tiny::each::2"]);
    assert!(!printed.stderr.contains("left out"), "an ordinary library is no news");
    run("divan::Divan::default().sample_count(20).main()")
        .exits(2)
        .says(&["target `tiny` of `tiny`", "change `Divan::default()` to `Divan::from_args()`"]);
}

#[test]
fn a_project_without_divan_is_refused_before_it_is_built() {
    let repository = Repository::new("criterion");
    let manifest = MANIFEST.replace("divan = '0.1.21'", "criterion.path = 'criterion'");
    repository.write("Cargo.toml", &manifest);
    repository.write("criterion/Cargo.toml", "[package]\nname = 'criterion'");
    repository.write("criterion/src/lib.rs", "does not compile");
    repository.benchgate("run").exits(2).says(&["does not depend on Divan", "Criterion's cannot"]);
}

#[test]
fn the_policy_at_the_root_of_a_workspace_that_is_a_package_covers_its_members() {
    let repository = Repository::new("root-policy");
    let member = MANIFEST
        .replace("[workspace]\n", "")
        .replace("[profile.bench.package.'*']\nopt-level = 1\n", "");
    repository.write("Cargo.toml", &member);
    let root = "[package]\nname = 'top'\n[workspace]\nmembers = ['sub dir/tiny']\n[profile.bench.package.'*']\nopt-level = 1";
    repository.write("../../Cargo.toml", root);
    repository.write("../../src/lib.rs", "");
    repository.commit();
    repository.write("src/lib.rs", &library("100_000"));
    let compare = || benchgate(&repository.root, "root-policy", "compare -p tiny --threshold 900%");
    compare().exits(1).says(&["add to sub dir/tiny/benchgate.toml:"]);

    let policy =
        |text: &str| repository.write("../../benchgate.toml", &format!("[[compare]]\n{text}"));
    policy("bench = 'tiny::*'\nthreshold = '1000%'");
    compare().exits(1).says(&["at most 11", "add to benchgate.toml:"]);
    policy("bench = 'tiny::*'\ngate = false");
    compare().exits(0);
    policy("bench = 'tyni::*'\ngate = false");
    compare().exits(2).says(&["tyni"]);
}

#[test]
fn a_runner_or_wrapper_in_an_included_file_is_refused() {
    let repository = Repository::new("included");
    repository.write(".cargo/config.toml", "include = [{ path = 'outer.toml' }]");
    repository.write(".cargo/outer.toml", "include = ['inner.toml']");
    let run = |setting: &str| {
        fs::write(repository.package.join(".cargo/inner.toml"), setting).unwrap();
        repository.benchgate("run")
    };
    run("build.rustc-wrapper = 'env'").exits(2).says(&["inner.toml sets `rustc-wrapper`"]);
    run("target.'cfg(unix)'.runner = 'env'").exits(2).says(&["inner.toml sets `runner`"]);
    run("target.'cfg(windows)'.runner = 'wine'").exits(0);
}

/// The fixtures are built offline, so `cargo fetch` in the workspace must bring all that they need.
#[test]
fn the_fixtures_lock_only_crates_that_the_workspace_locks() {
    let checksums = |folder: &str| {
        let lock = fs::read_to_string(format!("{folder}/Cargo.lock")).unwrap();
        Vec::from_iter(lock.lines().filter(|line| line.starts_with("checksum")).map(String::from))
    };
    let fetched = checksums(WORKSPACE);
    for fixture in ["zoo", "traps"] {
        let mut others = checksums(&format!("{FIXTURES}/{fixture}"));
        others.retain(|checksum| !fetched.contains(checksum));
        assert!(
            others.is_empty(),
            "copy the workspace's Cargo.lock to {fixture}, and build it: {others:?}"
        );
    }
}
