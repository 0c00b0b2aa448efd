//! A pull request's life under the gate, and finding a slow commit afterwards.

use std::process::Command;

use crate::repository::{BENCHES, COMPARE, Repository, library};
use crate::support::{Exits, WORKSPACE, file, target_dir, zoo};

/// The entry that a failure prints, with a reason filled in.
fn entry_to_paste(printed: &str) -> String {
    let entry = &printed[printed.find("[[accept]]").unwrap()..];
    entry.split_once("\n\n").unwrap().0.replace("why = \"\"", "why = \"A fair trade.\"") + "\n"
}

#[test]
fn a_slowdown_and_a_removal_are_accepted_once_and_a_looser_policy_is_reported() {
    let repository = Repository::new("policy");
    let benches = format!("{BENCHES}#[divan::bench] fn also() {{ tiny::work() }}\n");
    repository
        .write("benches/tiny.rs", &format!("{benches}#[divan::bench] fn old() {{ tiny::work() }}"));
    repository.commit();
    let compare =
        |words: &str, exit| repository.benchgate(&format!("{COMPARE} {words}")).exits(exit);

    repository.write("benches/tiny.rs", &format!("{benches}#[divan::bench(ignore)] fn old() {{}}"));
    let removal = entry_to_paste(&compare("", 1).says(&["2 passed, 1 removed"]).stdout);
    compare("--format junit", 1).says(&["<failure", "tiny::old"]);
    compare("--allow-removed", 0).says(&["PASS: 2 passed, 1 removed"]);
    repository.write("benchgate.toml", &removal.replace("A fair trade.", ""));
    compare("", 2).says(&["benchgate.toml:1", "needs a `why`"]);
    repository.write("benchgate.toml", &removal);
    compare("", 0).says(&["1 removed (accepted)", "A fair trade."]);
    repository.commit();

    repository.write("src/lib.rs", &library("30_000"));
    let slowdown = entry_to_paste(&compare("", 1).stdout);
    let (head, rest) = slowdown.split_once("max_ratio = ").unwrap();
    // A wide limit, so that no test rests on the clock.
    let slowdown = format!("{head}max_ratio = 1000\n{}", rest.split_once('\n').unwrap().1);
    repository.write("benchgate.toml", &format!("{removal}{slowdown}"));
    compare("", 0).says(&["PASS: 2 accepted", "A fair trade."]);
    repository.commit();
    repository.write("src/lib.rs", &library("1_000_000"));
    compare("", 1);

    repository.write("benchgate.toml", "[[compare]]\nbench = 'tiny::*'\ngate = false");
    compare("", 0).says(&["2 only reported", "This change loosens the policy"]);
    repository.write("benchgate.toml", "[[compare]]\nbench = 'tiny::wrok'\ngate = false");
    compare("", 2).says(&["benchgate.toml:1", "the nearest is `tiny::work`"]);
}

#[test]
fn a_mistake_in_the_policy_is_found_before_the_build() {
    let rules = file("[compare]\nthreshold = '10%'");
    let printed =
        zoo("compare --base current --rules").arg(rules.path()).exits(2).says(&["double brackets"]);
    assert!(!printed.stderr.contains("building"));
}

#[test]
fn the_documented_script_lets_git_bisect_find_the_slow_commit_past_a_broken_one() {
    let repository = Repository::new("bisect");
    for source in [
        library("1000"),
        library("1001"),
        "broken".to_owned(),
        library("1002"),
        library("100_000"),
        library("100_001"),
    ] {
        repository.write("src/lib.rs", &source);
        repository.commit();
    }
    let [good, culprit] =
        ["HEAD~5", "HEAD~1"].map(|rev| repository.git(&format!("rev-parse {rev}")));
    let page = std::fs::read_to_string(format!("{WORKSPACE}/docs/compare.md")).unwrap();
    let recipe = &page[page.find("git bisect start").unwrap()..];
    let recipe = recipe
        .split_once("```")
        .unwrap()
        .0
        .replace("v1.2.0", good.trim())
        .replace(" parse", " --threshold 900%");

    let folder = std::path::Path::new(env!("CARGO_BIN_EXE_benchgate")).parent().unwrap();
    let mut shell = Command::new("sh");
    shell
        .current_dir(&repository.root)
        .args(["-ec", &recipe.replace("benchgate compare", "cd sub*/tiny; benchgate compare")]);
    shell.env("PATH", format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()));
    shell
        .env("CARGO_TARGET_DIR", target_dir("bisect"))
        .env("XDG_CACHE_HOME", std::env::temp_dir().join("benchgate-tests"));
    shell
        .exits(0)
        .says(&[&format!("{} is the first bad commit", culprit.trim()), "the build failed"]);
}
