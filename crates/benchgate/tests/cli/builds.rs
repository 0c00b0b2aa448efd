//! Each side is built as cargo would build it from that side's own files.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};

use benchgate::results::Results;

use crate::repository::{COMPARE, MANIFEST, Repository, git, library};
use crate::support::{Exits, benchgate, file, target_dir};

fn snapshot(dir: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let entries = walkdir::WalkDir::new(dir).sort_by_file_name().into_iter();
    let sources = entries.filter_entry(|entry| entry.file_name() != "target").flatten();
    let files =
        sources.filter(|entry| entry.file_type().is_file() && entry.file_name() != "Cargo.lock");
    files.map(|entry| (entry.path().to_owned(), fs::read(entry.path()).unwrap())).collect()
}

/// The `--cfg` flags of the base, and of the new side.
fn cfgs(results: &Results) -> [String; 2] {
    [0, 1].map(|side| {
        let flags = results.builds[side]
            .environment
            .rustflags
            .iter()
            .filter(|flag| flag.starts_with("--cfg"));
        flags.cloned().collect::<Vec<_>>().join(" ")
    })
}

pub fn script(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, format!("#!/bin/sh\n{text}\n")).unwrap();
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn a_revision_has_its_own_flags_and_shares_ignored_ones_and_nothing_of_the_users_is_touched() {
    let repository = Repository::with_nothing_built("flags");
    repository.write("../../.gitignore", "target\nCargo.lock\n/.cargo\n");
    repository.write("../../.cargo/config.toml", "build.rustflags = ['--cfg=mine']");
    repository.commit();
    repository.write(".cargo/config.toml", "include = ['more.toml']");
    repository.write(".cargo/more.toml", "build.rustflags = ['--cfg=slow']");
    repository.git("add --all");
    let before = snapshot(&repository.root);

    let mut compare =
        benchgate(repository.package.join("src"), "", &format!("{COMPARE} --format json"));
    // As in a git hook.
    compare.env("GIT_DIR", ".git").env("GIT_INDEX_FILE", ".git/index");
    let results = compare.env_remove("CARGO_TARGET_DIR").exits(1).results();
    assert_eq!(cfgs(&results), ["--cfg=mine", "--cfg=mine --cfg=slow"]);
    let [base, new] = [0, 1].map(|side| &results.builds[side].environment);
    let head = repository.git("rev-parse HEAD");
    assert_eq!((base.commit.as_deref(), base.dirty, new.dirty), (Some(head.trim()), false, true));
    assert!(before == snapshot(&repository.root), "the repository changed");
    assert!(repository.package.join("target/CACHEDIR.TAG").is_file());

    repository
        .benchgate("clean")
        .env_remove("CARGO_TARGET_DIR")
        .exits(0)
        .says(&["removed 2 builds"]);
}

#[test]
fn every_edit_reaches_its_own_side_and_no_dependency_is_compiled_again() {
    let repository = Repository::new("edits");
    let outside = "../../../outside";
    repository.write(
        &format!("{outside}/Cargo.toml"),
        "[package]\nname = 'outside'\nedition = '2024'\n[workspace]",
    );
    repository.write(&format!("{outside}/src/lib.rs"), "pub const STEPS: u64 = 1000;");
    repository
        .write("Cargo.toml", &format!("{MANIFEST}[dependencies]\noutside.path = '{outside}'"));
    repository.write("src/lib.rs", &library("outside::STEPS"));
    repository.commit();
    let compare = |exit| repository.benchgate(COMPARE).exits(exit).stderr;
    assert_eq!(compare(0).matches("Compiling divan v").count(), 0);

    let edited =
        fs::File::open(repository.write("src/lib.rs", &library("100 * outside::STEPS"))).unwrap();
    edited.set_modified(SystemTime::now() - Duration::from_secs(86_400)).unwrap();
    compare(1);

    repository.commit();
    let log = compare(0);
    let compiled: Vec<_> =
        log.lines().filter_map(|line| line.trim().strip_prefix("Compiling ")).collect();
    assert!(
        !compiled.is_empty()
            && compiled
                .iter()
                .all(|name| name.starts_with("tiny ") || name.starts_with("outside ")),
        "{log}"
    );
    repository.benchgate("compare --base rev=HEAD~1 --new rev=HEAD --threshold 900%").exits(1);
    repository
        .benchgate("compare --base rev=HEAD --new rev=HEAD~1 --threshold 900%")
        .exits(0)
        .says(&["faster"]);

    // A profile that only the new side's configuration has.
    repository.write(".cargo/config.toml", "[profile.bench.package.tiny]\nopt-level = 0");
    let results = repository
        .benchgate("compare --base rev=HEAD --threshold 50% --format json")
        .exits(1)
        .results();
    assert!(results.comparisons[0].ratio.unwrap().median > 2.0);
}

