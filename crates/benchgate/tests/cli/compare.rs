use benchgate::results::{Presence, Verdict};

use crate::support::{Exits, file, zoo};

/// So wide that only the hundredfold change can cross it.
const WIDE: &str = "--bench zoo --threshold 900%";

#[test]
fn a_regression_comes_first_with_its_code_and_what_was_added_or_removed() {
    let words = format!(
        "compare {WIDE} work light kernels::store added removed --base current --new features=regressed"
    );
    let results = zoo(&words).args(["--format", "json"]).exits(1).results();
    let verdicts: Vec<_> = results.comparisons.iter().map(|row| row.verdict).collect();
    assert_eq!(
        (&*results.comparisons[0].name, &verdicts[..]),
        ("zoo::work", &[Verdict::Fail, Verdict::Pass, Verdict::Pass][..])
    );
    let change = results.comparisons.iter().find_map(|row| row.code.as_ref()).unwrap();
    assert!(change.how.contains("stores 1 × 4-byte → 4 × 1-byte"), "{}", change.how);
    let unmatched: Vec<_> =
        results.unmatched.iter().map(|lone| (&*lone.name, lone.change)).collect();
    assert_eq!(unmatched, [("zoo::added", Presence::Added), ("zoo::removed", Presence::Removed)]);
    assert_eq!(results.builds[1].environment.features, ["regressed"]);

    let again = zoo(&words).exits(1);
    assert!(
        !again.stderr.contains("Compiling") && !again.stderr.contains("Running"),
        "{}",
        again.stderr
    );
}

#[test]
fn gains_and_named_builds_get_a_column_each() {
    let builds = file("[build.slow]\nfeatures = ['regressed']");
    let printed = zoo(&format!("compare {WIDE} work --base slow --new current --new slow --rules"))
        .arg(builds.path())
        .exits(0);
    let row = printed.stdout.lines().find(|line| line.starts_with("zoo::work")).unwrap();
    assert_eq!((row.matches("pass").count(), row.matches("faster").count()), (2, 1), "{row}");
}

#[test]
#[cfg(target_os = "linux")]
fn unchanged_functions_have_one_address_on_both_sides_and_another_in_each_round() {
    use std::collections::BTreeMap;

    use object::{Object, ObjectSymbol};

    use crate::support::target_dir;

    zoo(&format!("compare {WIDE} light --base current --new features=regressed")).exits(0);
    // By the folder of a set of partners, and then by round: the address on each side.
    let mut sets = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
    for entry in walkdir::WalkDir::new(target_dir("zoo")).into_iter().flatten() {
        let mut names = entry.path().iter().rev().map(|name| name.to_owned());
        if let [Some(round), Some(set), Some(folder)] = [(); 3].map(|()| names.next())
            && folder == "layouts"
            && let Ok(bytes) = std::fs::read(entry.path())
        {
            let file = object::File::parse(&*bytes).unwrap();
            let spin = file.symbols().find(|symbol| symbol.name().unwrap().contains("3zoo4spin"));
            let text = file.section_by_name(".text").unwrap();
            let start = object::ObjectSection::address(&text);
            assert_eq!(start % 4096, 0);
            let rounds = sets.entry(set).or_default();
            rounds.entry(round).or_default().extend(spin.map(|spin| spin.address() - start));
        }
    }
    let pairs = sets.values().flat_map(BTreeMap::values).filter(|addresses| addresses.len() == 2);
    let (same, apart): (Vec<_>, Vec<_>) = pairs.partition(|pair| pair[0] == pair[1]);
    // In a few layouts, it is among those that are put between the changed functions.
    assert!(same.len() >= 7 && same.len() > 6 * apart.len(), "{sets:x?}");
    assert!(same.iter().any(|pair| pair[0] % 64 != same[0][0] % 64), "{sets:x?}");
}

#[test]
fn asm_shows_a_diff_free_of_addresses() {
    let printed = zoo("asm --bench zoo kernels::store --base features=regressed")
        .exits(0)
        .says(&["4 × 1-byte → 1 × 4-byte"]);
    assert_eq!(printed.stdout.lines().filter(|line| line.starts_with("+    ")).count(), 1);
    zoo("asm --bench zoo boxed_by_a_callee --base features=regressed")
        .exits(0)
        .says(&["The machine code is the same"]);
}

#[test]
fn bad_input_is_exit_2() {
    zoo(&format!("compare {WIDE} added --base current --new features=regressed"))
        .exits(2)
        .says(&["no benchmark in common"]);
    zoo("compare --base nonesuch").exits(2).says(&["no [build.NAME] table", "no revision"]);
    zoo("compare --base rustflag=-O").exits(2).says(&["the nearest is `rustflags`"]);
    zoo("compare --base rev=").exits(2).says(&["`rev` is empty"]);
    zoo("compare --base toolchain=/nonexistent").exits(2).says(&["/nonexistent/bin/rustc"]);
    zoo("compare --base current --threshold 5").exits(2).says(&["such as `5%`"]);
}
