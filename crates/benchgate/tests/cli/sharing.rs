//! Nothing is compiled twice, and nothing stale is used.

use std::fs;
use std::process::Command;

use crate::builds::script;
use crate::repository::{BENCHES, COMPARE, MANIFEST, Repository, library};
use crate::support::{Exits, Printed, target_dir};

/// The packages that cargo compiled, in order of name.
fn compiled(printed: &Printed) -> Vec<&str> {
    let lines = printed.stderr.lines().filter_map(|line| line.trim().strip_prefix("Compiling "));
    let mut names: Vec<_> = lines.filter_map(|line| line.split(' ').next()).collect();
    names.sort_unstable();
    names
}

#[test]
fn after_cargo_bench_no_dependency_is_compiled_and_after_benchgate_nothing_is() {
    let repository = Repository::new("once");
    // Cargo gives a shared library the same name on every side.
    repository
        .write("Cargo.toml", &MANIFEST.replace("[lib]", "[lib]\ncrate-type = ['lib', 'cdylib']"));
    repository.write("benchgate.toml", "[[time]]\nbench = 'tiny::work'\nmax = '1 s'");
    repository.commit();
    repository.git("branch --force stable");
    let cargo_bench = || repository.cargo("bench --no-run").exits(0);
    cargo_bench();

    assert_eq!(compiled(&repository.benchgate("run").exits(0)), ["tiny"], "only the bench target");
    assert_eq!(compiled(&repository.benchgate("check").exits(0)), [""; 0]);
    let compare = || repository.benchgate("compare --base stable --threshold 900%");
    assert_eq!(compiled(&compare().exits(0)), ["tiny"], "only the base's own package");
    assert_eq!(compiled(&compare().exits(0)), [""; 0]);
    assert_eq!(compiled(&cargo_bench()), [""; 0]);

    // What we kept of the earlier build must not be linked in place of this one.
    repository.write("src/lib.rs", &library("100_000"));
    assert_eq!(compiled(&cargo_bench()), ["tiny"]);
    compare().exits(1);
}

#[test]
fn each_edit_can_be_judged_against_the_one_before() {
    let repository = Repository::new("last");
    repository.write("src/lib.rs", &library("1_000_000"));
    repository.commit();
    let against =
        |base| repository.benchgate(&format!("compare {base} --threshold 900% --format json"));
    against("--base last").exits(2).says(&["no earlier `compare`"]);

    repository.write("src/lib.rs", &library("100"));
    assert_eq!(against("").env("SECRET", "hunter2").exits(0).results().builds[0].label, "HEAD");
    repository.write("src/lib.rs", &library("10_000"));
    let slower = against("--base last").exits(1);
    assert_eq!(compiled(&slower), ["tiny"], "the last build is not made again");
    assert_eq!(
        slower.results().benchmarks[0].sampling.unwrap().relinked,
        Some(cfg!(target_os = "linux"))
    );
    against("--base last").exits(0);

    let kept = walkdir::WalkDir::new(target_dir("last").join("benchgate"))
        .max_depth(2)
        .into_iter()
        .flatten();
    let kept: Vec<_> = kept.filter(|entry| entry.file_name() == "build.json").collect();
    // An `OsString` is saved as its bytes.
    let secret = serde_json::to_string(b"hunter2").unwrap();
    assert!(
        !kept.is_empty()
            && kept.iter().all(|file| !fs::read_to_string(file.path()).unwrap().contains(&secret))
    );

    repository.write("src/main.rs", "fn main() {}");
    repository.write(
        "benches/tiny.rs",
        &BENCHES.replace(
            "tiny::work()",
            "divan::black_box(env!(\"CARGO_BIN_EXE_tiny\")); tiny::work()",
        ),
    );
    against("--base last").exits(0).says(&["needs a revision as the base"]);
    against("--base last").exits(2).says(&["which each build replaces"]);
}

#[test]
fn a_compiler_that_is_rebuilt_in_place_is_noticed() {
    let repository = Repository::with_nothing_built("stage1");
    let (stage1, sysroot) = (
        repository.root.join("stage1"),
        Command::new("rustc").arg("--print=sysroot").exits(0).stdout,
    );
    let install = |flag: &str| {
        script(
            &stage1.join("bin/rustc"),
            &format!("exec '{}/bin/rustc' \"$@\" {flag}", sysroot.trim()),
        )
    };
    let compare = || {
        repository.benchgate(&format!(
            "compare --base current --threshold 900% --new toolchain={}",
            stage1.display()
        ))
    };
    install("--cfg=fast");
    compare().exits(0);
    install("--cfg=fast");
    assert_eq!(compiled(&compare().exits(0)), [""; 0], "the same compiler, installed again");
    install("--cfg=slow");
    compare().exits(1);
}

#[test]
fn an_argument_file_and_cargos_new_layout_keep_all_that_a_layout_is_linked_from() {
    let repository = Repository::with_nothing_built("new-layout");
    // No system takes an argument this long, so cargo puts them all in a file.
    repository.write(
        "build.rs",
        "fn main() { println!(\"cargo::rustc-check-cfg=cfg({})\", \"a\".repeat(2_100_000)) }",
    );
    repository.commit();
    let compare = |base| {
        let mut compare = repository.benchgate(base);
        compare.envs([("RUSTC_BOOTSTRAP", "1"), ("CARGO_UNSTABLE_BUILD_DIR_NEW_LAYOUT", "true")]);
        compare
    };
    let log = compare(COMPARE).exits(0).stderr;
    assert!(log.matches("Compiling divan v").count() <= 1, "{log}");
    assert!(!target_dir("new-layout").join("release/deps").exists(), "the layout is the new one");
    // The last build's library is gone from cargo's folder by the time that it is linked again.
    repository.write("src/lib.rs", &library("100_000"));
    let results = compare("compare --base last --threshold 900% --format json").exits(1).results();
    assert_eq!(results.benchmarks[0].sampling.unwrap().relinked, Some(cfg!(target_os = "linux")));
}