#[test]
fn an_ignored_lock_file_is_the_same_on_both_sides_after_an_update() {
    let repository = Repository::new("lock");
    // A folder with two releases stands in for a registry.
    let (index, folder) =
        ("'sparse+https://registry.invalid/'", repository.root.with_file_name("registry"));
    let sources = format!(
        "registries.local.index = {index}\n[source]\nfolder.directory = {folder:?}\n\
         local = {{ registry = {index}, replace-with = 'folder' }}"
    );
    repository.write(".cargo/config.toml", &sources);
    let release = |version: &str| {
        let write = |path, text: &str| {
            repository.write(&format!("../../../registry/{version}/{path}"), text)
        };
        write(
            "Cargo.toml",
            &format!("[package]\nname = 'helper'\nversion = '{version}'\nedition = '2024'"),
        );
        write("src/lib.rs", "");
        write(".cargo-checksum.json", r#"{"files": {}}"#);
    };
    release("0.1.0");
    repository.write(
        "Cargo.toml",
        &format!("{MANIFEST}helper = {{ version = '0.1', registry = 'local' }}"),
    );
    repository.commit();
    repository.benchgate(COMPARE).exits(0);
    let lock = || fs::read_to_string(repository.package.join("Cargo.lock")).unwrap();
    let before = lock();
    release("0.1.1");
    repository.cargo("update helper").exits(0);
    assert_ne!(before, lock());
    let log = repository.benchgate(COMPARE).exits(0).stderr;
    let compiled = |name| log.matches(&format!("Compiling {name} ")).count();
    assert_eq!(compiled("tiny"), 2, "{log}");
    assert!(compiled("helper") <= 1, "{log}");
}

#[test]
fn flags_are_the_ones_that_cargo_resolves_and_a_runner_works_from_a_path_with_a_space() {
    let repository = Repository::with_nothing_built("resolution");
    let (runner, log) = (repository.root.join("runner"), repository.root.join("log"));
    script(&runner, &format!("echo ran >> '{}'\nexec \"$@\"", log.display()));
    let config = format!(
        "[target.'cfg(all(unix, not(debug_assertions_typo)))']\nrustflags = ['--cfg=table']\nrunner = ['{}']",
        runner.display()
    );
    repository.write(".cargo/config.toml", &config);
    let spaced = repository.root.join("a folder/benchgate");
    fs::create_dir(spaced.parent().unwrap()).unwrap();
    fs::hard_link(env!("CARGO_BIN_EXE_benchgate"), &spaced).unwrap();

    let mut run = Command::new(spaced);
    run.current_dir(&repository.package)
        .env("CARGO_TARGET_DIR", target_dir("resolution"))
        .env_remove("RUSTFLAGS");
    let results = run
        .args(["run", "--format=json", "--target=host-tuple", "--profile=dev"])
        .exits(0)
        .results();
    assert!(
        results.environment.rustflags.contains(&"--cfg=table".to_owned()),
        "{:?}",
        results.environment
    );
    assert!(results.environment.target.contains(std::env::consts::ARCH));
    assert!(fs::read_to_string(log).unwrap().lines().count() > 16);

    // As a killed run leaves it.
    let stale = target_dir("resolution")
        .join(&results.environment.target)
        .join("debug/deps/benchgate-link-stale");
    fs::write(&stale, "").unwrap();
    run.exits(0);
    assert!(!stale.exists());
}

#[test]
fn a_revision_is_never_an_option_and_a_missing_one_is_explained() {
    let repository = Repository::new("shallow-origin");
    repository.commit();
    repository.commit();
    let clone = tempfile::tempdir().unwrap();
    git(
        clone.path(),
        &format!("clone --quiet --depth 1 --no-local {} .", repository.root.display()),
    );
    let compare = |dir: &Path, rev: &str| {
        benchgate(dir.join("sub dir/tiny"), "unused", "compare --base")
            .arg(format!("rev={rev}"))
            .exits(2)
    };
    compare(clone.path(), "HEAD~1").says(&["shallow clone", "git fetch"]);
    for rev in ["--all", "--output=x", "$(touch x)", "HEAD~1..HEAD", "^HEAD", "HEAD^{tree}"] {
        compare(&repository.root, rev).says(&["git knows no revision"]);
    }
    assert_eq!(repository.git("status --porcelain"), "");
}

/// A toolchain that can be told by what it builds: it makes `work` slow.
fn marked_toolchain(folder: &Path) -> String {
    let sysroot = Command::new("rustc").arg("--print=sysroot").exits(0).stdout.trim().to_owned();
    script(&folder.join("bin/rustc"), &format!("exec '{sysroot}/bin/rustc' \"$@\" --cfg=slow"));
    script(&folder.join("bin/cargo"), &format!("exec '{sysroot}/bin/cargo' \"$@\""));
    sysroot
}

#[test]
fn a_toolchain_setting_wins_and_its_flags_add_to_the_users() {
    let repository = Repository::with_nothing_built("toolchain");
    let marked = repository.root.join("marked");
    let sysroot = marked_toolchain(&marked);
    let builds = file(format!(
        "[build.marked]\ntoolchain = '{}'\nrustflags = '--cfg=side'",
        marked.display()
    ));
    let mut compare =
        repository.benchgate("compare --threshold 900% --new marked --format json --base");
    compare.args([&format!("toolchain={sysroot}"), "--rules"]).arg(builds.path());
    let results =
        compare.envs([("RUSTC", "/bin/false"), ("RUSTFLAGS", "--cfg=mine")]).exits(1).results();
    assert_eq!(cfgs(&results), ["--cfg=mine", "--cfg=mine --cfg=side"]);
}

#[test]
#[ignore = "needs rustup"]
fn a_toolchain_file_that_the_change_adds_is_not_the_bases() {
    let repository = Repository::with_nothing_built("toolchain-file");
    repository.commit();
    let marked = repository.root.with_file_name("marked");
    marked_toolchain(&marked);
    repository.write("rust-toolchain.toml", &format!("toolchain.path = '{}'", marked.display()));
    repository.benchgate(COMPARE).env_remove("CARGO").env_remove("RUSTUP_TOOLCHAIN").exits(1);
}

#[test]
fn a_root_without_benchmarks_names_the_members_that_have_some_before_it_builds() {
    let repository = Repository::new("members");
    repository.write("Cargo.toml", &MANIFEST.replace("[workspace]\n", ""));
    repository.write(
        "../../Cargo.toml",
        "[package]\nname = 'top'\n[workspace]\nmembers = ['sub dir/tiny']",
    );
    repository.write("../../src/lib.rs", "does not compile");
    benchgate(&repository.root, "unused", "run").exits(2).says(&["add --workspace, or -p tiny"]);
}
